#pragma once

#define TINYGLTF_NO_FS
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client_cpp/import/model.hpp"
#include "protocol/array.hpp"
#include "protocol/error.hpp"

namespace oriel::gltf {

struct BufferEntry {
  std::string uri;
  std::size_t size = 0;
};

struct ImageEntry {
  std::string uri;
  std::optional<std::size_t> view;
};

/// A file's JSON. Outside extensions, every value has its type and every index is in range.
///
/// Buffers and images are kept from tinygltf, which would copy them, refuse meshopt's fallback
/// buffers, and read images from beyond a buffer's end.
struct Document : tinygltf::Model {
  std::vector<BufferEntry> buffer_entries;
  std::vector<ImageEntry> image_entries;
  /// A GLB's binary chunk.
  Bytes chunk;
};

/// Refuses another version, and a required extension that is not supported.
Document parse_document(const Bytes& file, ImportReport& report);

[[noreturn]] inline void damaged(std::string place, std::string reason) {
  throw Error(ErrorCode::malformed, std::move(place), std::move(reason));
}

/// "nodes[3]"
inline std::string place_of(std::string_view list, std::size_t index) {
  return std::string(list) + "[" + std::to_string(index) + "]";
}

}  // namespace oriel::gltf
