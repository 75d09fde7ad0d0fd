#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "client_cpp/annotations.hpp"
#include "client_cpp/handles.hpp"
#include "client_cpp/pictures.hpp"
#include "client_cpp/povray/export.hpp"
#include "client_cpp/video.hpp"
#include "protocol/error.hpp"
#include "protocol/status.hpp"
#include "protocol/steering.hpp"

namespace oriel::inline client {

struct Asset;

struct NamedInstance {
  std::string node;
  std::uint32_t index = 0;

  bool operator==(const NamedInstance&) const = default;
};

/// This client's side of the connection.
struct Statistics {
  bool connected = false;
  std::uint64_t reconnects = 0;
  std::uint64_t steps_committed = 0;
  /// Merged into a later step because they could not be sent yet.
  std::uint64_t steps_merged = 0;
  /// Committed, and not yet confirmed by the daemon or, if they are recorded, not yet on disk.
  std::uint64_t steps_pending = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  /// That commits and captures have waited for room in the queue.
  double seconds_waited = 0;
};

/// The way into one scene, and no other: a token, and the address and browser's link that hold it.
struct Invitation {
  std::string token;
  std::string address;
  std::string url;
};

/// A connection to one scene of a daemon. Edits are checked at once and take effect at `commit`.
class Client {
 public:
  explicit Client(std::shared_ptr<Session> session) : session_(std::move(session)) {}
  Client(Client&&) noexcept = default;
  Client& operator=(Client&& other) noexcept;
  /// Closes, and writes to stderr what `close` would throw.
  ~Client();

  /// With no shape, the node only carries children and cameras.
  Node add(const std::string& name, const Shape& shape = {}, const NodeOptions& options = {}) const;
  MaterialHandle add_material(const std::string& name, const Patch& fields = {}) const;
  /// `kind` is "point", "spot", "directional", "rectangle", "disc", "probe" or "fog".
  LightHandle add_light(const std::string& name, const std::string& kind,
                        const Patch& fields = {}) const;
  /// The value for a material's texture field. There is a row of grey, RGB or RGBA for each pixel,
  /// from the top left: integers from 0 to 255, or floats from 0 to 1 that stand for them.
  TexturePtr add_texture(const ArrayView& pixels, ImageSize size) const;
  /// Changes the scene's settings.
  void set(const Patch& settings) const;
  /// Changes to a weather preset over `transition` seconds, from `start` or else the last commit's
  /// time. With neither, it is as if the weather had always been so.
  void set_weather(const std::string& preset, double transition = 0,
                   std::optional<double> start = {}) const;
  /// Adds a model, a robot, or a JSON scene as it is after its last step; or throws and adds
  /// nothing.
  ModelHandle load(const std::filesystem::path& path, const LoadOptions& options = {}) const;
  /// The second half of `load`, after `read_asset`. An empty name is chosen as `load` does.
  ModelHandle place(const Asset& asset, const std::string& name = {},
                    const NodeOptions& options = {}) const;
  /// Lights the scene with an equirectangular HDR, EXR or 8-bit image. Gives the value that it set
  /// for "environment.image".
  TexturePtr set_environment(const std::filesystem::path& path) const;
  /// Rows as for `add_texture`, but floats are linear radiance, and only integers are sRGB.
  TexturePtr set_environment(const ArrayView& pixels, ImageSize size) const;
  /// One that `add_environment` gave; or null, which brings the gradient back.
  TexturePtr set_environment(const TexturePtr& image) const;
  /// The same images without that setting, for a style's "environment".
  TexturePtr add_environment(const std::filesystem::path& path) const;
  TexturePtr add_environment(const ArrayView& pixels, ImageSize size) const;
  /// One of this client's nodes.
  Node node(const std::string& name) const;

  /// Ends the step and gives its number. It waits only if it is lossless or recorded, and the queue
  /// is full. If the daemon has refused an earlier step, it throws that error instead, and keeps
  /// the edits. If the recording has stopped, it commits and then throws.
  std::uint64_t commit(const CommitOptions& options = {}) const;
  /// Returns once the daemon has applied all that was committed, and a recording has it on disk.
  void flush() const;

  /// Each commits pending edits, and shows exactly that step. A `Framing` shows the whole scene.
  Frame capture(const Camera& camera, const CaptureOptions& options = {}) const;
  Frame capture(const Framing& framing = {}, const CaptureOptions& options = {}) const;
  std::vector<Frame> capture(std::span<const Camera> cameras,
                             const CaptureOptions& options = {}) const;
  Future capture_async(const Camera& camera, const CaptureOptions& options = {}) const;
  Future capture_async(const Framing& framing = {}, const CaptureOptions& options = {}) const;
  Future capture_async(std::span<const Camera> cameras, const CaptureOptions& options = {}) const;

  /// Commits pending edits, and writes what this client has added and set as a POV-Ray scene.
  Exported export_povray(const std::filesystem::path& path, const Camera& camera,
                         const ExportOptions& options = {}) const;
  Exported export_povray(const std::filesystem::path& path, const Framing& framing = {},
                         const ExportOptions& options = {}) const;

  View view(const Camera& camera, const ViewOptions& options = {}) const;
  View view(const Framing& framing = {}, const ViewOptions& options = {}) const;

  /// Starts a video file of this scene: see docs/video.md.
  Video video(const std::filesystem::path& path, const Camera& camera,
              const VideoOptions& options = {}) const;
  Video video(const std::filesystem::path& path, const Framing& framing = {},
              const VideoOptions& options = {}) const;

  // Steering: see docs/steering.md. None of these waits.
  Button add_button(const std::string& name) const;
  Toggle add_toggle(const std::string& name, bool value = false) const;
  Slider add_slider(const std::string& name, const SliderOptions& options = {}) const;
  /// False while a viewer has paused the run, but for once after each single step. The first call
  /// shows those two controls.
  bool should_step() const;
  bool paused() const;
  void set_paused(bool paused) const;
  /// The clicks on bodies since the last call, oldest first.
  std::vector<Pick> picks() const;
  /// The body that a viewer holds now.
  std::optional<Drag> drag() const;
  /// Adds a point to the plot of that name. It leaves with the next commit, and by default has its
  /// time. NaN and infinity leave a gap.
  void log(const std::string& name, double value, std::optional<double> time = {}) const;
  /// Whether a viewer is due a frame, or the scene is recorded. If not, setting poses may be
  /// skipped.
  bool wants_update() const;

  /// What each distinct id stands for now, whoever added it. Ids that nothing has are left out.
  std::map<std::uint32_t, NamedInstance> names(const ArrayView& ids) const;
  /// The daemon's diagnostics, with the time of each pass of its last picture.
  Status status() const;
  Statistics statistics() const;

  /// For another client of this scene: with this client's token, or with one that can only look.
  std::string address() const;
  std::string view_address() const;
  /// The same two, for a browser.
  std::string url() const;
  std::string view_url() const;
  /// For someone who is to look at this scene only or, with `edit`, to change and steer it too.
  Invitation invite(bool edit = false) const;
  /// The name of what the daemon renders on, and whether that is the CPU.
  std::string device() const;
  bool software() const;

  /// Waits while committed steps are still moving, then disconnects, and stops a private daemon.
  /// What was not sent is reported on stderr or, on a lossless connection, thrown. So is a refusal
  /// that no call has thrown yet. The scene stays in a daemon that is not private.
  void close() const;
  /// Removes the scene from the daemon, and closes. Refused while another producer is connected.
  void delete_scene() const;

 private:
  std::shared_ptr<Session> session_;
};

/// Throws if the daemon cannot be reached now. A connection that is lost later is made again.
Client connect(const ConnectOptions& options = {});
template <std::convertible_to<std::string> Text>
Client connect(const Text& address) {
  return connect(ConnectOptions{.address = address});
}

/// Starts a private daemon, which ends with the client or with this process.
Client local(const LocalOptions& options = {});

}  // namespace oriel::inline client
