#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "protocol/error.hpp"
#include "protocol/picture.hpp"
#include "protocol/status.hpp"
#include "protocol/steering.hpp"
#include "protocol/step.hpp"
#include "protocol/stream_info.hpp"

namespace oriel {

// The messages of schemas/messages.fbs as plain structs. "codec.hpp" turns them into bytes.

inline constexpr std::uint32_t kProtocolVersion = 1;

using Nonce = std::array<std::uint8_t, 32>;
using Proof = std::array<std::uint8_t, 32>;

enum class Role : std::uint8_t { view, edit };

// ---- The handshake: Hello, Challenge, Login, Welcome. "handshake.hpp" makes and checks them.

struct Hello {
  std::uint32_t version = kProtocolVersion;
  Nonce nonce{};
  /// The scene that the client's token is limited to; empty if it reaches all.
  std::string scene;
};

struct Challenge {
  Nonce nonce{};
  Proof edit_proof{};
  Proof view_proof{};
};

struct Login {
  Proof proof{};
  std::string scene = "default";
  /// These three are the arguments of `Scene::join`. An empty producer is a guest.
  std::string producer;
  std::uint64_t process = 0;
  std::optional<std::uint32_t> id_base;
  /// Asks for a `SharedMemoryOffer`.
  bool shared_memory = false;
  /// A producer asks for `Pick`, `Drag` and `Demand`.
  bool steering = false;
  /// If this client makes the scene's first edit, the scene is deleted once nobody has been
  /// connected to it for so many seconds.
  std::optional<double> temporary;
  /// It is a replica, which sends `Poll` and names scenes by `Topic`.
  bool follow = false;
  /// Random, and the same whenever this client reconnects; 0 is unlike any other.
  std::uint64_t client = 0;
};

/// A small file of the daemon's that starts with a nonce. A client that can read it is on the same
/// machine, and answers with `AcceptSharedMemory`.
struct SharedMemoryOffer {
  /// Under /dev/shm/, or /proc/PID/fd/N. The same holds for segments.
  std::string path;
};

struct Welcome {
  Role role = Role::view;
  /// The daemon's release.
  std::string version;
  std::string device;
  bool software = false;
  /// A node's ids start at this plus the `first_id` of its `AddNode`.
  std::uint32_t id_base = 0;
  /// For links to share.
  std::string view_token;
  std::optional<SharedMemoryOffer> shared_memory;
  /// The daemon records: no step may be merged, and each should be kept until `Saved`.
  bool recording = false;
  /// By which other machines reach the daemon, with no token; empty if it listens on loopback.
  std::string public_address;
  /// For `Limits::from_values`.
  std::map<std::string, double> limits;
};

// ---- From the client. The daemon handles them in order.

/// The nonce that the offered file starts with. Raw images may come in segments from here on.
struct AcceptSharedMemory {
  Nonce nonce{};
};

/// The client no longer reads the images of that `Frames::lease`.
struct Release {
  std::uint64_t lease = 0;
};

/// Answered by `MissingResources`. The daemon keeps those that it has, and those that are then
/// uploaded, at least until it has applied this connection's next step.
struct QueryResources {
  std::vector<Hash> hashes;
};

/// `decode` validates the resource and works out its hash.
struct Upload {
  Resource resource;
};

// `Step` is a message too, answered by `StepAck`.

/// Answered by `Done`, once every step before it has been refused, or applied and, if the daemon
/// records, is on disk.
struct Flush {};

/// A barrier: it shows the scene as it is after the steps before it. Answered by `Frames`, which
/// the answers to later requests may overtake.
struct Capture {
  Picture picture;
  /// Diverged bodies are shown and named as in a view, and are no failure.
  bool lenient = false;
};

/// Opens the view of that number, which the client chooses, or replaces all its properties.
struct SetView {
  /// Not 0.
  std::uint32_t view = 0;
  Picture picture;
  /// Frames a second, at most; 0 for no limit.
  double max_fps = 0;
  /// Size and quality follow the link and the device while things move, and are refined after.
  bool adaptive = false;
  /// Any number, which frames repeat from the first that shows these properties.
  std::uint64_t input = 0;
};

struct CloseView {
  std::uint32_t view = 0;
};

/// The client has taken a view's frames up to this one, which lets the daemon send more.
struct FrameAck {
  std::uint32_t view = 0;
  std::uint64_t sequence = 0;
  /// From that frame's arrival to this message, which tells a slow client from a slow link.
  float held_ms = 0;
};

/// The daemon sends it to a client with an adaptive view, which sends it back at once.
struct Ping {};

/// Answered by `Names`.
struct QueryNames {
  std::vector<std::uint32_t> ids;
};

/// Answered by `Status`.
struct QueryStatus {};

/// This connection's pictures and queries are of that step of the scene's recording from the
/// answer on, which is `Done`. With no index, they are of the live scene again.
struct Seek {
  std::optional<std::uint64_t> index;
};

/// Removes all that the scene holds. To a replica, it says that the topic's scene is gone.
struct DeleteScene {};

// ---- Between a replica and its source.

/// The source sends what has changed since its last answer, and then `Done`.
struct Poll {
  /// Or else it waits, for a second at most, until something has changed.
  bool at_once = false;
};

/// Says which scene, and which of its producers, the messages after it are about.
struct Topic {
  std::string scene;
  std::string producer;
  /// Of that producer.
  bool connected = false;
};

/// Takes the topic's scene from its last state on this connection to the next, as in a recording.
struct Transition {
  Bytes bytes;
  /// How many steps that stands for.
  std::uint64_t steps = 0;
};

// ---- From the daemon.

/// The answer to a request that has no other.
struct Done {};

struct Failure {
  ErrorCode code = ErrorCode::internal;
  std::string path;
  std::string reason;
  /// The step that was refused, or the view that has failed; else 0.
  std::uint64_t step = 0;
  std::uint32_t view = 0;

  static Failure from(const Error& error) { return {error.code(), error.path(), error.reason()}; }
  Error error() const { return {code, path, reason}; }
};

struct StepAck {
  std::uint64_t step = 0;
};

/// This connection's steps up to that one are on disk. With a `failure`, no later one will be.
struct Saved {
  std::uint64_t step = 0;
  std::string failure;
};

struct MissingResources {
  std::vector<Hash> hashes;
};

/// Shared memory to map, announced before the first frame that points into it. With size 0, no
/// later frame will, and it may be unmapped once its leases are released.
struct Segment {
  /// Not 0.
  std::uint32_t segment = 0;
  std::string path;
  std::uint64_t size = 0;
};

struct Image {
  Channel channel = Channel::color;
  Encoding encoding = Encoding::raw;
  /// The pixels are here, or, if `segment` is not 0, in that range of it.
  Bytes bytes;
  std::uint32_t segment = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct CameraFrame {
  /// Posed in the world.
  Camera camera;
  std::vector<Image> images;
};

/// A capture's answer, or a view's next frame. `decode` checks that each raw image has the size
/// that its camera implies; whether it lies within its segment is for the client to check.
struct Frames {
  std::uint64_t step = 0;
  double time = 0;
  std::uint64_t episode = 0;
  /// The colour channel has four components.
  bool alpha = false;
  std::vector<CameraFrame> frames;
  /// Not 0 if images lie in segments, which stay untouched until the client sends `Release`.
  std::uint64_t lease = 0;
  /// For a view: its number, its count of frames from 1, and the steps that it has skipped so far.
  std::uint32_t view = 0;
  std::uint64_t sequence = 0;
  std::uint64_t dropped = 0;
  /// For a view or a lenient capture: bodies that are shown at their last good pose.
  std::vector<std::string> diverged;
  StreamInfo stream;
};

/// A node and an instance of it for each id; an empty name for an id that nothing has.
struct Names {
  std::vector<std::string> nodes;
  std::vector<std::uint32_t> indices;
};

using Body =
    std::variant<Hello, Challenge, Login, Welcome, AcceptSharedMemory, Release, QueryResources,
                 Upload, Step, Flush, Capture, SetView, CloseView, FrameAck, QueryNames,
                 QueryStatus, Done, Failure, StepAck, MissingResources, Segment, Frames, Names,
                 Status, Ping, Panel, Samples, ControlInput, Pick, Drag, Demand, Locate, Location,
                 DeleteScene, Poll, Topic, Transition, Seek, Saved>;

struct Message {
  /// Chosen by the client, and repeated in the answer. A request that is not 0 gets exactly one
  /// answer. With 0, `Done` and `StepAck` are left out; any other answer, such as `Failure`, is
  /// not.
  std::uint64_t request = 0;
  Body body;
};

}  // namespace oriel
