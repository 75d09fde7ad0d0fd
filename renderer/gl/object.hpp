#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "protocol/error.hpp"

namespace oriel::gl {

struct SharedContext;

/// Owns the name of one GL object, and counts toward its context's usage. If it outlives the
/// `Context`, any thread may destroy it.
class Object {
 public:
  enum class Kind : std::uint8_t { buffer, texture, framebuffer, vertex_array, program, query };

  Object() = default;
  Object(Kind kind, unsigned id);
  ~Object();
  Object(Object&& other) noexcept { swap(other); }
  Object& operator=(Object&& other) noexcept {
    Object(std::move(other)).swap(*this);
    return *this;
  }

  unsigned id() const { return id_; }

  /// Call after giving the object its storage. Throws if the device had no room.
  void allocated(std::string_view label, std::uint64_t bytes);

 private:
  void swap(Object& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(kind_, other.kind_);
    std::swap(id_, other.id_);
    std::swap(bytes_, other.bytes_);
  }

  std::shared_ptr<SharedContext> context_;
  Kind kind_ = Kind::buffer;
  unsigned id_ = 0;
  std::uint64_t bytes_ = 0;
};

Object make_framebuffer();
Object make_vertex_array();

class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// Throws if GL has recorded an error.
void check_errors(std::string_view doing);

/// Makes every write by a shader visible to the commands that follow.
void barrier();

/// Marks a point in the command stream, and sends all before it to the device.
class Fence {
 public:
  Fence();
  ~Fence();
  Fence(const Fence&) = delete;
  Fence& operator=(const Fence&) = delete;

  /// Whether `wait` would return or throw at once.
  bool passed() const;
  /// Throws if the context is lost, since what was to be read is then not there.
  void wait() const;

 private:
  void* sync_;
};

}  // namespace oriel::gl
