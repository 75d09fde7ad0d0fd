#include "client_cpp/import/mesh_maps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "client_cpp/import/files.hpp"
#include "protocol/field_table.hpp"
#include "protocol/srgb.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

/// What a sample of an image's pixels is like.
struct Look {
  bool grey = false;
  bool normals = false;
  bool has_alpha = false;
};

Look look_of(const TextureData& image) {
  const std::size_t pixels = image.rgba.size() / 4;
  double blue = 0;
  double length_error = 0;
  double spread = 0;
  double count = 0;
  Look look;
  // An odd step does not keep to a few columns of an image whose width is a power of two.
  for (std::size_t pixel = 0; pixel < pixels; pixel += pixels / 16384 | 1U, ++count) {
    const std::uint8_t* rgba = &image.rgba[4 * pixel];
    blue += rgba[2];
    length_error +=
        std::abs(std::hypot(rgba[0] - 127.5, rgba[1] - 127.5, rgba[2] - 127.5) / 127.5 - 1);
    spread += *std::max_element(rgba, rgba + 3) - *std::min_element(rgba, rgba + 3);
    look.has_alpha |= rgba[3] != 255;
  }
  look.grey = spread / count < 8;
  // Unit vectors that point out of the surface.
  look.normals = !look.grey && blue / count > 180 && length_error / count < 0.25;
  return look;
}

std::string name_of(const ImageSource& image) {
  return image.name.empty() ? image.file.filename().string() : image.name;
}

/// A name alone is weak evidence: "wall_rough.png" may be the colour of a rough wall.
bool fits(const PendingMap& map, const Look& look) {
  if (map.origin == PendingMap::Origin::stated) return true;
  if (map.slot == "normal_texture") return look.normals;
  return look.grey || (map.slot != "roughness_texture" && map.slot != "metallic_texture") ||
         map.fields.at("channel") != Value("r");
}

/// A map says all that its number would: exporters leave anything there, even black.
void make_way(Patch& patch, std::string_view slot) {
  if (slot == "base_color_texture") {
    const Value::Numbers* color = patch["base_color"].get<Value::Numbers>();
    patch["base_color"] =
        Value(1, 1, 1, color != nullptr && color->size() == 4 ? color->back() : 1);
  }
  if (slot == "emissive_texture") patch["emissive"] = Value(1, 1, 1);
  if (slot == "roughness_texture") patch["roughness"] = 1;
  if (slot == "metallic_texture") patch["metallic"] = 1;
}

void attach(Model& model, const PendingMap& map, const TexturePtr& texture) {
  Patch& patch = model.materials[map.material].patch;
  const std::string name = name_of(map.image);
  const std::string line =
      fmt::format("{} of material {}: {}", map.slot, in_quotes(model.materials[map.material].name),
                  in_quotes(name));
  if (!texture) {
    model.report.warnings.push_back(line + ", guessed by its name, cannot be read and is not used");
    return;
  }
  const Look look = look_of(*texture);
  if (!fits(map, look)) {
    if (map.origin == PendingMap::Origin::bump) {
      model.report.warnings.push_back(
          fmt::format("bump map {} is not a normal map, and is not used", in_quotes(name)));
    }
    return;
  }
  if (map.slot == "opacity_texture") {
    // The colour map's alpha counts already.
    const auto color = patch.find("base_color_texture.image");
    if (color != patch.end() && color->second == Value(texture)) return;
    if (look.has_alpha) patch["opacity_texture.channel"] = "a";
  }
  make_way(patch, map.slot);
  patch[map.slot + ".image"] = texture;
  for (const auto& [field, value] : map.fields) patch.emplace(map.slot + '.' + field, value);
  if (map.origin == PendingMap::Origin::sibling) {
    model.report.guessed.push_back(line + ", by its name");
  } else {
    model.report.found.push_back(line);
  }
  if (map.slot == "normal_texture") {
    const double most = material_fields().at("normal_scale").max;
    patch["normal_scale"] = normal_scale(name, std::clamp(map.strength, -most, most), model.report);
  }
}

}  // namespace

PendingMap pending_sibling(std::size_t material, const SiblingMap& sibling, Patch fields) {
  if (!sibling.channel.empty()) fields["channel"] = std::string(sibling.channel);
  return {material,
          std::string(sibling.slot),
          {.file = sibling.path, .dispensable = true},
          std::move(fields),
          PendingMap::Origin::sibling};
}

Value normal_scale(std::string_view file_name, double strength, ImportReport& report) {
  if (!is_directx_normal_map(file_name)) return Value(strength, strength);
  report.guessed.push_back(in_quotes(file_name) + " is a DirectX normal map, by its name");
  return Value(strength, -strength);
}

void report_missing(ImportReport& report, std::string_view kind, std::string_view reference,
                    std::string_view sought) {
  const std::string what = fmt::format("{} \"{}\"", kind, printable(reference, 4096));
  if (std::ranges::find(report.missing, what) != report.missing.end()) return;
  report.missing.push_back(what);
  report.warnings.push_back(fmt::format("{} was not found; sought in {}", what, sought));
}

bool check_image_format(const std::filesystem::path& file, ImportReport& report) {
  const std::string extension = lower_extension(file);
  for (const std::string_view other : {".tif", ".tiff", ".dds", ".exr", ".hdr", ".ktx", ".ktx2"}) {
    if (extension != other) continue;
    report.warnings.push_back(fmt::format("texture {} is not used: convert it to PNG or JPEG",
                                          in_quotes(file.filename().string())));
    return false;
  }
  return true;
}

std::optional<ImageSource> find_image(TextureSearch& search, std::string_view reference,
                                      ImportReport& report, const std::filesystem::path& beside) {
  const FoundFile found = search.find(reference, beside);
  if (found.path.empty()) {
    report_missing(report, "texture", reference, found.sought);
    return {};
  }
  if (!check_image_format(found.path, report)) return {};
  if (found.guessed) {
    report.guessed.push_back(fmt::format("texture {} is {}", in_quotes(reference),
                                         printable(found.path.string(), 4096)));
  }
  return ImageSource{.file = found.path};
}

void attach_maps(Model& model, std::span<const PendingMap> maps, const ImportProgress& progress) {
  std::vector<ImageSource> sources;
  for (const PendingMap& map : maps) sources.push_back(map.image);
  const std::vector<TexturePtr> textures = decode_images(sources, progress);
  for (std::size_t i = 0; i < maps.size(); ++i) attach(model, maps[i], textures[i]);
}

float srgb_to_linear(double value) {
  return static_cast<float>(decode_srgb(value > 0 ? std::min(value, 1.0) : 0));
}

}  // namespace oriel
