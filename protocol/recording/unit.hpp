// A unit is a FlatBuffer of schemas/recording.fbs, followed by its bulk arrays.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "protocol/buffer.hpp"
#include "protocol/slot_table.hpp"
#include "schemas/recording_generated.h"

namespace oriel::recording {

template <class T>
using Tables = flatbuffers::Vector<flatbuffers::Offset<T>>;

/// Throws `malformed` unless the condition holds.
void require(bool condition, const char* reason);

inline flatbuffers::Optional<Slot> stored_slot(Slot slot) {
  if (slot == kNoSlot) return flatbuffers::nullopt;
  return slot;
}

inline Slot slot_of(const flatbuffers::Optional<Slot>& slot) {
  return slot.has_value() ? slot.value() : kNoSlot;
}

class UnitWriter : public flatbuffers::FlatBufferBuilder {
 public:
  /// `before` is the array that the reader has in its place.
  template <class T>
  stored::Numbers numbers(std::uint16_t kind, const Array<T>& array, const Array<T>& before = {}) {
    return add(kind, sizeof(T), array.template as<std::byte>(), before.template as<std::byte>());
  }

  template <class T, std::size_t N>
  auto fixed(const std::array<T, N>& array) {
    return CreateVector(array.data(), N);
  }

  /// Absent if there are none.
  template <class T>
  auto list(const std::vector<flatbuffers::Offset<T>>& tables) {
    return tables.empty() ? 0 : CreateVector(tables);
  }

  template <class Root>
  Bytes finish(flatbuffers::Offset<Root> root) {
    Finish(root);
    return joined();
  }

 private:
  struct Part {
    std::size_t width;
    Bytes bytes;
    Bytes base;
  };

  stored::Numbers add(std::uint16_t kind, std::size_t width, Bytes bytes, Bytes base);
  Bytes joined();

  std::vector<Part> parts_;
  std::uint64_t bulk_size_ = 0;
};

/// Checked access to a unit, which it trusts in nothing.
class UnitReader {
 public:
  /// Reads the unit that `bytes` start with, which must be aligned to 8.
  explicit UnitReader(const Bytes& bytes);

  /// Of the whole unit: a multiple of 8.
  std::size_t size() const { return size_; }

  template <class Root>
  const Root& root() const {
    constexpr flatbuffers::uoffset_t kMaxDepth = 16;
    const auto* table = reinterpret_cast<const std::uint8_t*>(table_.data());
    flatbuffers::Verifier verifier(table, table_.size(), kMaxDepth, table_.size() / 4 + 16);
    require(verifier.VerifyBuffer<Root>(nullptr), "a FlatBuffer is not valid");
    return *flatbuffers::GetRoot<Root>(table);
  }

  /// In memory of its own.
  template <class T>
  Array<T> numbers(const stored::Numbers& stored, const Array<T>& before = {}) {
    return unpack(stored, sizeof(T), before.template as<std::byte>()).template as<T>();
  }

  std::string text(const flatbuffers::String* text);

  /// A copy of a vector of numbers or structs, which the verifier lets be misaligned.
  template <class Element, class T>
  std::vector<Element> copy(const flatbuffers::Vector<T>* vector) {
    if (vector == nullptr || vector->size() == 0) return {};
    spend(vector->size() * sizeof(Element));
    std::vector<Element> elements(vector->size());
    std::memcpy(elements.data(), vector->Data(), elements.size() * sizeof(Element));
    return elements;
  }

  template <class T, std::size_t N>
  std::array<T, N> fixed(const flatbuffers::Vector<T>* vector) {
    require(vector != nullptr && vector->size() == N, "a list of numbers has the wrong length");
    std::array<T, N> array{};
    std::memcpy(array.data(), vector->Data(), sizeof array);
    return array;
  }

  /// Calls `visit` with each table of a vector that may be absent.
  template <class T, class Visit>
  void each(const Tables<T>* tables, Visit visit) {
    if (tables == nullptr) return;
    spend(tables->size() * sizeof(flatbuffers::uoffset_t));
    for (const T* table : *tables) visit(*table);
  }

 private:
  Bytes unpack(const stored::Numbers& stored, std::size_t width, const Bytes& before);
  /// Offsets may point many times at the same bytes, so what is read is counted against the size.
  void spend(std::size_t bytes);

  Bytes table_;
  Bytes bulk_;
  std::size_t size_ = 0;
  std::size_t budget_ = 0;
};

}  // namespace oriel::recording
