#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace oriel {

/// A device that EGL can render on.
struct DeviceInfo {
  std::string name;    ///< GL_RENDERER
  std::string driver;  ///< GL_VERSION
  std::string uuid;    ///< as `nvidia-smi -L` writes it, or empty
  bool cpu = false;    ///< a software renderer
  int texture_units = 0;
  /// What the user must be told: that `auto` found no GPU, and why. Otherwise empty.
  std::string warning;
};

/// What a context holds.
struct DeviceUsage {
  /// In buffers and textures.
  std::uint64_t bytes = 0;
  /// Those, and programs, framebuffers, vertex arrays and queries.
  std::uint64_t objects = 0;
};

/// Every device that gives an OpenGL 4.5 context, in the order that `--device INDEX` counts.
std::vector<DeviceInfo> list_devices();

}  // namespace oriel
