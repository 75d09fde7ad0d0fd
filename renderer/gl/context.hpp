#pragma once

#include <memory>
#include <string_view>

#include "renderer/device.hpp"

namespace oriel::gl {

/// What a context's objects share. The context is destroyed with the last copy, on any thread, so
/// pixels that are still mapped outlive the renderer that drew them.
struct SharedContext : std::enable_shared_from_this<SharedContext> {
  DeviceUsage usage;
  bool lost = false;
  /// Whether the driver is llvmpipe. Shaders know it as `ON_CPU`.
  bool on_cpu = false;
};

/// This thread's; null if it has none.
SharedContext* current_context();

/// Whether the device has been reset, after which this thread's context ignores all commands.
bool context_is_lost();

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
  const DeviceUsage& usage() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace oriel::gl
