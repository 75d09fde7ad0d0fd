#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "renderer/gl/object.hpp"

namespace oriel::gl {

/// A buffer that grows when asked to hold more.
class Buffer {
 public:
  enum class Memory : std::uint8_t {
    device,
    /// Mapped for as long as it lives. What the device wrote before a fence shows after it.
    read_back,
    /// Mapped likewise, and also for the CPU to write.
    host,
    /// Written as `device` memory is, and mapped as `read_back` is.
    visible,
  };

  explicit Buffer(const char* label, Memory memory = Memory::device)
      : label_(label), memory_(memory) {}

  /// True if the storage was replaced, which loses the content unless `keep` is set.
  bool reserve(std::size_t bytes, bool keep = false);

  /// Overwrites elements from `first` on.
  template <class Range>
  void write(std::size_t first, const Range& elements) {
    write_bytes(first * sizeof(*std::data(elements)), std::as_bytes(std::span(elements)));
  }

  template <class Range>
  void assign(const Range& elements) {
    reserve(std::span(elements).size_bytes());
    write(0, elements);
  }

  void fill(std::uint32_t word, std::size_t offset, std::size_t bytes);
  void bind_storage(int binding) const;
  /// `offset` is a multiple of 256.
  void bind_storage(int binding, std::size_t offset, std::size_t bytes) const;
  void bind_uniform(int binding, std::size_t offset, std::size_t bytes) const;

  unsigned id() const { return object_.id(); }
  const char* label() const { return label_; }
  Memory memory() const { return memory_; }
  std::size_t size() const { return size_; }
  std::byte* mapped() const { return mapped_; }

 private:
  void write_bytes(std::size_t offset, std::span<const std::byte> bytes);

  const char* label_;
  Memory memory_;
  Object object_;
  std::size_t size_ = 0;
  std::byte* mapped_ = nullptr;
};

/// Waits for the device to finish, and fetches some bytes through `staging`, a read-back buffer.
void read_bytes(const Buffer& source, std::size_t offset, Buffer& staging,
                std::span<std::byte> bytes);

template <class Record>
Record read_record(const Buffer& source, std::size_t offset, Buffer& staging) {
  Record record{};
  read_bytes(source, offset, staging, std::as_writable_bytes(std::span(&record, 1)));
  return record;
}

/// A buffer that shaders read as texels of 1, 3 or 4 unsigned words.
class Table {
 public:
  Table(const char* label, unsigned words_in_texel, Buffer::Memory memory = Buffer::Memory::device)
      : buffer_(label, memory), words_(words_in_texel) {}

  /// As `Buffer::reserve`. Throws `limit_exceeded` past what the device can index.
  bool reserve(std::size_t bytes, bool keep = false);

  template <class Range>
  void assign(const Range& elements) {
    reserve(std::span(elements).size_bytes());
    buffer_.write(0, elements);
  }

  /// Frees its storage.
  void clear() { *this = Table(buffer_.label(), words_, buffer_.memory()); }

  void bind(int unit) const;
  void bind_image(int unit) const;

  Buffer& buffer() { return buffer_; }
  const Buffer& buffer() const { return buffer_; }

 private:
  unsigned format() const;

  Buffer buffer_;
  unsigned words_;
  Object texture_;
};

}  // namespace oriel::gl
