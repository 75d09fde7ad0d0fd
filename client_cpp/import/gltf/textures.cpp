#include "client_cpp/import/gltf/textures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "client_cpp/import/gltf/properties.hpp"
#include "client_cpp/import/gltf/uris.hpp"
#include "protocol/text.hpp"

namespace oriel::gltf {
namespace {

TexturePtr roughness_from_glossiness(const TextureData& image, double factor) {
  std::vector<std::uint8_t> rgba(image.rgba.size(), 255);
  for (std::size_t i = 0; i < rgba.size(); i += 4) {
    const double glossiness = std::clamp(factor, 0.0, 1.0) * image.rgba[i + 3];
    rgba[i + 1] = static_cast<std::uint8_t>(std::lround(255 - glossiness));
  }
  return make_texture(
      {.width = image.width, .height = image.height, .rgba = Array<std::uint8_t>(std::move(rgba))});
}

}  // namespace

std::optional<std::size_t> Textures::image_of(std::size_t texture) {
  const tinygltf::Texture& source = document_.textures[texture];
  const std::string place = place_of("textures", texture);
  const Properties webp(source.extensions, "EXT_texture_webp", place);
  if (!webp && source.source < 0) {
    model_.report.warnings.push_back(place + " has no image of a supported kind, and is left out");
    return {};
  }
  const std::size_t image =
      webp ? webp.whole("source", document_.image_entries.size()) : source.source;
  if (!gathered_.contains(image)) gathered_[image] = gather(image);
  return gathered_[image];
}

std::optional<std::size_t> Textures::gather(std::size_t image) {
  const ImageEntry& entry = document_.image_entries[image];
  const std::string place = place_of("images", image);
  const Located located = entry.view ? Located{.bytes = views_[*entry.view]}
                                     : locate(entry.uri, place, search_, model_.report);
  if (!located.sought.empty()) {
    report_missing(model_.report, "texture", entry.uri, located.sought);
    return {};
  }
  sources_.push_back({located.file.empty() ? place : "", located.bytes, located.file});
  return sources_.size() - 1;
}

std::string Textures::file_name(std::size_t image) const {
  return sources_[image].file.filename().string();
}

std::vector<SiblingMap> Textures::siblings_of(std::size_t image) {
  if (sources_[image].file.empty()) return {};
  if (named_.empty()) {
    for (const ImageEntry& entry : document_.image_entries) {
      const std::string_view uri = entry.uri;
      if (uri.starts_with("data:")) continue;
      named_.insert(lower_case(uri_unescaped(uri.substr(uri.find_last_of("/\\") + 1))));
    }
  }
  std::vector<SiblingMap> siblings = search_.maps_like(sources_[image].file);
  std::erase_if(siblings, [&](const SiblingMap& sibling) {
    return named_.contains(lower_case(sibling.path.filename().string()));
  });
  return siblings;
}

void Textures::decode(const ImportProgress& progress) {
  const std::vector<TexturePtr> images = decode_images(sources_, progress);
  std::map<std::pair<std::size_t, double>, TexturePtr> inverted;
  for (const Use& use : uses_) {
    TexturePtr image = images[use.image];
    if (use.glossiness) {
      TexturePtr& roughness = inverted[{use.image, *use.glossiness}];
      if (!roughness) roughness = roughness_from_glossiness(*image, *use.glossiness);
      image = roughness;
    }
    ModelMaterial& material = model_.materials[use.material];
    material.patch[use.slot + ".image"] = image;
    const std::string name = file_name(use.image);
    model_.report.found.push_back(fmt::format(
        "material {}: {} is {} ({}x{})", in_quotes(material.name), use.slot,
        name.empty() ? sources_[use.image].name : printable(name), image->width, image->height));
  }
  if (!guesses_.empty()) attach_maps(model_, guesses_, progress);
}

}  // namespace oriel::gltf
