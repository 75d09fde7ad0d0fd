#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client_cpp/options.hpp"

namespace oriel::cli {

/// The flags that `capture` and `render` share, as typed.
struct PictureFlags {
  std::string output;
  std::optional<std::string> size;
  std::optional<std::string> eye;
  std::optional<std::string> target;
  std::optional<double> fov;
  std::optional<std::string> camera;
  std::uint32_t world = 0;
  std::optional<std::string> preset;
  std::optional<std::string> environment;
  std::vector<std::string> assignments;
  std::vector<std::string> layers;
  std::vector<std::string> channels;
};

/// The flags that `load`, `render` and `info` share, as typed.
struct ImportFlags {
  std::vector<std::string> packages;
  std::optional<double> unit;
  std::optional<std::string> up;
  std::string variant;
  bool link_frames = false;
};

ImportOptions parse_import(const ImportFlags& flags);
/// Throws if any is given, since a recording has no use for them.
void check_suits_a_recording(const ImportFlags& flags);

struct PictureRequest {
  Framing framing;
  CaptureOptions options;
};

/// Finds every mistake that does not depend on the scene, so that none costs a render.
PictureRequest parse_picture(const PictureFlags& flags);

/// The same for an export, whose output is no image.
Picture parse_export(const PictureFlags& flags);

/// Of several PATH=VALUE for one setting, the last counts. An image's VALUE is its file.
Patch parse_settings(const std::vector<std::string>& assignments);

/// A private daemon that runs this very program.
LocalOptions own_daemon(const std::string& device);

}  // namespace oriel::cli
