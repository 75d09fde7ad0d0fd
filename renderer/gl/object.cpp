#include "renderer/gl/object.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include "protocol/error.hpp"

namespace oriel::gl {
namespace {

thread_local std::uint64_t total_bytes = 0;

bool wait_for(void* sync, GLuint64 nanoseconds) {
  const GLenum state = glClientWaitSync(static_cast<GLsync>(sync), 0, nanoseconds);
  if (state == GL_WAIT_FAILED) throw Error(ErrorCode::device, "", "the device stopped answering");
  return state != GL_TIMEOUT_EXPIRED;
}

}  // namespace

Object::~Object() {
  if (id_ == 0) return;
  total_bytes -= bytes_;
  switch (kind_) {
    case Kind::buffer:
      glDeleteBuffers(1, &id_);
      break;
    case Kind::texture:
      glDeleteTextures(1, &id_);
      break;
    case Kind::framebuffer:
      glDeleteFramebuffers(1, &id_);
      break;
    case Kind::vertex_array:
      glDeleteVertexArrays(1, &id_);
      break;
    case Kind::program:
      glDeleteProgram(id_);
      break;
    case Kind::query:
      glDeleteQueries(1, &id_);
      break;
  }
}

void Object::allocated(std::string_view label, std::uint64_t bytes) {
  check_errors(fmt::format("allocating {} MiB for {}", bytes >> 20, label));
  glObjectLabel(kind_ == Kind::buffer ? GL_BUFFER : GL_TEXTURE, id_,
                static_cast<GLsizei>(label.size()), label.data());
  bytes_ = bytes;
  total_bytes += bytes;
}

Object make_framebuffer() {
  GLuint id = 0;
  glCreateFramebuffers(1, &id);
  return {Object::Kind::framebuffer, id};
}

Object make_vertex_array() {
  GLuint id = 0;
  glCreateVertexArrays(1, &id);
  return {Object::Kind::vertex_array, id};
}

std::uint64_t allocated_bytes() { return total_bytes; }

void check_errors(std::string_view doing) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  throw Error(ErrorCode::device, "",
              error == GL_OUT_OF_MEMORY
                  ? fmt::format("the device ran out of memory while {}", doing)
                  : fmt::format("OpenGL error {:#x} while {}", error, doing));
}

void barrier() { glMemoryBarrier(GL_ALL_BARRIER_BITS); }

Fence::Fence() : sync_(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)) { glFlush(); }

Fence::~Fence() { glDeleteSync(static_cast<GLsync>(sync_)); }

bool Fence::passed() const { return wait_for(sync_, 0); }

void Fence::wait() const {
  while (!wait_for(sync_, 1'000'000'000)) {
  }
}

}  // namespace oriel::gl
