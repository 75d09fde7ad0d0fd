#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace oriel {

struct PassStatus {
  std::string name;
  double milliseconds = 0;
};

/// What `geometry_refraction` did for one picture; all zeros if it traced nothing.
struct GlassStatus {
  bool active = false;
  /// What finds where rays meet surfaces: "opengl".
  std::string backend;
  /// In the worlds that were seen: all meshes' triangles, solids of glass, and nodes of the trees.
  std::uint64_t triangles = 0;
  std::uint64_t volumes = 0;
  std::uint64_t tree_nodes = 0;
  /// How often one of the scene's worlds has needed new trees, and how often refitting would do.
  std::uint64_t rebuilds = 0;
  std::uint64_t refits = 0;
  /// The paths that each pixel has been offered so far.
  std::uint64_t samples = 0;
  /// Those that see glass, and those of them that have stopped early.
  std::uint64_t pixels = 0;
  std::uint64_t converged_pixels = 0;
  /// The paths that met glass: in one of those pixels, and in all.
  std::uint64_t fewest_samples = 0;
  std::uint64_t most_samples = 0;
  std::uint64_t paths = 0;
};

struct ProducerStatus {
  std::string name;
  std::uint64_t step = 0;
  bool connected = false;
};

struct SceneStatus {
  std::string name;
  std::uint64_t step = 0;
  double time = 0;
  std::uint64_t episode = 0;
  std::uint64_t nodes = 0;
  std::uint64_t instances = 0;
  std::uint64_t resource_bytes = 0;
  std::uint32_t views = 0;
  std::vector<ProducerStatus> producers;
  /// What counts against its quota.
  std::uint64_t memory_bytes = 0;
  /// See `Login::temporary`.
  std::optional<double> temporary;
};

/// A daemon's diagnostics. Counts run from its start.
struct Status {
  std::string version;
  std::string device;
  /// It renders on the CPU.
  bool software = false;
  double uptime_seconds = 0;
  std::uint32_t connections = 0;
  std::uint32_t views = 0;
  std::uint64_t steps_applied = 0;
  /// Steps that clients merged into later ones, and steps that were refused.
  std::uint64_t steps_merged = 0;
  std::uint64_t steps_refused = 0;
  std::uint64_t captures = 0;
  std::uint64_t frames_sent = 0;
  /// Steps that a view did not show, over all views.
  std::uint64_t frames_dropped = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;
  /// Pixels that went through shared memory.
  std::uint64_t bytes_shared = 0;
  /// The process's resident memory, and the renderer's buffers and textures.
  std::uint64_t memory_bytes = 0;
  std::uint64_t device_memory_bytes = 0;
  /// Of the last picture.
  std::vector<PassStatus> passes;
  std::vector<SceneStatus> scenes;
  /// Of `frames_sent`, those that were drawn and encoded for another view.
  std::uint64_t frames_shared = 0;
  /// Of a replica: the HOST:PORT that it follows, and whether it is in step with it.
  std::string source;
  bool caught_up = false;
  /// Those that follow this daemon.
  std::uint32_t replicas = 0;
  /// Of the last picture.
  GlassStatus glass;
  /// Those of docs/limits.md, by name: counts, bytes and seconds.
  std::map<std::string, double> limits;
};

}  // namespace oriel
