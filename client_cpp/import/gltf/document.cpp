#include "client_cpp/import/gltf/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <nlohmann/json.hpp>

#include "client_cpp/import/files.hpp"
#include "client_cpp/import/gltf/json_checks.hpp"
#include "protocol/checks.hpp"
#include "protocol/text.hpp"

namespace oriel::gltf {
namespace {

using nlohmann::json;

constexpr auto kExtensions = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    // Metadata, which changes no picture.
    "KHR_xmp",
    "KHR_xmp_json_ld",
});

struct Chunks {
  Bytes text;
  Bytes binary;
};

Chunks split(const Bytes& file) {
  if (!as_text(file).starts_with("glTF")) return {file, {}};
  const auto word = [&](std::size_t at) {
    std::uint32_t value = 0;
    if (at + sizeof value > file.size()) damaged("", "is cut short within a GLB header");
    std::memcpy(&value, file.data() + at, sizeof value);
    return std::size_t{value};
  };
  if (word(4) != 2) {
    throw Error(ErrorCode::unsupported_version, "",
                fmt::format("is a GLB of version {}; only version 2 is read", word(4)));
  }
  const std::size_t end = word(8);
  if (end > file.size()) {
    damaged("", fmt::format("is cut short: it has {} of its {} bytes", file.size(), end));
  }
  constexpr std::size_t kJsonType = 0x4E4F534A, kBinaryType = 0x004E4942;
  if (word(16) != kJsonType) damaged("", "its first chunk is not JSON");
  Chunks chunks;
  for (std::size_t at = 12; at + 8 <= end; at += 8 + word(at)) {
    if (at + 8 + word(at) > end) damaged("", "a chunk reaches past the end of the file");
    if (at == 12) chunks.text = file.slice(at + 8, word(at));
    if (word(at + 4) == kBinaryType && chunks.binary.empty()) {
      chunks.binary = file.slice(at + 8, word(at));
    }
  }
  return chunks;
}

json parse_text(std::string_view text) {
  if (text.empty()) damaged("", "is empty");
  check_limit(text.size(), INT_MAX, "bytes of JSON", "");
  try {
    return json::parse(text);
  } catch (const json::exception& error) {
    std::string_view message = error.what();
    message.remove_prefix(message.find(' ') + 1);  // "[json.exception.parse_error.101] "
    damaged("", "is neither GLB nor JSON in UTF-8: " + printable(message, 200));
  }
}

void check_version(const json& root) {
  const json::json_pointer place("/asset/version");
  if (!root.contains(place) || !root.at(place).is_string()) {
    damaged("", "is no glTF file: it has no asset.version");
  }
  const auto& version = root.at(place).get_ref<const std::string&>();
  if (!version.starts_with("2.") && version != "2") {
    throw Error(ErrorCode::unsupported_version, "asset.version",
                fmt::format("is {}; only glTF 2 is read", in_quotes(version)));
  }
}

/// Removes a list from the root; an empty one if there is none.
json take(json& root, const char* key) {
  json list = std::move(root[key]);
  root.erase(key);
  return list.is_null() ? json::array() : list;
}

void check_extensions(json& root, ImportReport& report) {
  const auto supported = [](const std::string& name) {
    return std::ranges::find(kExtensions, name) != kExtensions.end();
  };
  std::string refused;
  for (const std::string name : take(root, "extensionsRequired")) {
    if (!supported(name)) refused += (refused.empty() ? "" : ", ") + printable(name);
  }
  if (!refused.empty()) {
    throw Error(ErrorCode::unsupported_version, "",
                "requires an extension that is not supported: " + refused);
  }
  for (const std::string name : take(root, "extensionsUsed")) {
    if (supported(name)) {
      report.found.push_back("extension " + name);
    } else {
      report.warnings.push_back(fmt::format(
          "the optional extension {} is not supported, and is left out", printable(name)));
    }
  }
}

std::string take_uri(json& entry) {
  return entry.contains("uri") ? std::move(entry["uri"].get_ref<std::string&>()) : "";
}

void take_sources(json& root, Document& document) {
  for (json& buffer : take(root, "buffers")) {
    document.buffer_entries.push_back({take_uri(buffer), buffer["byteLength"].get<std::size_t>()});
  }
  for (json& image : take(root, "images")) {
    ImageEntry& entry = document.image_entries.emplace_back(ImageEntry{take_uri(image), {}});
    if (image.contains("bufferView")) entry.view = image["bufferView"].get<std::size_t>();
  }
}

/// tinygltf insists on two things that glTF leaves optional: a skin's inverse bind matrices, and a
/// view for indices, which Draco's and sparse ones lack. So it is given stand-ins.
void load(json& root, Document& document) {
  for (json& skin : root["skins"]) skin.emplace("inverseBindMatrices", -1);
  const int stand_in = static_cast<int>(root["bufferViews"].size());
  root["bufferViews"].push_back({{"buffer", 0U}, {"byteLength", 1U}});
  for (json& accessor : root["accessors"]) accessor.emplace("bufferView", stand_in);

  const std::string text = root.dump();
  std::string errors;
  std::string warnings;
  const bool loaded = tinygltf::TinyGLTF().LoadASCIIFromString(
      &document, &errors, &warnings, text.data(), static_cast<unsigned>(text.size()), "");
  // For some faults it leaves a part out, and still succeeds.
  if (!loaded || !errors.empty()) damaged("", printable(errors.substr(0, errors.find('\n')), 200));

  document.bufferViews.pop_back();
  for (tinygltf::Accessor& accessor : document.accessors) {
    if (accessor.bufferView == stand_in) accessor.bufferView = -1;
  }
}

}  // namespace

Document parse_document(const Bytes& file, ImportReport& report) {
  const Chunks chunks = split(file);
  json root = parse_text(as_text(chunks.text));
  check_version(root);
  tidy_json(root);
  // An extension that is not supported may explain what would otherwise look like damage.
  check_extension_lists(root);
  check_extensions(root, report);
  check_json(root);

  Document document;
  document.chunk = chunks.binary;
  take_sources(root, document);
  if (const std::size_t count = take(root, "animations").size(); count > 0) {
    report.found.push_back(fmt::format("animations, which are not played: {}", count));
  }
  load(root, document);
  return document;
}

}  // namespace oriel::gltf
