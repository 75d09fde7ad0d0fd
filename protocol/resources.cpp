#include "protocol/resources.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <algorithm>

#include "protocol/checks.hpp"
#include "protocol/limits.hpp"

namespace oriel {
namespace {

using Part = std::span<const std::byte>;

/// Each part follows its size, so that no two resources give the same bytes.
Hash hash_parts(std::initializer_list<Part> parts) {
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

Part part(std::string_view text) { return std::as_bytes(std::span(text)); }

void check_triples(std::size_t size, std::size_t limit, const char* path) {
  if (size == 0 || size % 3 != 0) {
    throw Error(ErrorCode::invalid_argument, path,
                fmt::format("has {} numbers; expected one or more rows of 3", size));
  }
  check_limit(size / 3, limit, path, path);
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
  check_triples(mesh.vertices.size(), kMaxMeshVertices, "vertices");
  check_triples(mesh.faces.size(), kMaxMeshFaces, "faces");
  const std::size_t vertices = mesh.vertices.size() / 3;
  check_per_vertex(mesh.normals.size(), 3, vertices, "normals");
  check_per_vertex(mesh.uv.size(), 2, vertices, "uv");
  check_per_vertex(mesh.colors.size(), 4, vertices, "colors");
  check_bounded(mesh.vertices.span(), 3, "vertices");
  check_indices(mesh.faces, vertices);
  check_bounded(mesh.normals.span(), 3, "normals");
  check_bounded(mesh.uv.span(), 2, "uv");
  check_colors(mesh.colors.span(), "colors");
  mesh.hash = hash_parts({part("mesh"), part(mesh.vertices), part(mesh.faces), part(mesh.normals),
                          part(mesh.uv), part(mesh.colors)});
  return std::make_shared<const MeshData>(std::move(mesh));
}

TexturePtr make_texture(TextureData texture) {
  const std::array<std::uint32_t, 2> size{texture.width, texture.height};
  check_limit(std::max(size[0], size[1]), kMaxImageSide, "pixels a side", "texture");
  if (texture.rgba.empty() || texture.rgba.size() != std::size_t{4} * size[0] * size[1]) {
    throw Error(ErrorCode::invalid_argument, "texture",
                fmt::format("{} bytes are not an RGBA image of {}x{}", texture.rgba.size(), size[0],
                            size[1]));
  }
  texture.hash = hash_parts({part("texture"), std::as_bytes(std::span(size)), part(texture.rgba)});
  return std::make_shared<const TextureData>(std::move(texture));
}

const Hash& hash_of(const Resource& resource) {
  return std::visit([](const auto& data) -> const Hash& { return data->hash; }, resource);
}

std::size_t size_bytes(const Resource& resource) {
  if (const auto* texture = std::get_if<TexturePtr>(&resource)) return (*texture)->rgba.size();
  const MeshData& mesh = *std::get<MeshPtr>(resource);
  return 4 * (mesh.vertices.size() + mesh.faces.size() + mesh.normals.size() + mesh.uv.size() +
              mesh.colors.size());
}

std::string to_hex(const Hash& hash) {
  std::string text;
  for (const std::uint8_t byte : hash) text += fmt::format("{:02x}", byte);
  return text;
}

}  // namespace oriel
