#include "renderer/gl/programs.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <array>

#include "protocol/error.hpp"
#include "renderer/gl/shader_sources.hpp"

namespace oriel::gl {
namespace {

Object build(std::initializer_list<std::string_view> files, const Options& options) {
  Object program(Object::Kind::program, glCreateProgram());
  std::array<char, 4096> log{};
  GLenum stage = files.size() == 1 ? GL_COMPUTE_SHADER : GL_VERTEX_SHADER;
  for (const std::string_view file : files) {
    const std::string source = fmt::format(
        "#version 450 core\n#define COMPUTE_STAGE {:d}\n#define VERTEX_STAGE {:d}\n{}{}",
        stage == GL_COMPUTE_SHADER, stage == GL_VERTEX_SHADER, options.text(),
        kShaderSources.at(file));
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(std::exchange(stage, GL_FRAGMENT_SHADER));
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == 0) glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(program.id(), shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program.id());
  GLint linked = 0;
  glGetProgramiv(program.id(), GL_LINK_STATUS, &linked);
  if (linked == 0) {
    if (log[0] == 0) glGetProgramInfoLog(program.id(), log.size(), nullptr, log.data());
    throw Error(
        ErrorCode::device, "",
        fmt::format("the driver rejected the shader {}: {}", *std::rbegin(files), log.data()));
  }
  return program;
}

}  // namespace

void Programs::use(std::initializer_list<std::string_view> files, const Options& options) {
  std::string key = options.text();
  for (const std::string_view file : files) key += file;
  auto found = built_.find(key);
  if (found == built_.end()) found = built_.emplace(std::move(key), build(files, options)).first;
  glUseProgram(found->second.id());
}

}  // namespace oriel::gl
