#pragma once

#include <memory>
#include <string_view>

#include "renderer/device.hpp"

namespace oriel::gl {

/// An OpenGL 4.5 core context without a display, current on the thread that made it, with glad
/// loaded.
class Context {
 public:
  /// `choice` is auto, gpu, cpu, an index or a UUID. Throws `Error` if no device fits.
  explicit Context(std::string_view choice);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  const DeviceInfo& device() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace oriel::gl
