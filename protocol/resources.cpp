#include "protocol/resources.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <algorithm>

#include "protocol/checks.hpp"
#include "protocol/limit_table.hpp"

namespace oriel {
namespace {

constexpr std::size_t kMaxMaterialIds = 1 << 16;

using Part = std::span<const std::byte>;

/// Each part follows its size, so that no two resources give the same bytes.
Hash hash_parts(std::string_view kind, std::vector<Part> parts) {
  parts.insert(parts.begin(), std::as_bytes(std::span(kind)));
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free);
  bool good = context && EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) == 1;
  for (const Part part : parts) {
    const std::uint64_t size = part.size();
    good = good && EVP_DigestUpdate(context.get(), &size, sizeof(size)) == 1 &&
           EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1;
  }
  Hash hash{};
  if (!good || EVP_DigestFinal_ex(context.get(), hash.data(), nullptr) != 1) {
    throw Error(ErrorCode::internal, "", "OpenSSL could not compute a SHA-256");
  }
  return hash;
}

template <class T>
Part part(const Array<T>& array) {
  return std::as_bytes(array.span());
}

/// The first five arrays, and the others up to the last that it has.
std::vector<Part> parts_of(const MeshData& mesh) {
  std::vector<Part> parts{part(mesh.vertices), part(mesh.faces),  part(mesh.normals),
                          part(mesh.uv),       part(mesh.colors), part(mesh.tangents)};
  for (const Array<float>& uv : mesh.more_uv) parts.push_back(part(uv));
  parts.push_back(part(mesh.material_ids));
  while (parts.size() > 5 && parts.back().empty()) parts.pop_back();
  return parts;
}

void check_triples(std::size_t size, Limit limit, const char* path) {
  if (size == 0 || size % 3 != 0) {
    throw Error(ErrorCode::invalid_argument, path,
                fmt::format("has {} numbers; expected one or more rows of 3", size));
  }
  ceilings().check(limit, size / 3, path);
}

void check_per_vertex(std::size_t size, std::size_t width, std::size_t vertices, const char* path) {
  if (size == 0 || size == width * vertices) return;
  throw Error(ErrorCode::invalid_argument, path,
              fmt::format("has {} numbers; expected shape ({}, {}), a row for each vertex", size,
                          vertices, width));
}

void check_indices(const Array<std::uint32_t>& faces, std::size_t vertices) {
  std::uint32_t highest = 0;
  for (const std::uint32_t index : faces) highest = std::max(highest, index);
  if (highest < vertices) return;
  const auto face = (std::find(faces.begin(), faces.end(), highest) - faces.begin()) / 3;
  throw Error(
      ErrorCode::out_of_range, "faces",
      fmt::format("face {} uses vertex {}, but there are {} vertices", face, highest, vertices));
}

}  // namespace

MeshPtr make_mesh(MeshData mesh) {
  check_triples(mesh.vertices.size(), Limit::mesh_vertices, "vertices");
  check_triples(mesh.faces.size(), Limit::mesh_faces, "faces");
  const std::size_t vertices = mesh.vertices.size() / 3;
  check_per_vertex(mesh.normals.size(), 3, vertices, "normals");
  check_per_vertex(mesh.uv.size(), 2, vertices, "uv");
  check_per_vertex(mesh.colors.size(), 4, vertices, "colors");
  check_per_vertex(mesh.tangents.size(), 4, vertices, "tangents");
  check_bounded(mesh.vertices.span(), 3, "vertices");
  check_indices(mesh.faces, vertices);
  check_bounded(mesh.normals.span(), 3, "normals");
  check_bounded(mesh.uv.span(), 2, "uv");
  check_colors(mesh.colors.span(), "colors");
  check_bounded(mesh.tangents.span(), 4, "tangents");
  for (std::size_t i = 0; i < mesh.more_uv.size(); ++i) {
    const std::string path = fmt::format("uv{}", i + 1);
    check_per_vertex(mesh.more_uv[i].size(), 2, vertices, path.c_str());
    check_bounded(mesh.more_uv[i].span(), 2, path.c_str());
  }
  check_per_vertex(mesh.material_ids.size(), 1, vertices, "material_ids");
  if (!mesh.material_ids.empty()) {
    const std::uint32_t highest = std::ranges::max(mesh.material_ids.span());
    check_limit(std::size_t{highest} + 1, kMaxMaterialIds, "material ids", "material_ids");
  }
  mesh.hash = hash_parts("mesh", parts_of(mesh));
  return std::make_shared<const MeshData>(std::move(mesh));
}

TexturePtr make_texture(TextureData texture) {
  const std::array<std::uint32_t, 2> size{texture.width, texture.height};
  ceilings().check(Limit::texture_side, std::max(size[0], size[1]), "texture");
  const std::size_t pixels = std::size_t{size[0]} * size[1];
  if (texture.radiance.empty()) {
    if (pixels == 0 || texture.rgba.size() != 4 * pixels) {
      throw Error(ErrorCode::invalid_argument, "texture",
                  fmt::format("{} bytes are not an RGBA image of {}x{}", texture.rgba.size(),
                              size[0], size[1]));
    }
    texture.hash = hash_parts("texture", {std::as_bytes(std::span(size)), part(texture.rgba)});
  } else {
    if (!texture.rgba.empty()) {
      throw Error(ErrorCode::invalid_argument, "texture", "has both rgba and radiance");
    }
    if (texture.radiance.size() != 3 * pixels) {
      throw Error(ErrorCode::invalid_argument, "texture",
                  fmt::format("{} numbers are not an RGB image of {}x{}", texture.radiance.size(),
                              size[0], size[1]));
    }
    check_radiance(texture.radiance.span(), "radiance");
    texture.hash = hash_parts("radiance", {std::as_bytes(std::span(size)), part(texture.radiance)});
  }
  return std::make_shared<const TextureData>(std::move(texture));
}

const Hash& hash_of(const Resource& resource) {
  return std::visit([](const auto& data) -> const Hash& { return data->hash; }, resource);
}

std::size_t size_bytes(const Resource& resource) {
  if (const auto* texture = std::get_if<TexturePtr>(&resource)) {
    return (*texture)->rgba.size() + part((*texture)->radiance).size();
  }
  std::size_t size = 0;
  for (const Part array : parts_of(*std::get<MeshPtr>(resource))) size += array.size();
  return size;
}

std::string to_hex(const Hash& hash) {
  std::string text;
  for (const std::uint8_t byte : hash) text += fmt::format("{:02x}", byte);
  return text;
}

}  // namespace oriel
