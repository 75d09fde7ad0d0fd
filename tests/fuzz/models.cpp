// The importers whose parsers are ours. The files that an input may name are small and sound, so
// what is fuzzed is not assimp or an image library.

#include <algorithm>
#include <cmath>

#include "client_cpp/import/import.hpp"
#include "protocol/png.hpp"
#include "tests/fuzz/target.hpp"

namespace oriel::fuzz {
namespace {

constexpr std::string_view kUrdfPattern = R"(«|<?xml version="1.0" encoding="«UTF-8|ISO-8859-1»"?>»
<robot name="r"«| xmlns:xacro="x"»>
«|<material name="red"><color rgba="1 0 0«| 0.5»"/></material>»
«|<material name="wood"><texture filename="«wood.png|package://kit/Wood.PNG|gone.jpg»"/></material>»
<link name="base">
«|<visual><geometry><box size="1 2 «3|0»"/></geometry><material name="«red|wood»"/></visual>»
«|<collision><geometry><«sphere|cylinder|capsule» radius="0.5" length="1"/></geometry></collision>»
</link>
<link name="arm">
«|<inertial><mass value="«2|0»"/>«|<origin xyz="0 0 0.5"/>»</inertial>»
<visual>
«|<origin xyz="0 0 1" «rpy="0 1.5 0"|quat_xyzw="0 0 0 1"»/>»
«|<material name="«red|wood|own»">«|<color rgba="0 2 0 1"/>»</material>»
<geometry>«<sphere radius="1"/>|<box size="1 1 1"/>|<mesh filename="«part.ply|package://kit/part.ply|model://kit/Part.PLY|file:///home/me/kit/part.ply|..\kit\p%61rt.ply»"«| scale="1 -1 2"»/>»</geometry>
</visual>
«|<collision><geometry>«<mesh filename="«part.ply|gone.stl|wood.png»"/>|<cone/>»</geometry></collision>»
</link>
<link name="hand"/>
<link name="tip &amp; &#233;"/><!-- a comment -->
<joint name="j" type="«revolute|continuous|prismatic|fixed|floating|planar»">
<parent link="base"/><child link="arm"/>
«|<axis xyz="0 0 -2"/>»
«|<limit lower="-1" upper="«1|inf»"/>»
«|<origin xyz="1e-3 +2 3."/>»
</joint>
<joint name="k" type="«revolute|prismatic»"><parent link="arm"/><child link="hand"/>
«|<mimic joint="j" multiplier="2" offset="0.1"/>»
</joint>
<joint name="l" type="continuous"><parent link="«arm|hand»"/><child link="tip &amp; &#233;"/>
«|<mimic joint="k"/>»
</joint>
</robot>)";

constexpr std::string_view kMaterialsPattern = R"(«|<?xml version="1.0"?>»
<node«| xmlns:xlink="x"»>
<materialRaytrace id="«a|b c|»">
«|<colorFilter r="0.9" g=" .5 " b="1e-1"«| filter="0.8"»/>»
«|<finish ambient="0.1" diffuse="0.6"«| brilliance="3"»«| phong="0.7"»«| specular="0.9" roughness="0.01"»«| metallic="«true|FALSE|1»" reflection="0.3"»/>»
«|<interior ior="«-1|1.5»"«| caustics="0.5"»«| fade_distance="2" fade_power="«2|1001»"»/>»
«|<pigment/>»
</materialRaytrace>
«|<x:materialRaytrace><x:finish difuse="1"/></x:materialRaytrace>»
«|<use xlink:href="«|shared.xml:|shared.xml|gone.xml:|input.xml:»#«a|glass»"/>»
</node>)";

constexpr std::string_view kSidecarPattern = R"({
«|"version": 1, "coordinate_system": "z_up",»
"lights": [{
«|"name": "lamp", "type": "area",»
«|"shape": "«SQUARE|RECTANGLE|DISK|ELLIPSE»",»
«|"color": [1, 0.5, 0],»
«|"up": [0, 1, 0],|"right": [1, 0, 0],»
"position": [0, 0, 2], "direction": [0, 0, -1], "size": [1, 2], "energy": 100}],
"probes": [{
«|"radius": 2, "strength": 0.5, "filter": {},»
«|"capture": {"resolution": 64},»
«|"box_projection": true, "box_min": [-1, -1, -1], "box_max": [1, 1, 1],»
"position": [0, 0, 1]}]
})";

constexpr std::string_view kObjPattern = R"(«|mtllib «part|gone».mtl»
v 0 0 «0|1e6»«| 1 0 0»
v 1 0 0«| 0 255 0»
v .5 1 \
0
v 0.5 0.2 0
vt 0«| 1»
vn 0 0 «1|nan»
«|usemtl «red|wood|gone|»»
f «1 2 3|1/1 2/1 3/1|1//1 2//1 3//1|-4/-1/-1 -3/1/1 -2/1/1»
«|g part»
«|usemtl wood»
«f 3 2 1|f 1/1 4/1 2/1 3/1|l 1 2»
)";

constexpr std::string_view kStlPattern = R"(«solid|SOLID part»
facet normal 0 0 «1|nan»
outer loop
vertex 0 0 «0|-0|1e3»
vertex +1 0 0
«vertex|VERTEX» 0 1 0
endloop
endfacet
«endsolid|end solid part»
)";

constexpr std::string_view kPart = R"(ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
property float u
property float v
element face 1
property list uchar int vertex_indices
end_header
0 0 0 0 0
1 0 0 1 0
0 1 0 0 1
3 0 1 2
)";

constexpr std::string_view kSharedMaterials =
    R"(<node><materialRaytrace id="glass"><interior ior="1.5"/></materialRaytrace></node>)";

/// Applies all of it, as a load does.
void check_model(const Model& model) {
  const auto name = [](std::optional<std::size_t> index) {
    return index ? std::to_string(*index) : "";
  };
  std::vector<Edit> edits;
  for (const ModelMaterial& material : model.materials) {
    edits.emplace_back(SetMaterial{name(edits.size()), material.patch, true});
  }
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    const ModelNode& node = model.nodes[i];
    expect((!node.parent || *node.parent < i) && node.material < model.materials.size());
    AddNode add{name(i), name(node.parent), name(node.material), node.geometry, node.layer};
    add.count = std::max(node.instance_count, 1U);
    add.instances = node.instances;
    if (node.instance_count == 0) {
      add.instances = {.xyz64 = Array(std::vector(node.position.begin(), node.position.end())),
                       .xyzw = Array(std::vector<float>(node.xyzw.begin(), node.xyzw.end())),
                       .scales = Array(std::vector<float>(node.scale.begin(), node.scale.end()))};
    }
    edits.emplace_back(std::move(add));
  }
  for (const ModelLight& light : model.lights) {
    edits.emplace_back(SetLight{name(edits.size()), light.patch, true, name(light.node)});
  }
  for (const ModelJoint& joint : model.joints) {
    expect(joint.node < model.nodes.size());
    expect(std::abs(std::hypot(joint.axis[0], joint.axis[1], joint.axis[2]) - 1) < 1e-6);
    expect(!joint.mimic || !model.joints.at(joint.mimic->joint).mimic);
  }
  Scene scene;
  check_sound(*scene.apply(scene.join("main"), {.edits = std::move(edits)}));
}

bool imports(const std::filesystem::path& path) {
  std::optional<Model> model;
  if (!accepts([&] { model = import_model(path, {.frames = true}); })) return false;
  check_model(*model);
  return true;
}

/// Beside the files that an input may name.
std::filesystem::path put_model(const std::string& name, std::string_view content) {
  [[maybe_unused]] static const std::array others{
      put_file("kit/package.xml", "<package><name>kit</name></package>"),
      put_file("kit/part.mtl", "newmtl red\nKd 1 0 0\nnewmtl wood\nmap_Kd wood.png\n"),
      put_file("kit/part.ply", kPart), put_file("kit/shared.xml", kSharedMaterials),
      put_file("kit/wood.png", png_file(std::vector(12, std::byte{200}), 2, 2))};
  return put_file("kit/" + name, content);
}

bool run_urdf(std::string_view input) { return imports(put_model("input.urdf", input)); }
bool run_materials(std::string_view input) { return imports(put_model("input.xml", input)); }
bool run_ply(std::string_view input) { return imports(put_model("input.ply", input)); }
bool run_obj(std::string_view input) { return imports(put_model("input.obj", input)); }
bool run_stl(std::string_view input) { return imports(put_model("input.stl", input)); }

bool run_sidecar(std::string_view input) {
  put_model("part.rayrai_lights.json", input);
  return imports(put_model("part.rayrai_probes.json", input).replace_filename("part.ply"));
}

template <class T>
void append_number(std::string& data, std::string_view format, T number) {
  std::string bytes(reinterpret_cast<const char*>(&number), sizeof number);
  if (format == "binary_big_endian") std::ranges::reverse(bytes);
  data += format == "ascii" ? std::to_string(number) + ' ' : bytes;
}

std::string ply_seed(const RandomEdits& random) {
  const std::string format = expand(random, "«ascii|binary_little_endian|binary_big_endian»");
  std::string header = "ply\nformat " + format + " 1.0\n" +
                       expand(random, "«|comment TextureFile «wood|gone».png\n»element vertex 4\n");
  std::array<std::string, 4> vertices;
  const auto columns = [&](std::string_view type, std::string_view names, auto unit) {
    for (const std::string_view name : pieces_of(names, " ")) {
      header.append("property ").append(type).append(name).append("\n");
      for (std::string& row : vertices)
        append_number(row, format, decltype(unit)(unit * random.below(3)));
    }
  };
  random.one_in(2) ? columns("float", " x y z", 1.0F) : columns("double", " x y z", 1e5);
  if (random.one_in(2)) columns("short", " nx ny nz", std::int16_t{1});
  if (random.one_in(2)) columns("float32", " s t", 0.5F);
  if (random.one_in(2)) columns("uchar", " red green blue alpha", std::uint8_t{100});
  std::string data;
  for (const std::string& row : vertices) data += row + (format == "ascii" ? "\n" : "");
  if (random.one_in(4)) return header + "end_header\n" + data;

  header += "element face 1\nproperty list uchar int vertex_indices\n";
  append_number(data, format, std::uint8_t{4});
  for (const int corner : {0, 1, 2, 3}) append_number(data, format, corner);
  if (random.one_in(2)) {
    header += "property list uint8 float texcoord\nproperty char texnumber\n";
    append_number(data, format, std::uint8_t{8});
    for (int i = 0; i < 8; ++i) append_number(data, format, 0.5F);
    append_number(data, format, std::int8_t{0});
  }
  return header + "element edge 0\nproperty uint a\nend_header\n" + data;
}

std::string stl_seed(const RandomEdits& random) {
  if (random.one_in(2)) return expand(random, kStlPattern);
  std::string data(80, '\0');
  append_number(data, "binary", std::uint32_t{1});
  for (int i = 0; i < 12; ++i) append_number(data, "binary", static_cast<float>(random.below(3)));
  return data.append(2, '\0');
}

template <const std::string_view& Pattern>
std::string seed_of(const RandomEdits& random) {
  return expand(random, Pattern);
}

std::vector<std::string> with_numbers(std::vector<std::string> words) {
  words.insert(words.end(), {"nan", "inf", "-0", "1e14", "9e14", "1e39", "1e-46", "1e-320",
                             "4294967296", "\xEF\xBB\xBF", "\r\n"});
  return words;
}

std::vector<std::string> xml_words() {
  return with_numbers({"<![CDATA[", "]]>", "<!--", "-->", "<!DOCTYPE a>", "&#0;", "&#x110000;",
                       "\xFF\xFE", "${", "xacro:", "../", "%00", "/", "package://", "spherical"});
}

}  // namespace

Target urdf_target() { return {"urdf", "\n", seed_of<kUrdfPattern>, run_urdf, xml_words()}; }

Target materials_target() {
  return {"materials", "\n", seed_of<kMaterialsPattern>, run_materials, xml_words()};
}

Target sidecar_target() {
  return {"sidecar", "\n", seed_of<kSidecarPattern>, run_sidecar, with_numbers({"null", "[]"})};
}

Target obj_target() {
  return {"obj", "\n", seed_of<kObjPattern>, run_obj, with_numbers({"#", "/", "\f", "\\\\"})};
}

Target stl_target() { return {"stl", "\n", stl_seed, run_stl, with_numbers({"color "})}; }

Target ply_target() {
  return {"ply", "\n", ply_seed, run_ply,
          with_numbers({"list ", "ushort", "int8", "float64", "tristrips", "vertex", "face"})};
}

}  // namespace oriel::fuzz
