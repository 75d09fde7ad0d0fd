#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>

#include "protocol/array.hpp"

namespace oriel {

/// SHA-256 of a resource's content.
using Hash = std::array<std::uint8_t, 32>;

/// Validated triangles: every number is finite and every index in range.
struct MeshData {
  Hash hash{};
  Array<float> vertices;                ///< x, y, z
  Array<std::uint32_t> faces;           ///< three vertices each, anticlockwise seen from the front
  Array<float> normals;                 ///< x, y, z for each vertex, of any length; or none
  Array<float> uv;                      ///< u, v for each vertex; or none
  Array<float> colors;                  ///< linear r, g, b, a for each vertex; or none
  Array<float> tangents;                ///< x, y, z, w for each vertex, as in glTF; or none
  std::array<Array<float>, 3> more_uv;  ///< UV sets 1 to 3, each like `uv`
  Array<std::uint32_t> material_ids;    ///< a material's `id` for each vertex; or none
};

/// Pixels with the top row first. It has either `rgba` or `radiance`.
struct TextureData {
  Hash hash{};
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// For a material, whose slot decides the colour space.
  Array<std::uint8_t> rgba;
  /// For the environment: linear r, g, b, finite and not negative.
  Array<float> radiance;
};

using MeshPtr = std::shared_ptr<const MeshData>;
using TexturePtr = std::shared_ptr<const TextureData>;
using Resource = std::variant<MeshPtr, TexturePtr>;

/// Validates the arrays and fills in the hash. Throws with the path of the array at fault.
MeshPtr make_mesh(MeshData mesh);
TexturePtr make_texture(TextureData texture);

const Hash& hash_of(const Resource& resource);
std::size_t size_bytes(const Resource& resource);
std::string to_hex(const Hash& hash);

}  // namespace oriel
