#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "client_cpp/import/model.hpp"

namespace oriel {

enum class UpAxis : std::uint8_t { x, y, z };

/// Told, on the importing thread, what is being done ("images", "meshes") and how much of that is
/// finished, from 0 to 1. Whatever it throws ends the import.
using ImportProgress = std::function<void(std::string_view stage, double fraction)>;

struct ImportOptions {
  /// The folder of each name in a `package://` path.
  std::map<std::string, std::filesystem::path> packages;
  /// Metres in one of the file's units, and the file's up axis, in place of its format's rule.
  std::optional<double> unit;
  std::optional<UpAxis> up;
  /// One of `Model::variants`; empty for the default materials.
  std::string variant;
  /// May be empty.
  ImportProgress progress;
  /// Whether `read_asset` marks each link's frame and centre of mass, on the debug layer.
  bool frames = false;
};

/// Whether `import_model` takes files with this extension, in any letter case.
bool is_model_file(const std::filesystem::path& path);

/// Reads a model or a robot with the importer for its extension. Gives a whole model, or throws an
/// `Error` whose path is the file's.
Model import_model(const std::filesystem::path& path, const ImportOptions& options = {});

/// The rotation, as x, y, z, w, that turns `up` to +Z. For Y, (x, y, z) becomes (x, -z, y). It is
/// not of unit length, which keeps it exact.
constexpr std::array<double, 4> z_up_rotation(UpAxis up) {
  if (up == UpAxis::x) return {0, -1, 0, 1};
  return {up == UpAxis::y ? 1.0 : 0.0, 0, 0, 1};
}

}  // namespace oriel
