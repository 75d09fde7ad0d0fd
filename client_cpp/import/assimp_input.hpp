#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "client_cpp/import/mesh_file.hpp"
#include "client_cpp/import/obj_faces.hpp"

// assimp skips what it does not understand, believes counts, and trips over the ways in which
// editors save text. So it reads only what these have checked and tidied, and never the disk.

namespace oriel {

/// What assimp does not tell of a material in an MTL file.
struct MtlNotes {
  /// Of that file.
  std::filesystem::path folder;
  /// The `-bm` of its bump map, and of its normal map.
  double bump_strength = 1;
  double normal_strength = 1;
};

struct AssimpInput {
  /// What assimp reads in place of the file's own bytes, if anything.
  std::optional<std::string> content;
  /// An OBJ's geometry, for which the content has only one triangle.
  std::optional<ObjFaces> faces;
  /// An OBJ's material libraries, as one, which the content calls `kMaterialLibrary`.
  std::string materials;
  /// By the name of each material in them.
  std::map<std::string, MtlNotes> notes;
  /// What has been subtracted from the vertices of an OBJ.
  Point origin{};
  /// Blender writes linear colours, and has its own measure of shininess.
  bool from_blender = false;
};

inline constexpr std::string_view kMaterialLibrary = "model.mtl";

/// Whether assimp or Blender gives this name to the material of faces that have none.
inline bool is_placeholder(std::string_view name) {
  return name == "DefaultMaterial" || name == "None" || name == "(null)";
}

// Each throws if the file is damaged, and puts into `file` what assimp would not tell.
AssimpInput prepare_obj(std::string_view content, TextureSearch& search,
                        const MeshFileOptions& options, MeshFile& file);
AssimpInput prepare_dae(std::string_view content, MeshFile& file);
AssimpInput prepare_fbx(std::string_view content);

}  // namespace oriel
