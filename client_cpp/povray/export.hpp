// Writes a scene for the POV-Ray ray tracer: see docs/povray.md.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "protocol/picture.hpp"

namespace oriel {

struct SceneVersion;

struct Exported {
  /// The scene first, and then its images.
  std::vector<std::filesystem::path> files;
  /// Every way in which POV-Ray's picture will lack something that Oriel's has.
  std::vector<std::string> warnings;
};

/// Throws what `export_povray` would, as far as is known before there is a scene.
void check_can_export(const std::filesystem::path& path);

/// Writes what the picture's one camera would show. No file appears before all are written whole.
Exported export_povray(const SceneVersion& version, const Picture& picture,
                       const std::filesystem::path& path);

}  // namespace oriel
