#include "client_cpp/import/foliage.hpp"

#include <algorithm>
#include <cctype>
#include <glm/gtc/quaternion.hpp>
#include <limits>

#include "protocol/field_table.hpp"
#include "protocol/materials/draw_state.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

/// A word, and the `foliage_type` that it stands for.
constexpr auto kFoliageWords = std::to_array<std::pair<std::string_view, const char*>>({
    {"grass", "grass"},
    {"leaf", "leaf"},
    {"leaves", "leaf"},
    {"foliage", "leaf"},
    {"flower", "leaf"},
    {"fern", "leaf"},
    {"twig", "branch"},
    {"bush", "bush"},
    {"shrub", "bush"},
    {"sapling", "bush"},
    {"vegetation", "bush"},
    // Also a power plant, and a kind of wood: these do not set a material swaying.
    {"plant", "none"},
    {"pine", "none"},
});

/// Null if the name has no such word, or its plural. A word ends at anything but a letter, and
/// before a capital that follows a small letter: "bushing" and "spine" are no plants.
const char* foliage_type_in(std::string_view name) {
  std::string words = " ";
  for (unsigned char last = 0; const unsigned char letter : name) {
    if (std::isupper(letter) != 0 && std::islower(last) != 0) words += ' ';
    words += std::isalpha(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
    last = letter;
  }
  words += ' ';
  for (const auto& [word, type] : kFoliageWords) {
    for (const char* ending : {" ", "s ", "es "}) {
      if (words.find(std::string(" ").append(word).append(ending)) != std::string::npos)
        return type;
    }
  }
  return nullptr;
}

/// From a node's frame to the model's, without the shift.
glm::dmat3 model_axes(const Model& model, const ModelNode& start) {
  glm::dmat3 whole(1);
  for (const ModelNode* node = &start;; node = &model.nodes[*node->parent]) {
    const auto [x, y, z, w] = node->xyzw;
    glm::dmat3 axes = glm::mat3_cast(glm::normalize(glm::dquat(w, x, y, z)));
    for (int i = 0; i < 3; ++i) axes[i] *= node->scale[i];
    whole = axes * whole;
    if (!node->parent) return whole;
  }
}

/// It bends from the bottom of its meshes to their top, along the axis that is most nearly up. A
/// tall one is stiffer, so that a crown stays on its branches.
void fit_wind(Patch& fields, const Model& model, const std::vector<const ModelNode*>& users) {
  const glm::dmat3 axes = model_axes(model, *users.front());
  const auto rise = [&](int i) { return std::abs(axes[i].z) / glm::length(axes[i]); };
  const int axis = std::ranges::max({2, 1, 0}, {}, rise);
  float low = std::numeric_limits<float>::max();
  float high = -low;
  const MeshData* last = nullptr;
  for (const ModelNode* node : users) {
    if (std::exchange(last, node->geometry.mesh.get()) == node->geometry.mesh.get()) continue;
    for (std::size_t i = axis; i < last->vertices.size(); i += 3) {
      low = std::min(low, last->vertices[i]);
      high = std::max(high, last->vertices[i]);
    }
  }
  const auto set = [&](const char* path, double value) {
    const Field& field = material_fields().at(path);
    fields[path] = std::clamp(value, field.min, field.max);
  };
  fields["wind_axis"] = std::string(material_fields().at("wind_axis").choices[axis]);
  set("wind_root", low);
  set("wind_tip", high);
  set("wind_stiffness", std::max(1.0, 2.0 * (high - low) * glm::length(axes[axis])));
}

bool has_vertex_alpha(const ModelNode* node) {
  const Array<float>& colors = node->geometry.mesh->colors;
  for (std::size_t i = 3; i < colors.size(); i += 4) {
    if (colors[i] < 1) return true;
  }
  return false;
}

}  // namespace

void detect_foliage(Model& model, const std::filesystem::path& path) {
  const std::string folder = std::filesystem::absolute(path).parent_path().filename().string();
  const bool among_plants = foliage_type_in(folder) != nullptr;
  std::vector<std::vector<const ModelNode*>> users(model.materials.size());
  for (const ModelNode& node : model.nodes) {
    if (node.material && node.geometry.mesh) users[*node.material].push_back(&node);
  }
  for (std::size_t i = 0; i < users.size(); ++i) {
    auto& [name, fields] = model.materials[i];
    const char* type = foliage_type_in(name);
    const bool stated = fields.contains("foliage_type");
    if (users[i].empty() || !(stated || among_plants || type != nullptr)) continue;
    const std::string subject = "the material " + in_quotes(name);
    if (!stated && type != nullptr && std::string_view(type) != "none") {
      fields["foliage_type"] = type;
      model.report.guessed.push_back(subject + " is foliage, by its name");
    }
    if (fields.contains("foliage_type")) fit_wind(fields, model, users[i]);

    const Material material = resolve_material(checked(material_fields(), fields));
    if (material.alpha_mode == AlphaMode::blend && !has_alpha(material) &&
        std::ranges::none_of(users[i], has_vertex_alpha)) {
      fields["alpha_mode"] = "opaque";
      model.report.guessed.push_back(subject + " is opaque: it is foliage with no alpha");
    }
  }
}

}  // namespace oriel
