#include "client_cpp/import/assimp_scene.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <assimp/ProgressHandler.hpp>
#include <cmath>
#include <exception>
#include <map>
#include <memory>
#include <utility>

#include "client_cpp/import/assimp_materials.hpp"
#include "client_cpp/import/assimp_parts.hpp"
#include "client_cpp/import/files.hpp"
#include "client_cpp/import/mesh_text.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

/// The only files that assimp sees.
class MemoryFiles : public Assimp::IOSystem {
 public:
  explicit MemoryFiles(std::map<std::string, std::string_view> files) : files_(std::move(files)) {}

  bool Exists(const char* name) const override { return files_.contains(name); }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    if (!Exists(name)) return nullptr;
    const std::string_view content = files_.at(name);
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(content.data()),
                                      content.size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  std::map<std::string, std::string_view> files_;
};

/// assimp turns whatever is thrown at it into text, so an interruption is kept aside as well.
class Reporter : public Assimp::ProgressHandler {
 public:
  Reporter(const ImportProgress& progress, std::exception_ptr& interruption)
      : progress_(progress), interruption_(interruption) {}

  bool Update(float fraction) override {
    try {
      if (progress_) progress_("meshes", fraction);
    } catch (...) {
      interruption_ = std::current_exception();
      throw;
    }
    return true;
  }

 private:
  const ImportProgress& progress_;
  std::exception_ptr& interruption_;
};

void read_fbx_frame(const aiScene& scene, MeshFile& file) {
  const auto get = [&]<class T>(const std::string& key, T value) {
    if (scene.mMetaData != nullptr) scene.mMetaData->Get(key, value);
    return value;
  };
  const auto axis = [&](const std::string& key, std::int32_t usual) {
    aiVector3D direction;
    direction[static_cast<unsigned>(get(key, usual)) % 3] = get(key + "Sign", 1) < 0 ? -1 : 1;
    return direction;
  };
  const float centimetres = get("UnitScaleFactor", 1.0F);
  if (!(centimetres > 0 && std::isfinite(centimetres)))
    throw_malformed("its unit is not a positive number");
  file.unit = centimetres / 100.0;

  // The file's front comes to face -Y, as glTF's does.
  const aiVector3D z = axis("UpAxis", 1);
  aiVector3D y = -axis("FrontAxis", 2);
  if (y * z != 0) y = {z.y, z.z, z.x};
  const aiVector3D x = y ^ z;
  const aiQuaternion turn(aiMatrix3x3(x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z));
  file.to_z_up = {turn.x, turn.y, turn.z, turn.w};
}

/// assimp's own validation refuses harmless things, such as a light with no name.
void check_indices(const aiScene& scene) {
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    bool good = mesh->mMaterialIndex < scene.mNumMaterials;
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices))
        good &= index < mesh->mNumVertices;
    }
    if (!good) throw_malformed("is damaged: a face uses a vertex or a material that is not there");
  }
}

}  // namespace

void read_with_assimp(const std::filesystem::path& path, std::string_view content,
                      const MeshFileOptions& options, MeshFile& file) {
  const std::string extension = lower_extension(path);
  TextureSearch search(path);
  AssimpInput input = extension == ".obj"   ? prepare_obj(content, search, options, file)
                      : extension == ".dae" ? prepare_dae(content, file)
                                            : prepare_fbx(content);
  const std::string name = "model" + extension;
  // assimp refuses a library of a few bytes.
  input.materials += "# the end\n";

  std::exception_ptr interruption;
  Assimp::Importer importer;
  // The importer owns both.
  importer.SetIOHandler(
      new MemoryFiles({{name, input.content ? std::string_view(*input.content) : content},
                       {std::string(kMaterialLibrary), input.materials}}));
  importer.SetProgressHandler(new Reporter(options.progress, interruption));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_STRICT_MODE, true);
  for (const char* unused :
       {AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_CAMERAS,
        AI_CONFIG_IMPORT_FBX_READ_LIGHTS, AI_CONFIG_IMPORT_FBX_READ_WEIGHTS}) {
    importer.SetPropertyBool(unused, false);
  }
  importer.ReadFile(name, 0);
  if (interruption) std::rethrow_exception(interruption);
  if (importer.GetScene() == nullptr)
    throw_malformed("cannot be read: " + printable(trim(importer.GetErrorString()), 400));
  const std::unique_ptr<aiScene> scene(importer.GetOrphanedScene());
  input.content.reset();
  if (input.faces) std::exchange(input.faces, {})->fill(*scene);
  check_indices(*scene);
  if (extension == ".fbx") read_fbx_frame(*scene, file);

  std::vector<std::optional<std::size_t>> materials(scene->mNumMaterials);
  if (!options.bare) materials = add_materials(*scene, input, path, search, file);
  add_parts(*scene, materials, options.bare, file.model);
  for (ModelNode& part : std::span(file.model.nodes).subspan(1)) {
    for (std::size_t axis = 0; axis < 3; ++axis) part.position[axis] += input.origin[axis];
  }
}

}  // namespace oriel
