#include "protocol/wire_writer.hpp"

#include <cstring>
#include <map>

#include "protocol/field_bytes.hpp"
#include "protocol/packet_header.hpp"

namespace oriel {

Maybe<wire::Bulk> WireWriter::bulk_bytes(const Bytes& bytes) {
  constexpr std::size_t kWorthSharing = 2048;
  if (bytes.empty()) return {};
  const std::size_t offset = bulk_aligned(bulk_size_);
  small_.resize(small_.size() + offset - bulk_size_);
  if (bytes.size() < kWorthSharing) {
    small_.insert(small_.end(), bytes.begin(), bytes.end());
  } else {
    flush_small();
    parts_.push_back(bytes);
  }
  bulk_size_ = offset + bytes.size();
  return {wire::Bulk(offset, bytes.size())};
}

void WireWriter::flush_small() {
  if (!small_.empty()) parts_.emplace_back(std::exchange(small_, {}));
}

flatbuffers::uoffset_t WireWriter::values(const FieldTable& table, const Patch& patch) {
  using Entries = std::vector<std::pair<const Field*, Value>>;
  std::map<std::uint16_t, Entries> groups;
  std::map<const Field*, std::vector<std::string>> pairs;
  // What lies outside the root table is written before it.
  std::map<std::uint16_t, flatbuffers::Offset<void>> children;
  for (const auto& [path, value] : checked(table, patch)) {
    const Field& field = table.at(path);
    if (field.type == FieldType::names && path != field.path) {
      pairs[&field].push_back(path.substr(field.path.size() + 1));
      pairs[&field].push_back(value.is_set() ? std::get<std::string>(value.data) : "");
    } else if (value.is_set()) {
      groups[field.wire_group].emplace_back(&field, value);
    }
  }
  for (const auto& [field, names] : pairs) {
    children[field->wire_field] = CreateVectorOfStrings(names).Union();
  }
  if (groups.empty() && children.empty()) return 0;

  const auto start_table = [&](const Entries& entries) {
    std::map<std::uint16_t, flatbuffers::Offset<flatbuffers::String>> texts;
    for (const auto& [field, value] : entries) {
      if (field->type != FieldType::text) continue;
      texts[field->wire_field] = CreateString(std::get<std::string>(value.data));
    }
    const flatbuffers::uoffset_t start = StartTable();
    for (const auto& [offset, string] : texts) AddOffset(offset, string);
    for (const auto& [field, value] : entries) {
      if (field->type == FieldType::text) continue;
      std::array<std::uint8_t, sizeof(Hash)> bytes{};
      store_value(*field, value, bytes.data());
      const FieldLayout layout = layout_of(field->type);
      Align(layout.alignment);
      PushBytes(bytes.data(), layout.size);
      TrackField(field->wire_field, GetSize());
    }
    return start;
  };
  for (const auto& [group, entries] : groups) {
    if (group != 0) children[group] = EndTable(start_table(entries));
  }
  const flatbuffers::uoffset_t root = start_table(groups[0]);
  for (const auto& [group, child] : children) AddOffset(group, child);
  return EndTable(root);
}

flatbuffers::Offset<flatbuffers::String> WireWriter::unset(const Patch& patch) {
  std::string paths;
  for (const auto& [path, value] : patch) {
    // A pair of names, which may hold spaces, is removed in the table itself.
    if (!value.is_set() && !path.starts_with("remap."))
      paths.append(paths.empty() ? "" : " ").append(path);
  }
  return text(paths);
}

Packet WireWriter::finish(flatbuffers::Offset<wire::Message> message) {
  Finish(message);
  Buffer<std::byte> head(bulk_aligned(sizeof(PacketHeader) + GetSize()));
  const PacketHeader header{kPacketMagic, GetSize(), head.size() + bulk_size_};
  std::memset(head.data() + head.size() - kBulkAlignment, 0, kBulkAlignment);
  std::memcpy(head.data(), &header, sizeof(header));
  std::memcpy(head.data() + sizeof(header), GetBufferPointer(), GetSize());
  flush_small();
  parts_.insert(parts_.begin(), std::move(head).freeze());
  return {std::move(parts_)};
}

}  // namespace oriel
