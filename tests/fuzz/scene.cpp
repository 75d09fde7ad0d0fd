// A JSON scene that is read must apply to an empty scene. It can name no other file.

#include <fmt/core.h>

#include "protocol/scene_file.hpp"
#include "tests/fuzz/target.hpp"

namespace oriel::fuzz {
namespace {

/// Random fields go after the empty comments.
constexpr std::string_view kScenePattern = R"(«|// A comment
»{
«|"time": 0.5,»
"textures": {
"t": {"width": 1, "height": 2, "pixels": [[255, 0, 0], [0, 0, 255, 128]]},
"r": {"width": 1, "height": 1, "radiance": [0.5, 1, 2e1]},
"l": «{"width": 4, "height": 2, "radiance": [[0,0,0],[1,0,0],[0,0,1],[1,0,1],[0,1,0],[1,1,0],[0,1,1],[1,1,1]]}|{"width": 1, "height": 1, "radiance": [0, 0, 0]}»
},
"meshes": {"m": {
«|"normals": [[0,0,1],[0,0,1],[0,0,1]],|"colors": [[1,0,0],[0,1,0],[0,0,1,1]],|"material_ids": [0,0,0],»
«|"uv": [[0,0],[1,0],[0,1]], "uv«1|2|3»": [[0,0],[1,0],[0,1]],|"tangents": [[1,0,0,1],[1,0,0,1],[1,0,0,1]],»
"vertices": [[0,0,0],[1,0,0],[0,1,0]], "faces": [[0,1,2]]}},
"settings": {/**/
«|"weather": {"preset": "rain"},|"weather.changes": "storm at 1 over 2, clear at 5",»
"tone": {"exposure": 2}},
"materials": {"a": {/**/
"base_color": [1, 0.5, 0]}, "b": {«|"base_color_texture": "t"|"metallic": null»}},
"nodes": {
"n": {«"shape": "box", "size": «1|[1,2,3]»|"shape": "sphere", "radius": 1|"shape": "ellipsoid", "radii": [1,2,3]|"shape": "«capsule|cylinder|cone»", "radius": 1, "length": 2|"shape": "plane", "size": [1,2]|"shape": "«none|grid»"|"shape": "labels", "texts": «"a\nb"|["\u00e9", "b"]»|"shape": "decal", "size": 1»,
«|"material": "a",»
«|"layer": "l", "label": 7,»
«|"«xyzw|wxyz»": [0,0,0,1],»
«|"scale": «2|[1,-1,1]»,»
«|"color": [[1,0,0],[0,1,0,0.5]],»
«|"world": «0|[0,1]»,»
«|"camera": {"eye": [1,2,3], "target": [0,0,0], "fov": 30},»
"style": {/**/
«|"remap": {"a": "a"},»
"opacity": 1},
"xyz": [[0,0,0],[1,2,3]]},
«|"v": {"shape": «"points", "xyz": [[0,0,0],[1,0,0]], "radius": «0.1|[0,2]»|"lines", "starts": [0,0,0], "ends": [[1,0,0],[0,0,0]], "width": «0.1|[1,2]»|"arrows", "origins": [[0,0,0],[1,1,1]], "vectors": [0,0,-1]»«|, "scalars": [1,2]»},»
«|"h": {"shape": "height_map", "heights": [[0,1],[2,3]], "size": «1|[1,2]»«|, "scalars": [1,2,3,4]»},»
"o": {"shape": "mesh",
«|"parent": "n",|"parent": "n", "part_of_parent": true,|"count": 3,»
"mesh": «"m"|{"vertices": [[0,0,0],[1,0,0],[0,1,0]], "faces": [0,1,2]}»}},
"lights": {"p": {/**/
«|"parent": "n",»
"intensity": 2}},
"steps": [
«|{"time": 1, "nodes": {"n": {"xyz": [1,1,1], "teleport": «true|[true,false]»}}},»
«|{"nodes": {"o": {"vertices": [[0,0,1],[1,0,1],[0,1,1]], "material": ""}}},»
«|{"remove": {«"lights": ["p"]|"nodes": ["«n|o»"]|"materials": ["b"]»}},»
{"cut": true}]
})";

/// A member that sets a field, with its comma.
std::string random_member(const RandomEdits& random, const FieldTable& table) {
  const Field& field = table.fields[random.below(static_cast<int>(table.fields.size()))];
  const Value value = random.value(field);
  std::string text = to_string(value);
  if (value.get<TexturePtr>())
    text = field.path.ends_with("lut") ? "l" : field.radiance ? "r" : "t";
  if (value.get<TexturePtr>() || value.get<std::string>()) text = '"' + text + '"';
  if (value.get<Value::Numbers>()) text = '[' + text + ']';
  return fmt::format("\n\"{}\": {},", field.path, text);
}

bool run_scene(std::string_view input) {
  std::vector<Step> steps;
  if (!accepts([&] { steps = parse_scene_file(input, "scene.json"); })) return false;
  Scene scene;
  const Writer writer = scene.join("main");
  for (const Step& step : steps) scene.apply(writer, step);
  check_sound(*scene.version());
  if (is_sampled(input)) {
    check_usable(scene.version());
    check_copies(scene.version());
  }
  return true;
}

std::string scene_seed(const RandomEdits& random) {
  std::string text = expand(random, kScenePattern);
  std::size_t at = 0;
  for (const FieldTable* table :
       {&settings_fields(), &material_fields(), &style_fields(), &light_fields()}) {
    at = text.find("/**/", at) + 4;
    const std::string more = std::string(text).insert(at, random_member(random, *table));
    // Some fields rule others out.
    if (accepts([&] { parse_scene_file(more, ""); })) text = more;
  }
  return text;
}

}  // namespace

Target scene_target() {
  std::vector<std::string> words = field_words();
  words.insert(words.end(), {"null", "true", "1e39", "1e15", "-0", "1e-46", "4294967295", "[]",
                             "{}", "\\ud800", "\\u0000", "/*", "*/", "\xEF\xBB\xBF"});
  return {"scene", "\n", scene_seed, run_scene, words};
}

}  // namespace oriel::fuzz
