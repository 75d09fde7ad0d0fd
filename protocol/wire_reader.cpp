#include "protocol/wire_reader.hpp"

#include <fmt/core.h>

#include <set>

#include "protocol/buffer.hpp"
#include "protocol/checks.hpp"
#include "protocol/field_bytes.hpp"
#include "protocol/limits.hpp"
#include "protocol/packet_header.hpp"

namespace oriel {
namespace {

using Text = flatbuffers::String;
using Texts = flatbuffers::Vector<flatbuffers::Offset<Text>>;

constexpr std::size_t kMostExpansion = 16;

/// Those that this release knows, and any that a later one has added.
std::size_t fields_present(const flatbuffers::Table& table) {
  using flatbuffers::voffset_t;
  const auto size = flatbuffers::ReadScalar<voffset_t>(table.GetVTable());
  std::size_t count = 0;
  for (voffset_t field = 4; field < size; field += 2) count += table.CheckField(field) ? 1 : 0;
  return count;
}

}  // namespace

void malformed(const char* path, const std::string& reason) {
  throw Error(ErrorCode::malformed, path, reason);
}

WireReader::WireReader(const Bytes& packet)
    : packet_size_(packet.size()), budget_(kMostExpansion * packet.size() + 65536) {
  PacketHeader header;
  if (packet.size() < sizeof(header)) malformed("", "the packet is shorter than a header");
  std::memcpy(&header, packet.data(), sizeof(header));
  if (header.magic != kPacketMagic || header.packet_size != packet.size() ||
      header.size > packet.size() - sizeof(header)) {
    malformed("", "the packet does not match its header");
  }
  check_limit(header.size, kMaxTableBytes, "bytes of FlatBuffer", "");

  // A table and the offset to it take 8 bytes, unless tables are shared.
  constexpr flatbuffers::uoffset_t kMaxDepth = 16;
  const auto* table = reinterpret_cast<const std::uint8_t*>(packet.data()) + sizeof(header);
  flatbuffers::Verifier verifier(table, header.size, kMaxDepth, header.size / 8 + 16);
  if (!wire::VerifyMessageBuffer(verifier)) malformed("", "the FlatBuffer is not a valid Message");
  message_ = wire::GetMessage(table);

  const std::size_t start = std::min(bulk_aligned(sizeof(header) + header.size), packet.size());
  bulk_ = packet.slice(start, packet.size() - start);
}

void WireReader::spend(std::size_t bytes) {
  if (bytes > budget_) {
    throw Error(
        ErrorCode::limit_exceeded, "",
        fmt::format("the message refers to more than {} times its own size", kMostExpansion));
  }
  budget_ -= bytes;
}

Bytes WireReader::bulk(const wire::Bulk* range, std::size_t element_size, const char* path) {
  if (range == nullptr || range->size() == 0) return {};
  const std::uint64_t offset = range->offset();
  const std::uint64_t size = range->size();
  if (offset > bulk_.size() || size > bulk_.size() - offset) {
    malformed(path, fmt::format("{} bytes at {} lie outside the {} bulk bytes", size, offset,
                                bulk_.size()));
  }
  if (offset % element_size != 0 || size % element_size != 0) {
    malformed(path, fmt::format("the offset and size must be multiples of {}", element_size));
  }
  spend(size);
  return bulk_.slice(offset, size);
}

Bytes WireReader::detached_if_small(const Bytes& bytes) const {
  return bytes.size() < packet_size_ / 16 ? pooled_copy(bytes.span()) : bytes;
}

std::string WireReader::text(const flatbuffers::String* text, std::string_view absent) {
  if (text == nullptr) return std::string(absent);
  spend(text->size());
  return text->str();
}

Patch WireReader::patch(const FieldTable& table, const void* values,
                        const flatbuffers::String* unset) {
  Patch patch;
  if (const auto* root = static_cast<const flatbuffers::Table*>(values)) {
    std::set<std::uint16_t> groups;
    std::size_t present = 0;
    std::size_t known = 0;
    for (const Field& field : table.fields) {
      const auto* group = field.wire_group == 0
                              ? root
                              : root->GetPointer<const flatbuffers::Table*>(field.wire_group);
      if (group == nullptr) continue;
      if (groups.insert(field.wire_group).second) {
        spend(flatbuffers::ReadScalar<flatbuffers::voffset_t>(group->GetVTable()));
        present += fields_present(*group);
      }
      const auto* bytes = group->GetAddressOf(field.wire_field);
      if (bytes == nullptr) continue;
      ++known;
      if (field.type == FieldType::text) {
        patch.emplace(field.path, text(group->GetPointer<const Text*>(field.wire_field)));
      } else if (field.type == FieldType::names) {
        const auto& names = *group->GetPointer<const Texts*>(field.wire_field);
        if (names.size() % 2 != 0) malformed(std::string(field.path).c_str(), "must hold pairs");
        for (flatbuffers::uoffset_t i = 0; i < names.size(); i += 2) {
          spend(kMostExpansion);
          const std::string second = text(names[i + 1]);
          patch[fmt::format("{}.{}", field.path, text(names[i]))] =
              second.empty() ? Value() : Value(second);
        }
      } else {
        patch.emplace(field.path, load_value(field, bytes));
      }
    }
    groups.erase(0);
    if (present != known + groups.size()) {
      throw Error(ErrorCode::unknown_name, "",
                  fmt::format("the message has a {} that only a later release knows", table.noun));
    }
  }

  const std::string paths = text(unset);
  for (std::size_t first = 0; first < paths.size();) {
    const std::size_t end = std::min(paths.find(' ', first), paths.size());
    // A field that is both set and unset is set.
    if (end != first) {
      patch.emplace(table.at(std::string_view(paths).substr(first, end - first)).path, Value());
    }
    first = end + 1;
  }
  return patch;
}

}  // namespace oriel
