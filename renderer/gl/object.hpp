#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

namespace oriel::gl {

/// Owns the name of one GL object, and counts its storage toward `allocated_bytes`.
class Object {
 public:
  enum class Kind : std::uint8_t { buffer, texture, framebuffer, vertex_array, program, query };

  Object() = default;
  Object(Kind kind, unsigned id) : kind_(kind), id_(id) {}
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
    std::swap(kind_, other.kind_);
    std::swap(id_, other.id_);
    std::swap(bytes_, other.bytes_);
  }

  Kind kind_ = Kind::buffer;
  unsigned id_ = 0;
  std::uint64_t bytes_ = 0;
};

Object make_framebuffer();
Object make_vertex_array();

/// The storage of this thread's objects.
std::uint64_t allocated_bytes();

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

  bool passed() const;
  void wait() const;

 private:
  void* sync_;
};

}  // namespace oriel::gl
