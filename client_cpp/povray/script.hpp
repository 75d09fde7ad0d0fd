#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <glm/glm.hpp>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "client_cpp/povray/export.hpp"
#include "protocol/transforms.hpp"

namespace oriel::povray {

/// "<x, y, z>"
std::string vector(const glm::dvec3& v, int digits = 7);
/// "matrix <...>", from an object's frame.
std::string matrix(const Transform& transform);

/// A scene's text, and the images that it names. Users' text enters it only through `comment`.
class Script {
 public:
  /// A point of the world is written as `scale * (point - origin)`.
  Script(std::filesystem::path path, const glm::dvec3& origin, double scale);

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(fmt::appender(text_), format, std::forward<Arguments>(arguments)...);
    text_.push_back('\n');
  }
  void comment(std::string_view text);

  /// An identifier that is not yet in use, such as "Mesh3".
  std::string identifier(std::string_view kind);
  /// What an `image_map` needs to find it: its format and its file.
  std::string image(const TexturePtr& texture);

  double scale() const { return scale_; }
  glm::dvec3 point(const glm::dvec3& world) const { return scale_ * (world - origin_); }
  Transform placed(const Transform& world) const {
    return {scale_ * world.linear, point(world.position)};
  }

  void warn(std::string warning) { warnings_.insert(std::move(warning)); }
  /// Warns of the fields in `layer` whose paths, up to a dot, are not among those `converted`.
  void warn_of_others(std::string_view owner, const Patch& layer,
                      std::span<const std::string_view> converted);

  Exported save() const;

 private:
  std::filesystem::path path_;
  /// Of the images, beside the scene.
  std::string folder_;
  glm::dvec3 origin_;
  double scale_;
  fmt::memory_buffer text_;
  std::map<std::string_view, std::size_t> last_numbers_;
  std::map<std::string, TexturePtr> images_;
  std::set<std::string> warnings_;
};

}  // namespace oriel::povray
