#include "client_cpp/import/sidecars.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "client_cpp/import/files.hpp"
#include "protocol/field_table.hpp"
#include "protocol/json.hpp"
#include "protocol/light_checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/parsing.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

/// As Blender's glTF exporter turns the watts of its other lights into candela and lux.
constexpr double kLumensAWatt = 683;

/// One light or probe of a file, on its way to a patch.
class SidecarEntry {
 public:
  explicit SidecarEntry(const Json& json) : json_(json) {}

  const Json& required(const char* key) const {
    const Json* value = json_.find(key);
    if (value == nullptr) json_.fail(in_quotes(key) + " is missing");
    return *value;
  }

  static Value::Numbers numbers(const Json& list, std::size_t count, double factor = 1) {
    if (list.list().size() != count) list.fail(fmt::format("expected {} numbers", count));
    Value::Numbers values;
    for (const Json& item : list.list()) values.push_back(item.number() * factor);
    return values;
  }

  /// `source` is where a value out of range is reported.
  void set(const char* field, const Value& value, const Json& source) {
    try {
      patch_[field] = checked(light_fields().at(field), value);
    } catch (const Error& error) {
      source.fail(error.what(), error.code());
    }
  }

  void set_numbers(const char* field, const Json* list, std::size_t count, double factor = 1) {
    if (list != nullptr) set(field, numbers(*list, count, factor), *list);
  }

  ModelLight finish(const char* kind) {
    patch_["kind"] = kind;
    try {
      checked_light(patch_);
    } catch (const Error& error) {
      json_.fail(error.what(), error.code());
    }
    const Json* name = json_.find("name");
    return {name != nullptr ? name->string() : kind, std::nullopt, std::move(patch_)};
  }

 private:
  const Json& json_;
  Patch patch_;
};

struct SidecarUnits {
  double metres;
  /// The intensity that stands for a watt a steradian.
  double watt;
};

ModelLight read_area_light(const Json& json, const SidecarUnits& units) {
  SidecarEntry entry(json);
  if (const Json* type = json.find("type"); type != nullptr && type->string() != "area") {
    type->fail("is " + in_quotes(type->string()) + "; expected \"area\"");
  }
  const Json* shape = json.find("shape");
  const std::string outline = shape != nullptr ? shape->string() : "RECTANGLE";
  const bool round = outline == "DISK" || outline == "ELLIPSE";
  if (!round && outline != "SQUARE" && outline != "RECTANGLE") {
    shape->fail("is " + in_quotes(outline) + "; expected SQUARE, RECTANGLE, DISK or ELLIPSE");
  }
  entry.set_numbers("position", &entry.required("position"), 3, units.metres);
  entry.set_numbers("direction", &entry.required("direction"), 3);
  entry.set_numbers("color", json.find("color"), 3);
  entry.set_numbers("up", json.find("up"), 3);
  if (const Json* right = json.find("right"); right != nullptr && json.find("up") == nullptr) {
    const Value::Numbers a = SidecarEntry::numbers(*right, 3);
    const Value::Numbers b = SidecarEntry::numbers(entry.required("direction"), 3);
    const glm::dvec3 up = glm::cross(glm::dvec3(a[0], a[1], a[2]), glm::dvec3(b[0], b[1], b[2]));
    entry.set("up", {up.x, up.y, up.z}, *right);
  }
  Value::Numbers size = SidecarEntry::numbers(entry.required("size"), 2, units.metres);
  if (outline == "SQUARE" || outline == "DISK") size[1] = size[0];
  entry.set("size", size, entry.required("size"));
  // Blender's energy is the power of the whole light, and a surface of even radiance gives off pi
  // times its intensity.
  const Json& energy = entry.required("energy");
  entry.set("intensity", energy.number() / std::numbers::pi * units.watt, energy);
  entry.set("shadows", true, json);
  return entry.finish(round ? "disc" : "rectangle");
}

ModelLight read_probe(const Json& json, const SidecarUnits& units) {
  SidecarEntry entry(json);
  entry.set_numbers("position", &entry.required("position"), 3, units.metres);
  const Json* radius = json.find("radius");
  if (radius != nullptr && !(radius->number() > 0)) radius->fail("expected a radius above 0");
  entry.set("range", (radius ? radius->number() : 5) * units.metres, radius ? *radius : json);
  if (const Json* strength = json.find("strength")) {
    entry.set("strength", strength->number(), *strength);
  }
  const Json* capture = json.find("capture");
  if (const Json* side = capture != nullptr ? capture->find("resolution") : nullptr) {
    entry.set("resolution", side->number(), *side);
  }
  if (const Json* box = json.find("box_projection"); box != nullptr && box->boolean()) {
    entry.set("box_projection", true, *box);
    entry.set_numbers("box_min", &entry.required("box_min"), 3, units.metres);
    entry.set_numbers("box_max", &entry.required("box_max"), 3, units.metres);
  }
  return entry.finish("probe");
}

const Json::List& entries_of(const Json& root, const char* kind) {
  if (const Json* version = root.find("version"); version != nullptr && version->number() != 1) {
    version->fail(fmt::format("is version {}; only 1 is known", version->number()));
  }
  const Json* axes = root.find("coordinate_system");
  if (axes != nullptr && axes->string() != "z_up") {
    axes->fail("is " + in_quotes(axes->string()) + "; expected \"z_up\"");
  }
  const Json& list = SidecarEntry(root).required(kind);
  if (list.list().size() > kMaxLights) {
    list.fail(fmt::format("has more than {} of them", kMaxLights), ErrorCode::limit_exceeded);
  }
  return list.list();
}

/// How many it adds.
std::size_t add_sidecar(Model& model, const std::filesystem::path& path, const char* kind,
                        ModelLight (*read)(const Json&, const SidecarUnits&),
                        const SidecarUnits& units) {
  const std::string suffix = fmt::format(".rayrai_{}.json", kind);
  std::filesystem::path file = path.string() + suffix;
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) file = path.parent_path() / (path.stem() += suffix);
  if (!std::filesystem::exists(file, ignored)) return 0;

  const Bytes bytes = read_file(file);
  const std::string name = printable(file.filename().string(), 4096);
  const std::string_view text = without_bom(as_text(bytes));
  try {
    const Json root = parse_json(text);
    const Json::List& entries = entries_of(root, kind);
    for (const Json& entry : entries) model.lights.push_back(read(entry, units));
    model.report.found.push_back(fmt::format("{}: {} in {}", kind, entries.size(), name));
    if (std::ranges::any_of(entries, [](const Json& entry) { return entry.find("filter"); })) {
      model.report.guessed.push_back("the blur of probes, from roughness and not their \"filter\"");
    }
    return entries.size();
  } catch (const JsonError& error) {
    throw Error(error.code, name + ":" + position_of(text, error.offset), error.what());
  }
}

}  // namespace

void add_sidecars(Model& model, const std::filesystem::path& path, const ImportOptions& options) {
  const bool photometric = !model.lights.empty();
  const SidecarUnits units{options.unit.value_or(1), photometric ? kLumensAWatt : 1};
  const std::size_t lights = add_sidecar(model, path, "lights", read_area_light, units);
  const std::size_t probes = add_sidecar(model, path, "probes", read_probe, units);
  std::vector<std::string>& guessed = model.report.guessed;
  if (lights > 0) {
    guessed.emplace_back(photometric
                             ? "area lights in candela, at 683 lm/W, like the model's own lights"
                             : "area lights in Blender's watts, for an exposure of 1");
  }
  if (lights + probes > 0 && !options.up) {
    guessed.emplace_back(
        "the model's up axis, by its format; if it lies on its side among its lights, give z");
  }
}

}  // namespace oriel
