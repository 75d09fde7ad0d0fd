#include "client_cpp/povray/script.hpp"

#include <algorithm>
#include <cctype>

#include "client_cpp/image_files/image_files.hpp"
#include "client_cpp/image_files/staged_files.hpp"
#include "protocol/error.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"

namespace oriel::povray {
namespace {

/// POV-Ray's strings hold ASCII alone, and this way need no escapes.
std::string plain_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return c > 127 || (std::isalnum(c) == 0 && c != '-'); }, '_');
  return name;
}

std::string image_file(const TextureData& texture) {
  if (texture.radiance.empty()) {
    return encode_image(
        {Channel::color, texture.width, texture.height, std::as_bytes(texture.rgba.span())},
        ImageFormat::png);
  }
  return encode_image(
      {Channel::linear, texture.width, texture.height, std::as_bytes(texture.radiance.span())},
      ImageFormat::exr);
}

}  // namespace

std::string vector(const glm::dvec3& v, int digits) {
  return fmt::format("<{1:.{0}g}, {2:.{0}g}, {3:.{0}g}>", digits, v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

std::string matrix(const Transform& transform) {
  std::array<double, 12> numbers{};
  for (int i = 0; i < 12; ++i) {
    numbers[i] = (i < 9 ? transform.linear[i / 3] : transform.position)[i % 3] + 0.0;
  }
  return fmt::format("matrix <{:.9g}>", fmt::join(numbers, ", "));
}

Script::Script(std::filesystem::path path, const glm::dvec3& origin, double scale)
    : path_(std::move(path)),
      folder_(plain_name(path_.stem().string()) + "_images"),
      origin_(origin),
      scale_(scale) {}

void Script::comment(std::string_view text) { line("// {}", printable(text, kMaxNameBytes)); }

std::string Script::identifier(std::string_view kind) {
  return fmt::format("{}{}", kind, ++last_numbers_[kind]);
}

std::string Script::image(const TexturePtr& texture) {
  const char* format = texture->radiance.empty() ? "png" : "exr";
  // By content, so that two exports may share a folder.
  const std::string file =
      fmt::format("{}/{}.{}", folder_, to_hex(texture->hash).substr(0, 16), format);
  images_.emplace(file, texture);
  return fmt::format("{} \"{}\"", format, file);
}

void Script::warn_of_others(std::string_view owner, const Patch& layer,
                            std::span<const std::string_view> converted) {
  std::set<std::string_view> others;
  for (const auto& entry : layer) {
    const auto field = std::string_view(entry.first).substr(0, entry.first.find('.'));
    if (std::ranges::find(converted, field) == converted.end()) others.insert(field);
  }
  if (!others.empty()) warn(fmt::format("{}: leaves out {}", owner, fmt::join(others, ", ")));
}

Exported Script::save() const {
  Exported exported{{path_}, {warnings_.begin(), warnings_.end()}};
  std::error_code cause;
  if (!images_.empty()) std::filesystem::create_directory(path_.parent_path() / folder_, cause);
  if (cause) throw Error(ErrorCode::io, "", "cannot make " + folder_ + ": " + cause.message());
  StagedFiles files;
  for (const auto& [name, texture] : images_) {
    files.add(exported.files.emplace_back(path_.parent_path() / name), image_file(*texture));
  }
  files.add(path_, {text_.data(), text_.size()});
  files.publish();
  return exported;
}

}  // namespace oriel::povray
