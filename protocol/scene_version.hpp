#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "protocol/array.hpp"
#include "protocol/geometry.hpp"
#include "protocol/layer_filter.hpp"
#include "protocol/slot_table.hpp"
#include "schemas/fields.hpp"

namespace oriel {

inline constexpr std::int32_t kEveryWorld = -1;

/// A node's instances. Each array has a row for every instance, one row for all, or none for the
/// default. Every number is finite.
struct Instances {
  Array<float> xyz;            ///< positions that were given as float32; default 0
  Array<double> xyz64;         ///< or as float64: at most one of the two is filled
  Array<float> xyzw;           ///< rotations, of any length but zero; default none
  Array<float> scales;         ///< x, y, z; negative mirrors and zero hides; default 1
  Array<float> colors;         ///< linear r, g, b, a, which multiply the material's
  Array<std::int32_t> worlds;  ///< default `kEveryWorld`
};

struct SceneNode {
  std::string name;
  /// A parent has one instance, which carries all of this node's, or as many as this node.
  Slot parent = kNoSlot;
  Geometry geometry;
  /// With none, a default material, which is light grey unless the instances have colours.
  Slot material = kNoSlot;
  std::string layer{kDefaultLayer};
  std::uint32_t label = 0;
  std::uint32_t count = 1;
  /// Instance i has the id `first_id + i`. Ids are unique in a scene and never 0. They also
  /// decide which of two surfaces at the same depth is seen.
  std::uint32_t first_id = 0;
  Instances instances;
  /// Positions that replace the mesh's, as many as it has; or none.
  Array<float> vertices;
};

struct SceneMaterial {
  std::string name;
  Material values;
};

struct SceneLight {
  std::string name;
  Light values;
};

/// A scene after one step. It never changes, and shares what the step left alone with the version
/// before. Any thread may read it.
struct SceneVersion {
  SlotTable<SceneNode> nodes;
  SlotTable<SceneMaterial> materials;
  SlotTable<SceneLight> lights;
};

using VersionPtr = std::shared_ptr<const SceneVersion>;

}  // namespace oriel
