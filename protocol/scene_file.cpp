#include "protocol/scene_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <set>

#include "protocol/checks.hpp"
#include "protocol/field_table.hpp"
#include "protocol/limits.hpp"
#include "protocol/parsing.hpp"
#include "protocol/scene_file_nodes.hpp"

namespace oriel {
namespace {

/// The member of `item` that an error's path ends in, or else the item.
const Json& place_of(const Error& error, const Json& item) {
  if (item.get<Json::Object>() == nullptr) return item;
  const std::string field = error.path().substr(error.path().rfind('.') + 1);
  // A file says "color" for the array "colors", and may give "xyzw" as "wxyz".
  for (const std::string& key :
       {field, field.substr(0, field.size() - 1), field == "xyzw" ? std::string("wxyz") : field}) {
    if (const Json* member = item.find(key)) return *member;
  }
  return item;
}

/// Runs `work`, and gives an error of validation a place in the file.
template <class Work>
auto at(const Json& item, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    place_of(error, item).fail(error.what(), error.code());
  }
}

const Json::Object& members_of(const Json& object, std::string_view key) {
  static const Json::Object none;
  const Json* section = object.find(key);
  return section != nullptr ? section->object() : none;
}

/// Turns a file's objects into steps, and tries each edit on a scene of its own.
class SceneReader {
 public:
  SceneReader() { scene_.start_producer(kMainOwner, "file"); }

  std::vector<Step> read(const Json& root) {
    std::vector<std::string_view> keys{"time",      "cut",    "remove",   "textures", "meshes",
                                       "materials", "lights", "settings", "nodes",    "steps"};
    root.allow_only(keys);
    keys.pop_back();
    read_step(root);
    if (const Json* steps = root.find("steps")) {
      for (const Json& step : steps->list()) {
        step.allow_only(keys);
        read_step(step);
      }
    }
    return std::move(steps_);
  }

 private:
  void read_step(const Json& json) {
    Step& step = steps_.emplace_back();
    if (const Json* time = json.find("time")) step.time = time->number();
    if (const Json* cut = json.find("cut")) step.cut = cut->boolean();
    if (const Json* remove = json.find("remove")) read_removals(*remove);
    for (const auto& member : members_of(json, "textures")) {
      textures_[member.key] =
          at(member.value, [&] { return scene_file::texture_from_json(member.value); });
    }
    for (const auto& member : members_of(json, "meshes")) {
      meshes_[member.key] =
          at(member.value, [&] { return scene_file::mesh_from_json(member.value); });
    }
    if (const Json* settings = json.find("settings")) {
      add(*settings, SetSettings{patch_of(settings_fields(), *settings)});
    }
    for (const auto& [name, item] : members_of(json, "materials")) {
      add(item,
          SetMaterial{name, patch_of(material_fields(), item), materials_.insert(name).second});
    }
    for (const auto& member : members_of(json, "nodes")) {
      const Json& item = member.value;
      const Json* fields = item.find("style");
      const Patch style = fields != nullptr ? patch_of(style_fields(), *fields) : Patch();
      Edit edit =
          at(item, [&] { return scene_file::node_from_json(member.key, item, scene_, meshes_); });
      auto* added = std::get_if<AddNode>(&edit);
      Patch& own = added != nullptr ? added->style : std::get<UpdateNode>(edit).style;
      own.insert(style.begin(), style.end());
      add(item, std::move(edit));
    }
    for (const auto& [name, item] : members_of(json, "lights")) {
      const Json* parent = item.find("parent");
      add(item, SetLight{name, patch_of(light_fields(), item, parent), lights_.insert(name).second,
                         parent != nullptr ? parent->string() : ""});
    }
  }

  void read_removals(const Json& json) {
    json.allow_only({"nodes", "materials", "lights"});
    const auto names = [&](const char* key) -> std::span<const Json> {
      if (const Json* list = json.find(key)) return list->list();
      return {};
    };
    for (const Json& name : names("lights")) {
      add(name, RemoveLight{name.string()});
      lights_.erase(name.string());
    }
    for (const Json& name : names("nodes")) {
      for (const std::string& light : scene_.lights_under(name.string())) lights_.erase(light);
      add(name, RemoveNode{name.string()});
    }
    for (const Json& name : names("materials")) {
      add(name, RemoveMaterial{name.string()});
      materials_.erase(name.string());
    }
  }

  void add(const Json& place, Edit edit) {
    at(place, [&] { scene_.apply(kMainOwner, edit); });
    steps_.back().edits.push_back(std::move(edit));
  }

  Value value_of(const Field& field, const Json& json) const {
    if (const auto* flag = json.get<bool>()) return *flag;
    if (const auto* number = json.get<double>()) return *number;
    if (const auto* text = json.get<std::string>()) {
      return field.type == FieldType::texture
                 ? Value(scene_file::find_named(textures_, json, "texture"))
                 : *text;
    }
    if (json.get<std::monostate>() != nullptr) return {};
    Value::Numbers numbers;
    for (const Json& item : json.list()) numbers.push_back(item.number());
    return numbers;
  }

  /// A group's fields may be nested in an object, or have dotted keys. `other` is no field.
  Patch patch_of(const FieldTable& table, const Json& json, const Json* other = nullptr) const {
    Patch patch;
    const auto set = [&](const std::string& path, const Json& value) {
      at(value, [&] {
        const Field& field = table.at(path);
        if (!patch.emplace(field.key(path), checked(field, value_of(field, value))).second) {
          value.fail(in_quotes(path) + " is given twice");
        }
      });
    };
    for (const auto& [key, value] : json.object()) {
      if (&value == other) continue;
      const auto* group = value.get<Json::Object>();
      const std::string prefix = key + ".";
      const auto inside = [&](const Field& field) { return field.path.starts_with(prefix); };
      const bool is_group = std::any_of(table.fields.begin(), table.fields.end(), inside);
      if (group == nullptr || (group->empty() && !is_group)) {
        set(key, value);
        continue;
      }
      for (const auto& member : *group) set(prefix + member.key, member.value);
    }
    return patch;
  }

  SceneEditor scene_{0, BadPoses::refuse};
  std::map<std::string, MeshPtr> meshes_;
  std::map<std::string, TexturePtr> textures_;
  std::set<std::string> materials_;
  std::set<std::string> lights_;
  std::vector<Step> steps_;
};

}  // namespace

void read_json_text(std::string_view text, std::string_view file,
                    const std::function<void(const Json&)>& read) {
  const std::string name = printable(file, kMaxNameBytes);
  check_limit(text.size(), kMaxSceneFileBytes, "bytes", name.c_str());
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw Error(ErrorCode::malformed, name, "is UTF-16; save it as UTF-8");
  }
  text = without_bom(text);
  try {
    read(parse_json(text));
  } catch (const JsonError& error) {
    throw Error(error.code, name + ":" + position_of(text, error.offset), error.what());
  }
}

std::vector<Step> parse_scene_file(std::string_view text, std::string_view file) {
  std::vector<Step> steps;
  read_json_text(text, file, [&](const Json& root) { steps = SceneReader().read(root); });
  return steps;
}

std::vector<Step> read_scene_file(const std::filesystem::path& path) {
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  // In blocks, since a pipe has no size to ask for.
  std::string text;
  std::array<char, 65536> block{};
  while (file && text.size() <= kMaxSceneFileBytes) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), file.get());
    if (size == 0) break;
    text.append(block.data(), size);
  }
  if (!file || std::ferror(file.get()) != 0) {
    const std::string reason = std::strerror(errno);
    throw Error(ErrorCode::io, printable(path.string(), kMaxNameBytes), reason);
  }
  return parse_scene_file(text, path.string());
}

}  // namespace oriel
