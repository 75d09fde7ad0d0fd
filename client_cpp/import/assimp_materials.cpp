#include "client_cpp/import/assimp_materials.hpp"

#include <assimp/material.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "client_cpp/import/files.hpp"
#include "protocol/buffer.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

constexpr double kMatteRoughness = 0.7;

struct SlotRow {
  aiTextureType type;
  std::string_view slot;
  /// Such maps are grey images of their own, not glTF's packed ones.
  bool one_number = false;
};

// The first row that has an image fills a slot.
constexpr std::array<SlotRow, 13> kSlots{{
    {aiTextureType_BASE_COLOR, "base_color_texture"},
    {aiTextureType_DIFFUSE, "base_color_texture"},
    {aiTextureType_NORMAL_CAMERA, "normal_texture"},
    {aiTextureType_NORMALS, "normal_texture"},
    {aiTextureType_HEIGHT, "normal_texture"},
    {aiTextureType_EMISSION_COLOR, "emissive_texture"},
    {aiTextureType_EMISSIVE, "emissive_texture"},
    {aiTextureType_SPECULAR, "specular_color_texture"},
    {aiTextureType_METALNESS, "metallic_texture", true},
    {aiTextureType_DIFFUSE_ROUGHNESS, "roughness_texture", true},
    // Only from Blender, which exports its roughness map there.
    {aiTextureType_SHININESS, "roughness_texture", true},
    {aiTextureType_AMBIENT_OCCLUSION, "occlusion_texture", true},
    {aiTextureType_OPACITY, "opacity_texture", true},
}};

double fraction(double value) { return value > 0 ? std::min(value, 1.0) : 0; }

template <class T>
std::optional<T> property(const aiMaterial& material, const char* key, unsigned type,
                          unsigned index) {
  T value{};
  if (material.Get(key, type, index, value) != aiReturn_SUCCESS) return {};
  return value;
}

/// How a texture lies on the surface, with V turned to point down.
Patch placement(const aiMaterial& material, aiTextureType type) {
  Patch fields;
  const int set = property<int>(material, AI_MATKEY_UVWSRC(type, 0)).value_or(0);
  if (set > 0 && set < 4) fields["uv_set"] = set;
  for (const auto& [field, mode] :
       {std::pair("wrap_u", property<int>(material, AI_MATKEY_MAPPINGMODE_U(type, 0))),
        std::pair("wrap_v", property<int>(material, AI_MATKEY_MAPPINGMODE_V(type, 0)))}) {
    if (mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal) fields[field] = "clamp";
    if (mode == aiTextureMapMode_Mirror) fields[field] = "mirror";
  }
  const auto transform = property<aiUVTransform>(material, AI_MATKEY_UVTRANSFORM(type, 0));
  if (transform && transform->mScaling.Length() + transform->mTranslation.Length() < 1e5) {
    const aiVector2D scale = transform->mScaling;
    fields["scale"] = Value(scale.x, scale.y);
    fields["offset"] = Value(transform->mTranslation.x, 1 - scale.y - transform->mTranslation.y);
  }
  return fields;
}

class MaterialMaker {
 public:
  MaterialMaker(const aiScene& scene, const AssimpInput& input, const std::filesystem::path& path,
                TextureSearch& search, MeshFile& file)
      : scene_(scene), input_(input), path_(path), search_(search), file_(file) {}

  std::vector<std::optional<std::size_t>> add_all() {
    // For each material that is used, whether on a mesh with UVs.
    std::map<unsigned, bool> used;
    for (const aiMesh* mesh : std::span(scene_.mMeshes, scene_.mNumMeshes)) {
      used[mesh->mMaterialIndex] |= mesh->HasTextureCoords(0);
    }
    std::map<unsigned, Draft> drafts;
    for (const auto& [index, has_uv] : used)
      drafts[index] = draft(*scene_.mMaterials[index], has_uv);

    std::vector<std::optional<std::size_t>> indices(scene_.mNumMaterials);
    for (auto& [index, draft] : drafts) {
      if (used[index]) add_siblings(draft, used.size() == 1);
      if (draft.placeholder && draft.maps.empty()) continue;
      indices[index] = file_.model.materials.size();
      file_.model.materials.push_back(std::move(draft.material));
      for (PendingMap& map : draft.maps) {
        map.material = *indices[index];
        file_.maps.push_back(std::move(map));
      }
    }
    return indices;
  }

 private:
  struct Draft {
    ModelMaterial material;
    /// The file has no material here.
    bool placeholder = false;
    std::vector<PendingMap> maps;
    /// The slots that the file names an image for, found or not.
    std::set<std::string_view> stated;
  };

  void warn(std::string text) { file_.model.report.warnings.push_back(std::move(text)); }

  Draft draft(const aiMaterial& source, bool has_uv) {
    const std::string name =
        property<aiString>(source, AI_MATKEY_NAME).value_or(aiString()).C_Str();
    Draft draft{.material = {name, {}}, .placeholder = is_placeholder(name)};
    if (!draft.placeholder) draft.material.patch = numbers(source, name);
    const MtlNotes notes = input_.notes.contains(name) ? input_.notes.at(name) : MtlNotes();
    for (const SlotRow& row : kSlots) {
      const auto reference = property<aiString>(source, AI_MATKEY_TEXTURE(row.type, 0));
      if (!reference || reference->length == 0 || draft.stated.contains(row.slot)) continue;
      if (!has_uv || (row.type == aiTextureType_SHININESS && !input_.from_blender)) {
        warn(fmt::format("texture {} is not used: {}", in_quotes(reference->C_Str()),
                         has_uv ? "it is a shininess map" : "its mesh has no UVs"));
        continue;
      }
      draft.stated.insert(row.slot);
      std::optional<ImageSource> image = image_named(reference->C_Str(), notes.folder);
      if (!image) continue;
      stated_files_.insert(image->file.lexically_normal());
      PendingMap map{0, std::string(row.slot), std::move(*image), placement(source, row.type)};
      const auto transform = property<aiUVTransform>(source, AI_MATKEY_UVTRANSFORM(row.type, 0));
      // Exporters agree on neither its centre nor its unit.
      if (transform && transform->mRotation != 0) {
        warn(fmt::format("texture {} is rotated, which is ignored", in_quotes(reference->C_Str())));
      }
      map.strength = row.type == aiTextureType_HEIGHT ? notes.bump_strength : notes.normal_strength;
      if (row.one_number) map.fields["channel"] = "r";
      // assimp takes COLLADA's <bump> for normals.
      if (row.type == aiTextureType_HEIGHT ||
          (row.type == aiTextureType_NORMALS && lower_extension(path_) == ".dae")) {
        map.origin = PendingMap::Origin::bump;
      }
      draft.maps.push_back(std::move(map));
    }
    return draft;
  }

  std::optional<ImageSource> image_named(const char* reference,
                                         const std::filesystem::path& beside) {
    const aiTexture* embedded = scene_.GetEmbeddedTexture(reference);
    // With a height of 0 it is a file's bytes, which is all that these formats hold.
    if (embedded == nullptr || embedded->mHeight != 0 || embedded->mWidth == 0) {
      return find_image(search_, reference, file_.model.report, beside);
    }
    const std::string name =
        embedded->mFilename.length > 0 ? embedded->mFilename.C_Str() : reference;
    if (!check_image_format(name, file_.model.report)) return {};
    Bytes& bytes = embedded_[embedded];
    if (bytes.empty())
      bytes = pooled_copy(
          std::span(reinterpret_cast<const std::byte*>(embedded->pcData), embedded->mWidth));
    return ImageSource{name, bytes};
  }

  double linear(float value) const {
    return input_.from_blender ? fraction(value) : srgb_to_linear(value);
  }

  double roughness(const aiMaterial& source) const {
    const bool fbx = lower_extension(path_) == ".fbx";
    // For an FBX without a PBR material assimp derives one, in the way that only Blender means.
    const auto stated = property<float>(source, AI_MATKEY_ROUGHNESS_FACTOR);
    if (stated &&
        (!fbx || input_.from_blender || property<aiColor3D>(source, AI_MATKEY_BASE_COLOR))) {
      return fraction(*stated);
    }
    const double exponent = property<float>(source, AI_MATKEY_SHININESS).value_or(0);
    const aiColor3D specular =
        property<aiColor3D>(source, AI_MATKEY_COLOR_SPECULAR).value_or(aiColor3D());
    if (!(exponent > 0) || specular.IsBlack()) return kMatteRoughness;
    if (input_.from_blender && lower_extension(path_) == ".obj")
      return fraction(1 - std::sqrt(exponent / 1000));
    // Walter et al. 2007 match Phong's exponent n with a width of sqrt(2 / (n + 2)), which is the
    // square of perceptual roughness.
    return std::pow(2 / (exponent + 2), 0.25);
  }

  Patch numbers(const aiMaterial& source, const std::string& name) {
    const aiColor3D color =
        property<aiColor3D>(source, AI_MATKEY_BASE_COLOR)
            .value_or(
                property<aiColor3D>(source, AI_MATKEY_COLOR_DIFFUSE).value_or(aiColor3D(0.8F)));
    double alpha = fraction(property<float>(source, AI_MATKEY_OPACITY).value_or(1));
    if (alpha == 0) {
      // Exporters disagree on whether 1 is clear or solid, and nobody exports what cannot be seen.
      alpha = 1;
      file_.model.report.guessed.push_back(
          fmt::format("material {} has opacity 0, and is drawn solid", in_quotes(name)));
    }
    Patch patch{{"base_color", {linear(color.r), linear(color.g), linear(color.b), alpha}},
                {"roughness", roughness(source)}};
    if (const auto metallic = property<float>(source, AI_MATKEY_METALLIC_FACTOR))
      patch["metallic"] = fraction(*metallic);
    if (const auto glow = property<aiColor3D>(source, AI_MATKEY_COLOR_EMISSIVE);
        glow && !glow->IsBlack()) {
      const auto radiance = [&](float value) {
        return value > 1 ? std::min<double>(value, 1e6) : linear(value);
      };
      patch["emissive"] = Value(radiance(glow->r), radiance(glow->g), radiance(glow->b));
    }
    return patch;
  }

  /// Images are matched by the colour map's name if there is one; else by the material's; else,
  /// where no other material could be meant, by the model's.
  void add_siblings(Draft& draft, bool is_alone) {
    std::vector<SiblingMap> siblings;
    Patch fields;
    if (draft.stated.contains("base_color_texture")) {
      const auto color = std::ranges::find(draft.maps, "base_color_texture", &PendingMap::slot);
      if (color == draft.maps.end() || color->image.file.empty()) return;
      siblings = search_.maps_like(color->image.file);
      fields = color->fields;
    } else {
      if (!draft.placeholder) siblings = search_.maps_named(draft.material.name);
      if (siblings.empty() && is_alone) siblings = search_.maps_named(path_.stem().string());
      // Without a colour map, a new material would only keep a robot's colour off the mesh.
      if (draft.placeholder &&
          std::ranges::count(siblings, "base_color_texture", &SiblingMap::slot) == 0)
        return;
    }
    for (const SiblingMap& sibling : siblings) {
      if (draft.stated.contains(sibling.slot) ||
          stated_files_.contains(sibling.path.lexically_normal()))
        continue;
      draft.maps.push_back(pending_sibling(0, sibling, fields));
    }
  }

  const aiScene& scene_;
  const AssimpInput& input_;
  const std::filesystem::path& path_;
  TextureSearch& search_;
  MeshFile& file_;
  /// These have a use already, and are never guessed to have another.
  std::set<std::filesystem::path> stated_files_;
  std::map<const aiTexture*, Bytes> embedded_;
};

}  // namespace

std::vector<std::optional<std::size_t>> add_materials(const aiScene& scene,
                                                      const AssimpInput& input,
                                                      const std::filesystem::path& path,
                                                      TextureSearch& search, MeshFile& file) {
  return MaterialMaker(scene, input, path, search, file).add_all();
}

}  // namespace oriel
