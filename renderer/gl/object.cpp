#include "renderer/gl/object.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include "renderer/gl/context.hpp"

namespace oriel::gl {

Object::Object(Kind kind, unsigned id)
    : context_(current_context()->shared_from_this()), kind_(kind), id_(id) {
  ++context_->usage.objects;
}

Object::~Object() {
  // In another context the name is another object's. This one ends with its own.
  if (context_ == nullptr || context_.get() != current_context()) return;
  --context_->usage.objects;
  context_->usage.bytes -= bytes_;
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
  context_->usage.bytes += bytes;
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

void check_errors(std::string_view doing) {
  const GLenum first = glGetError();
  if (first == GL_NO_ERROR) return;
  // A driver may keep a flag for each of the eight kinds, and none must be left for the next job.
  bool exhausted = false;
  GLenum error = first;
  for (int kinds = 0; kinds < 8 && error != GL_NO_ERROR; ++kinds, error = glGetError()) {
    exhausted |= error == GL_OUT_OF_MEMORY;
    current_context()->lost |= error == GL_CONTEXT_LOST;
  }
  if (exhausted) {
    throw OutOfMemory(ErrorCode::device, "",
                      fmt::format("the device ran out of memory while {}", doing));
  }
  throw Error(ErrorCode::device, "", fmt::format("OpenGL error {:#x} while {}", first, doing));
}

void barrier() { glMemoryBarrier(GL_ALL_BARRIER_BITS); }

Fence::Fence() : sync_(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)) { glFlush(); }

Fence::~Fence() { glDeleteSync(static_cast<GLsync>(sync_)); }

bool Fence::passed() const {
  return glClientWaitSync(static_cast<GLsync>(sync_), 0, 0) != GL_TIMEOUT_EXPIRED;
}

void Fence::wait() const {
  // After a reset a fence may pass, fail or never do either.
  constexpr GLuint64 kNanoseconds = 100'000'000;
  for (GLenum state = GL_TIMEOUT_EXPIRED; state == GL_TIMEOUT_EXPIRED;) {
    state = glClientWaitSync(static_cast<GLsync>(sync_), 0, kNanoseconds);
    if (context_is_lost() || state == GL_WAIT_FAILED) {
      check_errors("waiting for a picture");
      throw Error(ErrorCode::device, "", "the device stopped answering");
    }
  }
}

}  // namespace oriel::gl
