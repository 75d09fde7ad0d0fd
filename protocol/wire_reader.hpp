#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "protocol/field_table.hpp"
#include "protocol/messages.hpp"
#include "schemas/messages_generated.h"

namespace oriel {

[[noreturn]] void malformed(const char* path, const std::string& reason);

/// A verified packet, and checked access to what the verifier does not look at.
class WireReader {
 public:
  /// Throws unless the header is right and the FlatBuffer's structure is sound.
  explicit WireReader(const Bytes& packet);

  const wire::Message& message() const { return *message_; }

  /// Points into the packet. Empty if it is absent.
  Bytes bulk(const wire::Bulk* range, std::size_t element_size, const char* path);

  /// For an array that a scene may keep for long. One that is a small part of the packet is
  /// copied, so that it does not keep all the rest alive.
  template <class T>
  Array<T> lasting(const wire::Bulk* range, const char* path) {
    if (range == nullptr) return {};
    return detached_if_small(bulk(range, sizeof(T), path)).template as<T>();
  }

  std::string text(const flatbuffers::String* text, std::string_view absent = {});

  /// `read(item)` for each item of a vector that may be absent.
  template <class Vector, class Read>
  auto each(const Vector* items, Read read) {
    std::vector<decltype(read(items->Get(0)))> result;
    if (items == nullptr) return result;
    spend(items->size());
    result.reserve(items->size());
    for (const auto item : *items) result.push_back(read(item));
    return result;
  }

  template <class Strings>
  std::vector<std::string> texts(const Strings* strings) {
    return each(strings, [&](const flatbuffers::String* string) { return text(string); });
  }

  /// A vector of exactly N numbers. If it is absent, `array` stays as it is.
  template <class T, std::size_t N>
  static void numbers(std::array<T, N>& array, const flatbuffers::Vector<T>* given,
                      const char* path) {
    if (given == nullptr) return;
    if (given->size() != N) malformed(path, "expected " + std::to_string(N) + " numbers");
    // The verifier does not check that a vector's elements are aligned.
    std::memcpy(array.data(), given->Data(), sizeof(array));
  }

  /// From a Settings, Material or Light table and the paths to unset; either may be absent. The
  /// values are not yet `checked`.
  Patch patch(const FieldTable& table, const void* values, const flatbuffers::String* unset);

 private:
  Bytes detached_if_small(const Bytes& bytes) const;
  /// Offsets may point many times at the same bytes, so what is read is counted against the
  /// packet's size.
  void spend(std::size_t bytes);

  const wire::Message* message_ = nullptr;
  Bytes bulk_;
  std::size_t packet_size_;
  std::size_t budget_;
};

}  // namespace oriel
