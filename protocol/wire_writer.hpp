#pragma once

#include <optional>
#include <vector>

#include "protocol/field_table.hpp"
#include "protocol/framing.hpp"
#include "protocol/messages.hpp"
#include "schemas/messages_generated.h"

namespace oriel {

/// A struct field that may be absent, in the form that flatc's Create functions take.
template <class T>
struct Maybe {
  std::optional<T> value;
  operator const T*() const { return value ? &*value : nullptr; }  // NOLINT: meant as implicit
};

/// One packet in the making: a FlatBuffer, and the bulk bytes beside it.
class WireWriter : public flatbuffers::FlatBufferBuilder {
 public:
  template <class T>
  Maybe<wire::Bulk> bulk(const Array<T>& array) {
    return bulk_bytes(array.template as<std::byte>());
  }

  /// Absent if it is empty.
  flatbuffers::Offset<flatbuffers::String> text(const std::string& text) {
    return text.empty() ? 0 : CreateString(text);
  }

  template <class T, std::size_t N>
  auto numbers(const std::array<T, N>& array) {
    return CreateVector(array.data(), N);
  }

  /// A vector of tables, each made by `write(item)`.
  template <class T, class Write>
  auto tables(const std::vector<T>& items, Write write) {
    std::vector<decltype(write(items[0]))> offsets;
    offsets.reserve(items.size());
    for (const T& item : items) offsets.push_back(write(item));
    return CreateVector(offsets);
  }

  /// The fields that a patch sets, as a Settings, Material or Light table; and those it unsets.
  flatbuffers::uoffset_t values(const FieldTable& table, const Patch& patch);
  flatbuffers::Offset<flatbuffers::String> unset(const Patch& patch);

  Packet finish(flatbuffers::Offset<wire::Message> message);

 private:
  Maybe<wire::Bulk> bulk_bytes(const Bytes& bytes);
  void flush_small();

  std::vector<Bytes> parts_;
  /// Small arrays and padding, gathered so that the list for the socket stays short.
  std::vector<std::byte> small_;
  std::size_t bulk_size_ = 0;
};

}  // namespace oriel
