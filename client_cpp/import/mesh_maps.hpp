#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "client_cpp/import/images.hpp"
#include "client_cpp/import/texture_search.hpp"

namespace oriel {

/// An image that is meant for a material's slot, and is not decoded yet.
struct PendingMap {
  enum class Origin : std::uint8_t {
    stated,
    /// A "bump map", which is as often a normal map as a height map.
    bump,
    /// Chosen by its name alone.
    sibling,
  };

  std::size_t material = 0;
  /// Such as "normal_texture".
  std::string slot;
  ImageSource image;
  /// The slot's other fields, such as "channel".
  Patch fields;
  Origin origin = Origin::stated;
  /// Of a normal map.
  double strength = 1;
};

/// `fields` say how the material's colour map lies, which its siblings share.
PendingMap pending_sibling(std::size_t material, const SiblingMap& sibling, Patch fields);

/// A material's `normal_scale` for the map in this file, whose name may say that green points down.
Value normal_scale(std::string_view file_name, double strength, ImportReport& report);

/// The image that a model calls `reference`. If there is none to read, the report says so.
std::optional<ImageSource> find_image(TextureSearch& search, std::string_view reference,
                                      ImportReport& report,
                                      const std::filesystem::path& beside = {});

/// Whether the file's extension is that of an image which can be read. If not, the report says so.
bool check_image_format(const std::filesystem::path& file, ImportReport& report);

void report_missing(ImportReport& report, std::string_view kind, std::string_view reference,
                    std::string_view sought);

/// Decodes the images, and puts into its slot each one whose pixels fit there.
void attach_maps(Model& model, std::span<const PendingMap> maps, const ImportProgress& progress);

/// A colour as a screen shows it, from 0 to 1, as a reflectance. Other numbers are clamped.
float srgb_to_linear(double value);

}  // namespace oriel
