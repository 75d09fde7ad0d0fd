#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client_cpp/array_view.hpp"
#include "client_cpp/import/import.hpp"
#include "protocol/layer_filter.hpp"
#include "protocol/picture.hpp"

namespace oriel::inline client {

/// As a producer's name: edit beside the producers, and claim, replace and restore nothing.
inline constexpr const char* kGuest = "";

/// Runs each slice of a wait, of 50 ms at most, on the waiting thread and with no lock held. It
/// must call `slice`, and may then throw to interrupt the wait.
using WaitHook = std::function<void(const std::function<void()>& slice)>;

struct ConnectOptions {
  /// Empty for `ORIEL_ADDRESS`, or else the user's running daemon.
  std::string address;
  /// Empty for the address's.
  std::string scene;
  /// The owner of what this client adds. The name is claimed at the first edit, so a client that
  /// only looks disturbs nobody.
  std::string producer = "main";
  /// Every step arrives: none is merged, and `commit` waits when the queue is full.
  bool lossless = false;
  /// Seconds that a call waits while no bytes move. A capture waits for as long as the connection
  /// stands, and this long for a lost one.
  double timeout = 20;
  WaitHook wait_hook;
  /// If this client makes the scene's first edit, the daemon deletes the scene once nobody has been
  /// connected to it for so many seconds.
  std::optional<double> temporary;
};

struct LocalOptions {
  /// auto, gpu, cpu, an index or a UUID.
  std::string device = "auto";
  /// The `oriel` command. Empty for `ORIEL_EXECUTABLE`, or else the one that was built or installed
  /// with this client, or else the one on `PATH`.
  std::filesystem::path executable;
  /// These are as for `connect`.
  bool lossless = false;
  double timeout = 20;
  WaitHook wait_hook;
};

/// Each array has a row for every instance, or one row for all.
struct NodeOptions {
  /// The name of one of this client's materials; a `MaterialHandle` converts to it.
  std::string material;
  /// Linear RGB or RGBA, which multiplies the material's. Alpha under 1 blends.
  ArrayView color;
  /// By default, the most rows that any of the arrays has, or else the parent's count if there is
  /// no `parent_instance`, or 1.
  std::optional<std::uint32_t> count;
  ArrayView xyz;
  ArrayView wxyz;
  ArrayView xyzw;
  /// One number, or x, y, z.
  ArrayView scale;
  /// The name of one of this client's nodes; a `Node` converts to it.
  std::string parent;
  /// The one instance of the parent that carries all of this node's. Without it, a parent of
  /// several carries them one by one.
  std::optional<std::uint32_t> parent_instance;
  /// By default the shape's: "debug" for annotations, and otherwise "default".
  std::optional<std::string> layer;
  /// The node's value in the label channel.
  std::uint32_t label = 0;
  /// By default, or with -1, an instance is in every world.
  ArrayView world;
  /// How it and its descendants are drawn.
  Patch style;
  /// As `Node::set_scalars` takes them.
  ArrayView scalars;
  /// Makes it one of the scene's cameras, under the node's name and posed in its frame.
  std::optional<Camera> camera;
};

using WarningSink = std::function<void(const std::string& warning)>;

/// Each array has a row for every copy, or one row for all.
struct LoadOptions {
  /// The folder of each name in a `package://` path.
  std::map<std::string, std::filesystem::path> packages;
  /// Copies, which are instances. By default, the most rows that any of the arrays has, or 1.
  std::optional<std::uint32_t> count;
  ArrayView world;
  /// By default the file's, without its extension, and numbered if that is taken.
  std::string name;
  /// These three are as in `ImportOptions`.
  std::optional<double> unit;
  std::optional<UpAxis> up;
  std::string variant;
  /// These are as in `NodeOptions`, and apply to all of its parts.
  ArrayView xyz;
  ArrayView wxyz;
  ArrayView xyzw;
  ArrayView scale;
  std::string parent;
  std::optional<std::uint32_t> parent_instance;
  std::string material;
  ArrayView color;
  std::string layer{kDefaultLayer};
  std::uint32_t label = 0;
  /// Both are called on the calling thread, and may throw to end the load. By default a terminal
  /// shows the progress of a long load, and warnings go to stderr.
  ImportProgress progress;
  WarningSink warn;
  Patch style;
  /// Marks each link's frame and centre of mass, on the debug layer.
  bool frames = false;
};

/// From "x", "y" or "z", in either case.
UpAxis parse_up_axis(std::string_view name);

/// What is left out stays as it was.
struct Poses {
  /// Kept as float64 unless given as float32.
  ArrayView xyz;
  ArrayView wxyz;
  ArrayView xyzw;
  /// Not 0 for the instances that jumped here.
  ArrayView teleport;
};

struct CommitOptions {
  /// Simulation time in seconds; by default, the last one.
  std::optional<double> time;
  /// Starts a new episode.
  bool cut = false;
};

struct CaptureOptions {
  Channels channels{Channel::color};
  /// Overrides the scene's.
  Patch settings;
  /// Only these layers. By default a view shows all but "collision", and a capture hides "debug"
  /// too.
  std::optional<std::vector<std::string>> layers;
  /// How pixels travel. A frame always holds them decoded.
  Encoding encoding = Encoding::raw;
  std::uint32_t jpeg_quality = 85;
};

/// As in `CaptureOptions`.
struct ExportOptions {
  Patch settings;
  std::optional<std::vector<std::string>> layers;
};

struct ViewOptions {
  CaptureOptions picture;
  /// Frames a second, at most; 0 for no limit.
  double max_fps = 0;
  /// While things move, frames are as large and as fine as the link and the device allow. Once they
  /// stop, a last frame has the full size and quality.
  bool adaptive = false;
};

}  // namespace oriel::inline client
