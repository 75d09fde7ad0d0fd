#include "renderer/geometry/mesh_cache.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <string_view>

namespace oriel {
namespace {

namespace fs = std::filesystem;

/// Raise it whenever a prepared mesh's layout or content changes.
constexpr int kFormat = 3;
constexpr std::size_t kFewestFaces = 100'000;
constexpr std::uintmax_t kMostBytes = std::uintmax_t{4} << 30;

struct Header {
  MeshTraits traits;
  std::array<std::uint64_t, 6> counts{};
  std::uint64_t checksum = 0;
};

template <class Mesh, class Visit>
void for_each_array(Mesh& mesh, Visit visit) {
  visit(0, mesh.outline.pieces);
  visit(1, mesh.outline.spheres);
  visit(2, mesh.vertices);
  visit(3, mesh.extras);
  visit(4, mesh.faces);
  visit(5, mesh.outline.material_ids);
}

template <class T>
std::string_view bytes_of(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

std::uint64_t checksum_of(const PreparedMesh& mesh) {
  const std::hash<std::string_view> hash;
  const MeshTraits& traits = mesh.outline;
  std::uint64_t sum = hash(bytes_of(std::span(&traits, 1)));
  for_each_array(
      mesh, [&](int, const auto& items) { sum = 31 * sum + hash(bytes_of(std::span(items))); });
  return sum;
}

std::optional<PreparedMesh> read(const fs::path& path) {
  std::error_code error;
  std::uintmax_t left = fs::file_size(path, error);
  std::ifstream file(path, std::ios::binary);
  Header header;
  if (error || !file.read(reinterpret_cast<char*>(&header), sizeof header)) return {};
  PreparedMesh mesh{.outline = {header.traits}};
  for_each_array(mesh, [&](int index, auto& items) {
    items.resize(std::min<std::uintmax_t>(header.counts[index], left / sizeof items[0]));
    left -= items.size() * sizeof items[0];
    file.read(reinterpret_cast<char*>(items.data()),
              static_cast<std::streamsize>(items.size() * sizeof items[0]));
  });
  if (!file || checksum_of(mesh) != header.checksum) return {};
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);
  return mesh;
}

void trim(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::directory_entry>> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    files.emplace_back(entry.last_write_time(), entry);
  }
  std::sort(files.rbegin(), files.rend());
  for (std::uintmax_t total = 0; const auto& [time, entry] : files) {
    if ((total += entry.file_size()) > kMostBytes) fs::remove(entry);
  }
}

void write(const fs::path& path, const PreparedMesh& mesh) {
  // Users' models are nobody else's business.
  fs::create_directories(path.parent_path());
  fs::permissions(path.parent_path(), fs::perms::owner_all);
  Header header{mesh.outline, {}, checksum_of(mesh)};
  for_each_array(mesh, [&](int index, const auto& items) { header.counts[index] = items.size(); });

  const fs::path partial = fmt::format("{}.{}", path.string(), ::gettid());
  std::ofstream file(partial, std::ios::binary);
  file << bytes_of(std::span<const Header>(&header, 1));
  for_each_array(mesh, [&](int, const auto& items) { file << bytes_of(std::span(items)); });
  file.close();
  if (!file) {
    fs::remove(partial);
    return;
  }
  fs::rename(partial, path);
  trim(path.parent_path());
}

}  // namespace

PreparedMesh prepare_through_cache(const fs::path& folder, const MeshData& mesh,
                                   const std::stop_token& stop) {
  if (folder.empty() || mesh.faces.size() < 3 * kFewestFaces) return prepare_rigid(mesh, stop);
  std::string name;
  for (const std::uint8_t byte : mesh.hash) name += fmt::format("{:02x}", byte);
  const fs::path path = folder / fmt::format("{}.{}.mesh", name, kFormat);
  if (std::optional<PreparedMesh> cached = read(path)) return *std::move(cached);

  PreparedMesh prepared = prepare_rigid(mesh, stop);
  try {
    if (!stop.stop_requested()) write(path, prepared);
  } catch (const fs::filesystem_error&) {
    // A read-only or full disk, or another daemon trimming the folder: the mesh is ready anyway.
  }
  return prepared;
}

}  // namespace oriel
