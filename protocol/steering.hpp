#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/camera.hpp"

namespace oriel {

// The messages of schemas/steering.fbs.

/// Of one producer.
inline constexpr std::size_t kMaxControls = 256;
inline constexpr std::size_t kMaxSeries = 256;
/// What a producer and the daemon each keep of one series: the newest.
inline constexpr std::size_t kMaxSamples = 32768;

/// `pause` is a toggle and `step` a button, which viewers show in a place of their own.
enum class ControlKind : std::uint8_t { button, toggle, slider, pause, step };

struct Control {
  std::string name;
  ControlKind kind = ControlKind::button;
  /// A button's presses so far, a toggle's 0 or 1, or a slider's position.
  double value = 0;
  /// Of a slider. With a `step` of 0 it takes any value.
  double min = 0;
  double max = 0;
  double step = 0;

  bool is_pressed() const { return kind == ControlKind::button || kind == ControlKind::step; }
  bool operator==(const Control&) const = default;
};

/// All of a producer's controls as they now are. The producer has the true values: a viewer sees
/// its own input once that has come back in a panel.
struct Panel {
  std::vector<Control> controls;
  /// The producer polls for picks or drags.
  bool steerable = false;

  bool operator==(const Panel&) const = default;
};

/// A logged number, with the number and the simulation time of the step that committed it.
struct Sample {
  std::uint64_t step = 0;
  double time = 0;
  double value = 0;
};

struct Series {
  std::string name;
  /// How many samples were logged under this name before these.
  std::uint64_t first = 0;
  std::vector<Sample> samples;
};

/// Sent ahead of the steps that committed them, and never merged as steps are.
struct Samples {
  std::vector<Series> series;
};

// ---- A viewer sends these three, and the daemon passes them on to producers.

/// Presses a button, or sets a toggle or a slider.
struct ControlInput {
  std::string producer;
  std::string name;
  double value = 0;
};

/// A click on a body. The daemon fills in `node` and `index`.
struct Pick {
  std::uint32_t id = 0;
  std::string node;
  std::uint32_t index = 0;
  /// On its surface, in the world.
  Point point{};
  Point normal{};
};

/// A body that a viewer holds; the id 0 lets go. The daemon fills in `node`, `index` and `point`.
struct Drag {
  std::uint32_t id = 0;
  std::string node;
  std::uint32_t index = 0;
  /// Where it is held: in the body's frame, in metres whatever its scale, and in the world when the
  /// pointer last moved.
  Point local{};
  Point point{};
  /// Where the pointer is, in the world.
  Point target{};
};

/// Whether a new step would be shown now. While so, it is repeated after each step.
struct Demand {
  bool wanted = false;
};

// ---- A viewer asks this, to frame, follow or hold a body.

/// Answered by `Location`. The id 0 stands for all that the world shows, without its ground.
struct Locate {
  std::uint32_t id = 0;
  std::uint32_t world = 0;
  /// Any point in the world.
  Point point{};
};

struct Location {
  /// These four are for an instance: `local` is the point in its frame, as a `Drag` takes it.
  std::string node;
  std::uint32_t index = 0;
  Point position{};
  Point local{};
  /// The corners of its bounds, with all that it carries.
  Point low{};
  Point high{};
};

// Each throws with the path of the field at fault. `decode` does this for the daemon.
void validate(const Control& control);
void validate(const Panel& panel);
void validate(const Samples& samples);
void validate(const Pick& pick);
void validate(const Drag& drag);

/// Throws unless a toggle or a slider can have this value.
void check_value(const Control& control, double value);

}  // namespace oriel
