#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/camera.hpp"
#include "protocol/channels.hpp"
#include "protocol/color_layout.hpp"
#include "protocol/layer_filter.hpp"
#include "protocol/limit_table.hpp"
#include "protocol/scene_version.hpp"
#include "protocol/status.hpp"
#include "renderer/device.hpp"
#include "renderer/pass_time.hpp"
#include "schemas/settings.hpp"

namespace oriel {

class Watchdog;

/// Pictures of one version. A camera's bytes do not depend on the other cameras, or on earlier
/// jobs, so a long list may be cut into several jobs.
struct RenderJob {
  /// Tells scenes apart: the device keeps a copy of the last version drawn of each.
  std::uint64_t scene = 0;
  VersionPtr version;
  /// Valid, and posed in the world: `parent` is not read.
  std::vector<Camera> cameras;
  Channels channels{Channel::color};
  Settings settings;
  LayerFilter layers;
  /// As in `Picture`.
  std::vector<std::string> hidden;
  std::vector<std::uint32_t> selected;
  /// 0 for a capture; else a number that is the same for all frames of one live view.
  std::uint64_t view = 0;
  /// The cameras' size over the size at which they will be shown, for what is measured in pixels.
  float pixel_scale = 1;
  ColorLayout layout = ColorLayout::packed;
  /// For a `packed` picture of one camera: draws only the strip that starts at this row, and the
  /// images hold only that. See `group_strips`.
  std::optional<int> only_strip;
  /// For motion blur: a version of an earlier time in the same episode, or null; and where the
  /// cameras were then, or nothing if they stand still.
  VersionPtr earlier;
  std::vector<Camera> earlier_cameras;
  /// If it is not null, a long trace through glass may take several calls of `submit`. The renderer
  /// knows the job again by this, and drops the work once nobody holds it.
  std::shared_ptr<const void> ticket;
};

struct RenderResult {
  /// One for each camera. The bytes lie in the device's read-back memory, which is used again
  /// once they are released. Any thread may do that.
  std::vector<Images> images;
  std::vector<PassTime> passes;
  /// A live view's picture lacks something that is still being prepared. It is worth drawing again
  /// after `on_prepared`.
  bool provisional = false;
  /// A live view's history has yet to converge, so its next frame will differ even if nothing else
  /// does.
  bool unsettled = false;
};

struct RendererOptions {
  /// auto, gpu, cpu, an index or a UUID.
  std::string device = "auto";
  /// A folder under which large meshes are kept with their levels of detail; or empty.
  std::filesystem::path cache;
  /// Compiled programs that are kept.
  std::size_t shader_variants = Limits::configured()[Limit::shader_variants];
  /// Whether screen passes and read-back use compute shaders; by default, on a GPU.
  std::optional<bool> compute_passes;
  /// Called, on another thread, when something that `prepare` waited for is done.
  std::function<void()> on_prepared;
  /// Is told why, whenever all that was on the device has been dropped.
  std::function<void(const std::string& cause)> on_restart;
  /// Watches the calls of the renderer and of its understudy; or null.
  Watchdog* watchdog = nullptr;
};

/// Scene and cameras in, images out. Everything happens on the thread that made it. After the
/// device has been reset or has run out of memory, it starts anew and draws again what was under
/// way. Failures that remain throw `Error` and leave it usable.
class Renderer {
 public:
  explicit Renderer(const RendererOptions& options = {});
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  const DeviceInfo& device() const;
  /// False if the device was lost, and a try to open it again fails.
  bool has_device();

  /// Starts the slow work that the job needs, such as simplifying a new mesh, on another thread.
  /// While other scenes are being drawn, that includes compiling shaders. True once `submit` would
  /// not have to wait for any.
  bool prepare(const RenderJob& job);

  /// Draws the job and starts its read-back, which overlaps whatever is submitted next. False
  /// if a job with a ticket must be submitted again, and this result has no images.
  bool submit(const RenderJob& job);

  /// Whether the oldest job that was submitted and not collected has its pixels.
  bool ready();

  /// The oldest such job's pixels; waits for them.
  RenderResult collect();

  /// Frees the device's copy of a scene.
  void forget(std::uint64_t scene);

  DeviceUsage usage() const;

  /// Of the job that was submitted last.
  GlassStatus glass_status() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace oriel
