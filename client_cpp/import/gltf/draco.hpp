#pragma once

#include <map>
#include <string>

#include "client_cpp/import/gltf/accessor.hpp"
#include "client_cpp/import/gltf/properties.hpp"

namespace oriel::gltf {

struct DracoMesh {
  /// By name, such as "POSITION". Whether one is `normalized` is for the file's accessor to say.
  std::map<std::string, Accessor> attributes;
  Array<std::uint32_t> faces;
};

/// `draco` is a primitive's KHR_draco_mesh_compression.
DracoMesh decode_draco(const Properties& draco, const Views& views);

}  // namespace oriel::gltf
