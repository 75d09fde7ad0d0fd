#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "client_cpp/import/import.hpp"
#include "client_cpp/import/mesh_maps.hpp"

namespace oriel {

/// An OBJ, DAE, STL, PLY or FBX file as one object, in the file's own units and axes.
struct MeshFile {
  /// Node 0 carries all others. A part for which the file gives no material has none.
  Model model;
  /// The images that the materials still lack, so that a robot's are decoded together, and once.
  std::vector<PendingMap> maps;
  /// Metres in a unit, and the x, y, z, w that turn the file's up axis to +Z, if it states them.
  std::optional<double> unit;
  std::optional<std::array<double, 4>> to_z_up;
};

struct MeshFileOptions {
  /// Reads no material and looks for no image, as for collision geometry.
  bool bare = false;
  /// A whole file with no triangles gives only node 0, and is no error.
  bool may_be_empty = false;
  ImportProgress progress;
};

bool is_mesh_file(const std::filesystem::path& path);

/// Throws an `Error` whose path is the file's.
MeshFile read_mesh_file(const std::filesystem::path& path, const MeshFileOptions& options);

/// The whole import of a mesh file that stands alone.
Model import_mesh_file(const std::filesystem::path& path, const ImportOptions& options);

ModelMaterial grey_material();

/// Gives that material to every node that has no colour of any kind.
void add_default_material(Model& model);

/// False if the node's colour is left to whoever uses it.
bool has_own_color(const ModelNode& node);

}  // namespace oriel
