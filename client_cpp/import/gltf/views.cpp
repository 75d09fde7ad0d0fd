#include "client_cpp/import/gltf/views.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include "client_cpp/import/files.hpp"
#include "client_cpp/import/gltf/properties.hpp"
#include "client_cpp/import/gltf/uris.hpp"
#include "protocol/buffer.hpp"
#include "protocol/parallel.hpp"
#include "protocol/text.hpp"

namespace oriel::gltf {
namespace {

constexpr std::size_t kSizeEnd = std::size_t{1} << 40;
/// The codec spends at least two bits on 16 bytes.
constexpr std::size_t kBestMeshoptRatio = 64;

Bytes load_buffer(const Document& document, std::size_t index, TextureSearch& search,
                  ImportReport& report) {
  const BufferEntry& entry = document.buffer_entries[index];
  const std::string place = place_of("buffers", index);
  Bytes bytes = document.chunk;
  std::string name = "its data";
  if (index != 0 || !entry.uri.empty() || bytes.empty()) {
    const Located located = locate(entry.uri, place, search, report);
    if (!located.sought.empty()) {
      throw Error(ErrorCode::io, place,
                  "\"" + printable(entry.uri, 4096) + "\" was not found in " + located.sought);
    }
    bytes = located.file.empty() ? located.bytes : read_file(located.file);
    if (!located.file.empty()) name = printable(located.file.string(), 4096);
  }
  if (bytes.size() < entry.size) {
    damaged(place, fmt::format("{} is cut short: it has {} of its {} bytes", name, bytes.size(),
                               entry.size));
  }
  return bytes.slice(0, entry.size);
}

// meshoptimizer asserts what is checked here.
Bytes decode_meshopt(const Bytes& packed, const Properties& meshopt) {
  const std::size_t count = meshopt.whole("count", kSizeEnd);
  const std::size_t stride = meshopt.whole("byteStride", 257);
  const std::string mode = meshopt.text("mode", "");
  const std::string filter = meshopt.text("filter", "NONE");

  const bool of_indices = stride == 2 || stride == 4;
  decltype(&meshopt_decodeVertexBuffer) decode = nullptr;
  if (mode == "ATTRIBUTES" && stride > 0 && stride % 4 == 0) decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES" && of_indices && count % 3 == 0) decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES" && of_indices) decode = meshopt_decodeIndexSequence;
  decltype(&meshopt_decodeFilterOct) unfilter = nullptr;
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) unfilter = meshopt_decodeFilterOct;
  if (filter == "QUATERNION" && stride == 8) unfilter = meshopt_decodeFilterQuat;
  if (filter == "EXPONENTIAL") unfilter = meshopt_decodeFilterExp;
  if (decode == nullptr || (filter != "NONE" && (unfilter == nullptr || mode != "ATTRIBUTES"))) {
    damaged(meshopt.place(),
            fmt::format("mode {} and filter {} do not go with {} elements of {} bytes",
                        in_quotes(mode), in_quotes(filter), count, stride));
  }
  if (count * stride > kBestMeshoptRatio * packed.size()) {
    damaged(meshopt.place(),
            fmt::format("{} bytes cannot hold the {} elements it claims", packed.size(), count));
  }

  Buffer<std::byte> bytes(count * stride);
  if (decode(bytes.data(), count, stride, packed.as<unsigned char>().data(), packed.size()) != 0) {
    damaged(meshopt.place(), "the compressed data is damaged");
  }
  if (unfilter != nullptr) unfilter(bytes.data(), count, stride);
  return std::move(bytes).freeze();
}

}  // namespace

Bytes part_of(const Bytes& bytes, std::size_t offset, std::size_t size, const std::string& place,
              std::string_view whole) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    damaged(place, fmt::format("needs {} bytes from byte {} of {}, which has only {}", size, offset,
                               whole, bytes.size()));
  }
  return bytes.slice(offset, size);
}

Views load_views(const Document& document, TextureSearch& search, ImportReport& report,
                 const ImportProgress& progress) {
  std::vector<std::optional<Bytes>> buffers(document.buffer_entries.size());
  std::vector<std::pair<std::size_t, Properties>> compressed;
  Views views;
  for (const tinygltf::BufferView& view : document.bufferViews) {
    const std::string place = place_of("bufferViews", views.size());
    std::size_t buffer = view.buffer, offset = view.byteOffset, size = view.byteLength;
    if (const Properties meshopt(view.extensions, "EXT_meshopt_compression", place); meshopt) {
      buffer = meshopt.whole("buffer", buffers.size());
      offset = meshopt.whole("byteOffset", kSizeEnd, 0);
      size = meshopt.whole("byteLength", kSizeEnd);
      compressed.emplace_back(views.size(), meshopt);
    }
    if (!buffers[buffer]) buffers[buffer] = load_buffer(document, buffer, search, report);
    views.push_back(part_of(*buffers[buffer], offset, size, place, "its buffer"));
  }

  const auto decode = [&](std::size_t job) {
    const auto& [view, meshopt] = compressed[job];
    views[view] = decode_meshopt(views[view], meshopt);
  };
  run_jobs(compressed.size(), decode, "buffers", progress);
  return views;
}

}  // namespace oriel::gltf
