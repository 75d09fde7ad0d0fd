#pragma once

#include <map>
#include <string>

#include "protocol/json.hpp"
#include "protocol/scene_editor.hpp"
#include "protocol/text.hpp"

namespace oriel::scene_file {

// A scene file's meshes, textures and nodes. These throw `JsonError`, or `Error` from validation.

MeshPtr mesh_from_json(const Json& json);
TexturePtr texture_from_json(const Json& json);

/// With a "shape" it adds the node; without, it changes one that `scene` has.
Edit node_from_json(const std::string& name, const Json& json, const SceneEditor& scene,
                    const std::map<std::string, MeshPtr>& meshes);

/// What a scene file calls by the name that `json` holds; `noun` is "mesh" or "texture".
template <class T>
const T& find_named(const std::map<std::string, T>& items, const Json& json, const char* noun) {
  const auto found = items.find(json.string());
  if (found != items.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& item : items) names.push_back(item.first);
  json.fail(std::string("no ") + noun + " is called " + in_quotes(json.string()) +
                suggestion(json.string(), names),
            ErrorCode::unknown_name);
}

}  // namespace oriel::scene_file
