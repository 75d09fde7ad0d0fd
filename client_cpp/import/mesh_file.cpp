#include "client_cpp/import/mesh_file.hpp"

#include <fmt/core.h>

#include "client_cpp/import/assimp_scene.hpp"
#include "client_cpp/import/files.hpp"
#include "client_cpp/import/mesh_ply.hpp"
#include "client_cpp/import/mesh_stl.hpp"
#include "protocol/error.hpp"
#include "protocol/text.hpp"

namespace oriel {

bool is_mesh_file(const std::filesystem::path& path) {
  const std::string extension = lower_extension(path);
  return extension == ".obj" || extension == ".dae" || extension == ".stl" || extension == ".ply" ||
         extension == ".fbx";
}

MeshFile read_mesh_file(const std::filesystem::path& path, const MeshFileOptions& options) {
  const Bytes bytes = read_file(path);
  try {
    if (bytes.empty()) throw Error(ErrorCode::malformed, "", "is empty");
    MeshFile file;
    file.model.nodes.push_back({.name = path.stem().string(), .part_of_parent = true});
    const std::string extension = lower_extension(path);
    const auto read = extension == ".ply"   ? read_ply
                      : extension == ".stl" ? read_stl
                                            : read_with_assimp;
    read(path, as_text(bytes), options, file);
    if (file.model.nodes.size() == 1 && !options.may_be_empty) {
      throw Error(ErrorCode::malformed, "", "has no triangles");
    }
    return file;
  } catch (const Error& error) {
    throw Error(error.code(), printable(path.string(), 4096), error.what());
  }
}

Model import_mesh_file(const std::filesystem::path& path, const ImportOptions& options) {
  MeshFile file = read_mesh_file(path, {.progress = options.progress});
  Model& model = file.model;
  ImportReport& report = model.report;

  const double unit = options.unit.value_or(file.unit.value_or(1));
  model.nodes[0].scale = {unit, unit, unit};
  if (file.unit) report.found.push_back(fmt::format("a unit of {:g} m", *file.unit));
  if (!file.unit && !options.unit) report.guessed.emplace_back("the unit is a metre");

  model.nodes[0].xyzw =
      options.up ? z_up_rotation(*options.up) : file.to_z_up.value_or(z_up_rotation(UpAxis::z));
  if (!file.to_z_up && !options.up) report.guessed.emplace_back("Z is up");

  attach_maps(model, file.maps, options.progress);
  add_default_material(model);
  return std::move(model);
}

bool has_own_color(const ModelNode& node) {
  return node.material || !node.instances.colors.empty() ||
         (node.geometry.mesh && !node.geometry.mesh->colors.empty());
}

ModelMaterial grey_material() { return {"default", {{"base_color", {0.5, 0.5, 0.5}}}}; }

void add_default_material(Model& model) {
  const std::size_t grey = model.materials.size();
  for (ModelNode& node : model.nodes) {
    if (node.geometry.kind == ShapeKind::none || has_own_color(node)) continue;
    node.material = grey;
    if (model.materials.size() > grey) continue;
    model.materials.push_back(grey_material());
    model.report.guessed.emplace_back("parts with no material are grey");
  }
}

}  // namespace oriel
