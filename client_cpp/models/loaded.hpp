#pragma once

#include <map>
#include <string>
#include <vector>

#include "client_cpp/models/asset.hpp"
#include "client_cpp/session.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {

/// What a load put into a scene. It never changes.
struct LoadedModel {
  struct Part {
    /// In the scene.
    std::string name;
    std::uint64_t serial = 0;
    /// The colours that the file gives its instances.
    Array<float> colors;
    /// If all its instances belong to one copy of the model: which.
    std::optional<std::uint32_t> copy;
    /// The colours of a link's marks have a meaning, and take no tint.
    bool is_mark = false;

    /// Those times `tint`, which has a row for every copy, or one for all.
    Array<float> tinted(const Array<float>& tint) const;

    /// Null once it has been removed.
    const SceneNode* find(const Session::Editor& editor) const {
      const SceneNode* node = editor.find_node(name);
      return node != nullptr && node->serial == serial ? node : nullptr;
    }
  };

  /// By their names in the asset.
  std::map<std::string, Part, std::less<>> nodes;
  /// By their names in the file.
  std::map<std::string, Part, std::less<>> links;
  std::vector<std::string> link_names;
  std::vector<std::string> camera_names;
  std::vector<std::string> materials;
  std::vector<AssetJoint> joints;
  /// The node of each of `joints`.
  std::vector<Part> joint_nodes;
  std::map<std::string, std::size_t, std::less<>> joint_numbers;
  /// Those that mimic no other.
  std::vector<std::string> joint_names;
  std::vector<std::string> variants;
  ImportReport report;
};

/// What `items` has under `name`. Throws `unknown_name`, with the nearest name that it has.
template <class T>
const T& find_part(const std::map<std::string, T, std::less<>>& items, std::string_view name,
                   const char* noun) {
  if (const auto found = items.find(name); found != items.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& item : items) names.push_back(item.first);
  throw Error(
      ErrorCode::unknown_name, noun,
      std::string("the model has no ") + noun + " " + in_quotes(name) + suggestion(name, names));
}

}  // namespace oriel::inline client
