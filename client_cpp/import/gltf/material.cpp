#include "client_cpp/import/gltf/material.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <numbers>
#include <set>

#include "client_cpp/import/gltf/clamped_patch.hpp"
#include "client_cpp/import/gltf/json_checks.hpp"
#include "client_cpp/import/gltf/properties.hpp"
#include "protocol/text.hpp"

namespace oriel::gltf {
namespace {

/// A property of an extension KHR_materials_*, whose default is also that of its field.
struct Carried {
  enum Kind : std::uint8_t { number, color, texture };
  const char* extension;
  const char* key;
  const char* field;
  Kind kind;
};

constexpr auto kCarried = std::to_array<Carried>({
    {"anisotropy", "anisotropyStrength", "anisotropy", Carried::number},
    {"anisotropy", "anisotropyTexture", "anisotropy_texture", Carried::texture},
    {"clearcoat", "clearcoatFactor", "clearcoat", Carried::number},
    {"clearcoat", "clearcoatTexture", "clearcoat_texture", Carried::texture},
    {"clearcoat", "clearcoatRoughnessFactor", "clearcoat_roughness", Carried::number},
    {"clearcoat", "clearcoatRoughnessTexture", "clearcoat_roughness_texture", Carried::texture},
    {"iridescence", "iridescenceFactor", "iridescence", Carried::number},
    {"iridescence", "iridescenceTexture", "iridescence_texture", Carried::texture},
    {"iridescence", "iridescenceIor", "iridescence_ior", Carried::number},
    {"iridescence", "iridescenceThicknessTexture", "iridescence_thickness_texture",
     Carried::texture},
    {"sheen", "sheenColorFactor", "sheen_color", Carried::color},
    {"sheen", "sheenColorTexture", "sheen_color_texture", Carried::texture},
    {"sheen", "sheenRoughnessFactor", "sheen_roughness", Carried::number},
    {"sheen", "sheenRoughnessTexture", "sheen_roughness_texture", Carried::texture},
    {"specular", "specularFactor", "specular", Carried::number},
    {"specular", "specularTexture", "specular_texture", Carried::texture},
    {"specular", "specularColorFactor", "specular_color", Carried::color},
    {"specular", "specularColorTexture", "specular_color_texture", Carried::texture},
    {"transmission", "transmissionFactor", "transmission", Carried::number},
    {"transmission", "transmissionTexture", "transmission_texture", Carried::texture},
    {"volume", "thicknessFactor", "thickness", Carried::number},
    {"volume", "thicknessTexture", "thickness_texture", Carried::texture},
    {"volume", "attenuationColor", "attenuation_color", Carried::color},
});

double degrees(double radians) { return std::fmod(radians * 180 / std::numbers::pi, 360); }

const char* wrap_name(int wrap) {
  if (wrap == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return "clamp";
  return wrap == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? "mirror" : "repeat";
}

/// What glTF's infinite index of refraction and attenuation distance become.
double highest(std::string_view field) { return material_fields().at(field).max; }

/// A textureInfo.
struct Reference {
  std::size_t texture;
  std::size_t texcoord;
  Properties transform;
};

class MaterialReader {
 public:
  MaterialReader(Model& model, const Document& document, const MaterialUse& use, Textures& textures)
      : model_(model),
        document_(document),
        use_(use),
        textures_(textures),
        source_(use.material < 0 ? default_ : document.materials[use.material]),
        place_(use.material < 0 ? "" : place_of("materials", use.material)) {}

  UvSets append(double unit) {
    if (const Properties old = extension("pbrSpecularGlossiness")) {
      read_specular_glossiness(old);
    } else {
      read_metallic_roughness();
    }
    read_coverage();
    read_foliage();
    if (extension("unlit")) {
      patch_["shading_model"] = "unlit";
    } else if (!use_.lit) {
      add_emission_and_unlight();
    } else {
      read_surface();
      read_layers(unit);
    }
    const UvSets sets = assign_uv_sets();
    clamp_patch(patch_, material_fields(), place_, model_.report);
    add_siblings();
    model_.materials.push_back({use_.material < 0 ? "default" : source_.name, std::move(patch_)});
    return sets;
  }

 private:
  Properties extension(const std::string& name) const {
    return {source_.extensions, "KHR_materials_" + name, place_};
  }

  template <class Info>
  std::optional<Reference> reference(const Info& info) const {
    if (info.index < 0) return {};
    return Reference{static_cast<std::size_t>(info.index), static_cast<std::size_t>(info.texCoord),
                     Properties(info.extensions, "KHR_texture_transform", place_)};
  }

  std::optional<Reference> reference(const Properties& info) const {
    if (!info) return {};
    return Reference{info.whole("index", document_.textures.size()),
                     info.whole("texCoord", INT_MAX, 0),
                     info.child("extensions").child("KHR_texture_transform")};
  }

  /// Gives the slot's image, if it has one now.
  std::optional<std::size_t> set_slot(const std::string& slot, const std::optional<Reference>& info,
                                      std::optional<double> glossiness = {}) {
    if (!info) return {};
    stated_.insert(slot);
    if (!use_.textured) {
      model_.report.warnings.push_back(place_ + ": points and lines show none of its textures");
      return {};
    }
    const std::optional<std::size_t> image = textures_.image_of(info->texture);
    if (!image) return {};
    textures_.use({model_.materials.size(), slot, *image, glossiness});
    if (slot == "base_color_texture") color_image_ = image;
    texcoords_[slot] = info->transform.whole("texCoord", INT_MAX, info->texcoord);
    if (info->transform) {
      patch_[slot + ".offset"] = info->transform.numbers("offset", {0, 0});
      patch_[slot + ".rotation"] = degrees(info->transform.number("rotation", 0));
      patch_[slot + ".scale"] = info->transform.numbers("scale", {1, 1});
    }
    if (const int index = document_.textures[info->texture].sampler; index >= 0) {
      const tinygltf::Sampler& sampler = document_.samplers[index];
      patch_[slot + ".wrap_u"] = wrap_name(sampler.wrapS);
      patch_[slot + ".wrap_v"] = wrap_name(sampler.wrapT);
      if (sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST)
        patch_[slot + ".filter"] = "nearest";
    }
    return image;
  }

  void set_normals(const std::string& prefix, const std::optional<Reference>& info, double scale) {
    const std::optional<std::size_t> image = set_slot(prefix + "_texture", info);
    if (!image) return;
    patch_[prefix + "_scale"] = normal_scale(textures_.file_name(*image), scale, model_.report);
  }

  void read_metallic_roughness() {
    const tinygltf::PbrMetallicRoughness& pbr = source_.pbrMetallicRoughness;
    patch_["base_color"] = pbr.baseColorFactor;
    patch_["metallic"] = pbr.metallicFactor;
    patch_["roughness"] = pbr.roughnessFactor;
    set_slot("base_color_texture", reference(pbr.baseColorTexture));
    set_slot("metallic_texture", reference(pbr.metallicRoughnessTexture));
    set_slot("roughness_texture", reference(pbr.metallicRoughnessTexture));
  }

  /// As KHR_materials_specular advises: with an infinite index, the tint is the whole reflectance.
  void read_specular_glossiness(const Properties& old) {
    patch_["base_color"] = old.numbers("diffuseFactor", {1, 1, 1, 1});
    patch_["metallic"] = 0;
    patch_["ior"] = highest("ior");
    patch_["specular_color"] = old.numbers("specularFactor", {1, 1, 1});
    set_slot("base_color_texture", reference(old.child("diffuseTexture")));
    const std::optional<Reference> both = reference(old.child("specularGlossinessTexture"));
    const double glossiness = old.number("glossinessFactor", 1);
    set_slot("specular_color_texture", both);
    patch_["roughness"] = set_slot("roughness_texture", both, glossiness) ? 1 : 1 - glossiness;
  }

  void read_coverage() {
    const std::string& mode = source_.alphaMode;
    if (mode != "OPAQUE" && mode != "MASK" && mode != "BLEND") {
      damaged(place_ + ".alphaMode", "is " + in_quotes(mode) + "; expected OPAQUE, MASK or BLEND");
    }
    patch_["alpha_mode"] = lower_case(mode);
    if (mode == "MASK") patch_["alpha_cutoff"] = source_.alphaCutoff;
    patch_["sides"] = source_.doubleSided ? "both" : "front";
  }

  void read_foliage() {
    const Properties foliage(source_.extensions, kFoliageExtras, place_);
    const std::string type = foliage.text("type", "");
    if (type != "leaf" && type != "grass") return;
    model_.report.found.push_back(fmt::format("{} is foliage: {}", place_, type));
    patch_["foliage_type"] = type;
    if (!foliage.flag("twoSidedLighting")) return;
    patch_["two_sided_lighting"] = true;
    patch_["thin_transmission"] = foliage.number("transmission", 0);
    patch_["thin_transmission_color"] = foliage.numbers("transmissionColor", {0.55, 0.95, 0.35});
  }

  Value::Numbers emission() const {
    Value::Numbers color = source_.emissiveFactor;
    color.resize(3);
    const double strength = extension("emissive_strength").number("emissiveStrength", 1);
    for (double& channel : color) channel *= strength;
    return color;
  }

  void add_emission_and_unlight() {
    auto& color = std::get<Value::Numbers>(patch_["base_color"].data);
    const Value::Numbers emitted = emission();
    for (std::size_t i = 0; i < 3; ++i) color[i] = std::min(color[i] + emitted[i], 1.0);
    patch_["shading_model"] = "unlit";
  }

  void read_surface() {
    patch_["emissive"] = emission();
    set_slot("emissive_texture", reference(source_.emissiveTexture));
    set_normals("normal", reference(source_.normalTexture), source_.normalTexture.scale);
    if (set_slot("occlusion_texture", reference(source_.occlusionTexture))) {
      patch_["occlusion_strength"] = source_.occlusionTexture.strength;
    }
  }

  void read_layers(double unit) {
    for (const Carried& row : kCarried) {
      const Properties layer = extension(row.extension);
      if (!layer.has(row.key)) continue;
      if (row.kind == Carried::number) patch_[row.field] = layer.number(row.key, 0);
      if (row.kind == Carried::color) patch_[row.field] = layer.numbers(row.key, {0, 0, 0});
      if (row.kind == Carried::texture) set_slot(row.field, reference(layer.child(row.key)));
    }
    // Where the file gives a map alone, glTF's factor is 0, and Oriel's would be 1.
    for (const std::string factor : {"anisotropy", "clearcoat", "iridescence", "transmission"}) {
      if (extension(factor).has(factor + "Texture")) patch_.try_emplace(factor, 0);
    }
    if (extension("sheen").has("sheenColorTexture")) patch_.try_emplace("sheen_color", 0, 0, 0);
    const Properties normals = extension("clearcoat").child("clearcoatNormalTexture");
    set_normals("clearcoat_normal", reference(normals), normals.number("scale", 1));
    if (const Properties layer = extension("anisotropy")) {
      patch_["anisotropy_rotation"] = degrees(layer.number("anisotropyRotation", 0));
    }
    if (const Properties layer = extension("ior")) {
      const double ior = layer.number("ior", 1.5);
      patch_["ior"] = ior == 0 ? highest("ior") : ior;
    }
    if (const Properties layer = extension("iridescence")) {
      patch_["iridescence_thickness"] = {layer.number("iridescenceThicknessMinimum", 100),
                                         layer.number("iridescenceThicknessMaximum", 400)};
    }
    if (const Properties layer = extension("volume")) {
      patch_["attenuation_distance"] = std::min(
          unit * layer.number("attenuationDistance", HUGE_VAL), highest("attenuation_distance"));
    }
  }

  void add_siblings() {
    if (!color_image_ || extension("unlit")) return;
    if (source_.alphaMode == "OPAQUE") stated_.insert("opacity_texture");
    if (extension("pbrSpecularGlossiness")) stated_.insert("metallic_texture");
    constexpr std::string_view kColor = "base_color_texture.";
    Patch fields;
    for (const auto& [path, value] : patch_) {
      if (path.starts_with(kColor)) fields[path.substr(kColor.size())] = value;
    }
    for (const SiblingMap& sibling : textures_.siblings_of(*color_image_)) {
      if (stated_.contains(sibling.slot)) continue;
      textures_.guess(pending_sibling(model_.materials.size(), sibling, fields));
    }
  }

  /// TEXCOORD_0 to 3 keep their numbers, and higher ones take the sets that are left.
  UvSets assign_uv_sets() {
    UvSets sets;
    for (const auto& [slot, texcoord] : texcoords_) {
      if (texcoord < sets.size()) sets[texcoord] = texcoord;
    }
    for (const auto& [slot, texcoord] : texcoords_) {
      auto* set = std::find(sets.begin(), sets.end(), texcoord);
      if (set == sets.end()) set = std::find(sets.begin(), sets.end(), std::nullopt);
      if (set == sets.end()) {
        model_.report.warnings.push_back(
            fmt::format("{} uses more than {} UV sets, so its {} has the wrong one", place_,
                        sets.size(), slot));
        continue;
      }
      *set = texcoord;
      patch_[slot + ".uv_set"] = set - sets.begin();
    }
    return sets;
  }

  Model& model_;
  const Document& document_;
  const MaterialUse& use_;
  Textures& textures_;
  const tinygltf::Material default_{};
  const tinygltf::Material& source_;
  std::string place_;
  Patch patch_;
  std::optional<std::size_t> color_image_;
  /// The slots that are not to be guessed: those that name an image, found or not, or have no use.
  std::set<std::string, std::less<>> stated_;
  std::map<std::string, std::size_t> texcoords_;  ///< by slot
};

}  // namespace

UvSets append_material(Model& model, const Document& document, const MaterialUse& use,
                       Textures& textures, double unit) {
  return MaterialReader(model, document, use, textures).append(unit);
}

}  // namespace oriel::gltf
