#include "renderer/gl/programs.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <vector>

#include "protocol/error.hpp"
#include "renderer/gl/context.hpp"
#include "renderer/gl/shader_sources.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel::gl {
namespace {

/// They must come before any code, so an included file cannot ask for them.
constexpr std::string_view kExtensions =
    "#ifdef GL_NV_shader_thread_group\n#extension GL_NV_shader_thread_group : enable\n#endif\n";

Object build(std::initializer_list<std::string_view> files, const std::string& options) {
  Object program(Object::Kind::program, glCreateProgram());
  std::array<char, 4096> log{};
  GLenum stage = files.size() == 1 ? GL_COMPUTE_SHADER : GL_VERTEX_SHADER;
  for (const std::string_view file : files) {
    const std::string source = fmt::format(
        "#version 450 core\n{}#define COMPUTE_STAGE {:d}\n#define VERTEX_STAGE {:d}\n"
        "#define ON_CPU {:d}\n{}{}",
        kExtensions, stage == GL_COMPUTE_SHADER, stage == GL_VERTEX_SHADER,
        current_context()->on_cpu, options, kShaderSources.at(file));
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

bool is_sampler(GLenum type) {
  const auto within = [type](GLenum first, GLenum last) { return type >= first && type <= last; };
  return within(GL_SAMPLER_1D, GL_SAMPLER_2D_RECT_SHADOW) ||
         within(GL_SAMPLER_1D_ARRAY, GL_SAMPLER_CUBE_SHADOW) ||
         within(GL_INT_SAMPLER_1D, GL_UNSIGNED_INT_SAMPLER_BUFFER) ||
         within(GL_SAMPLER_CUBE_MAP_ARRAY, GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY) ||
         within(GL_SAMPLER_2D_MULTISAMPLE, GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY);
}

/// Each as "NAME=UNIT", with the images that stand in for them.
std::vector<std::string> samplers_of(GLuint program) {
  std::vector<std::string> samplers;
  GLint uniforms = 0;
  glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &uniforms);
  for (GLint i = 0; i < uniforms; ++i) {
    std::array<char, 128> name{};
    GLint length = 0;
    GLenum type = 0;
    glGetActiveUniform(program, i, name.size(), nullptr, &length, &type, name.data());
    if (!is_sampler(type) && type != GL_UNSIGNED_INT_IMAGE_2D_ARRAY) continue;
    GLint unit = 0;
    glGetUniformiv(program, glGetUniformLocation(program, name.data()), &unit);
    if (!is_sampler(type) && (unit -= glsl::kFetchedImage) < 0) continue;
    while (length-- > 0) samplers.push_back(fmt::format("{}={}", name.data(), unit++));
  }
  return samplers;
}

void log_build(std::string_view file, std::string_view options, double seconds,
               const std::vector<std::string>& samplers) {
  constexpr std::size_t kDefine = std::string_view("#define").size();
  std::string line =
      fmt::format("oriel: shader {} linked in {:.0f} ms; options", file, 1e3 * seconds);
  for (std::size_t end = 0; (end = options.find('\n')) != std::string_view::npos;
       options.remove_prefix(end + 1)) {
    line += options.substr(kDefine, end - kDefine);
    line[line.rfind(' ')] = '=';
  }
  line += fmt::format("; {} texture units", samplers.size());
  for (const std::string& sampler : samplers) line += " " + sampler;
  fmt::print(stderr, "{}\n", line);
}

}  // namespace

bool logs_shaders() {
  static const char* const value = std::getenv("ORIEL_LOG_SHADERS");
  return value != nullptr && std::string_view(value) == "1";
}

void Programs::require(Options common, int unit_limit) {
  common_ = std::move(common);
  unit_limit_ = unit_limit;
}

void Programs::use(std::initializer_list<std::string_view> files, const Options& options) {
  const std::string_view main_file = *std::rbegin(files);
  std::string key = common_.text() + options.text();
  const std::size_t option_bytes = key.size();
  for (const std::string_view file : files) key += file;
  auto found = built_.find(key);
  if (found == built_.end()) {
    const std::string defines = key.substr(0, option_bytes);
    const auto start = std::chrono::steady_clock::now();
    Object object = build(files, defines);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    const std::vector<std::string> samplers = samplers_of(object.id());
    if (logs_shaders()) log_build(main_file, defines, taken.count(), samplers);
    if (built_.size() >= most_kept_) {
      built_.erase(std::ranges::min_element(
          built_, {}, [](const auto& entry) { return entry.second.last_use; }));
    }
    found =
        built_
            .emplace(std::move(key), Program{std::move(object), static_cast<int>(samplers.size())})
            .first;
  }
  if (const int units = found->second.texture_units; unit_limit_ != 0 && units > unit_limit_) {
    throw Error(
        ErrorCode::limit_exceeded, "textures.unit_limit",
        fmt::format("the shader {} needs {} texture units, not {}", main_file, units, unit_limit_));
  }
  found->second.last_use = ++uses_;
  glUseProgram(found->second.object.id());
}

}  // namespace oriel::gl
