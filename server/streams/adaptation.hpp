#pragma once

#include <cstdint>
#include <optional>

#include "server/clock.hpp"
#include "server/streams/effort.hpp"
#include "server/streams/recent.hpp"

namespace oriel::server {

/// H.264's quantizer and JPEG's quality on one scale, on which they look about alike.
double quantizer_of(std::uint32_t jpeg_quality);
std::uint32_t jpeg_quality_of(double quantizer);

/// What an adaptive view has asked for, and what it has to work with.
struct Conditions {
  double pixels = 0;
  /// 0 for no limit.
  double max_fps = 0;
  /// The best that moving frames need to be.
  std::uint32_t jpeg_quality = 85;
  /// Its share of the link's capacity, in bits a second.
  double capacity = 0;
  /// The device is a CPU, or many streams share it.
  bool cpu = false;
  bool crowded = false;
  /// It has asked for H.264.
  bool video = false;
};

/// What a moving frame took.
struct FrameCost {
  Effort effort;
  std::uint64_t bytes = 0;
  /// None if its encoding has no quality to give up.
  std::optional<double> quantizer;
  /// It is larger than its neighbours, being a key frame among others.
  bool outsized = false;
  /// Of the device alone; and of the slower of drawing and encoding, with the wait for a turn.
  double device_seconds = 0;
  double stage_seconds = 0;
};

/// Chooses the rate, size and quality of a view's moving frames. Quality follows the link from
/// frame to frame. The size moves in steps, and rarely, since each change costs a key frame.
class Adaptation {
 public:
  /// Call before the others, and whenever conditions may have changed.
  void set(const Conditions& conditions);
  const Conditions& conditions() const { return conditions_; }

  /// Seconds between frames.
  double interval() const;
  Effort effort() const;
  double quantizer() const;
  /// Its frames are better sent as JPEGs, although it has asked for H.264.
  bool prefers_jpeg() const { return prefers_jpeg_; }
  /// The device's time for the full size with one sample, as far as that is known.
  double full_seconds() const;

  void on_frame(const FrameCost& cost, Clock::time_point now);

 private:
  double pixels_at(int level) const;
  /// The first level with at most so many pixels.
  int level_for(double pixels) const;
  double frame_bits() const;
  /// Whether a frame of that level would take no more than this share of the time that it may.
  bool is_quick(int level, double share) const;
  /// True if it has changed.
  bool choose_codec(Clock::time_point now);
  void choose_level(Clock::time_point now);
  void move_to(int level);

  Conditions conditions_;
  /// Each level has 63% of the pixels of the one before.
  int level_ = 0;
  bool smooth_ = false;
  double quantizer_ = 30;
  bool prefers_jpeg_ = false;
  /// Video frames in a row that would have had too many bits at the quality that was asked for.
  int busy_frames_ = 0;
  /// JPEGs did not fit the link, and are not tried again before then.
  Clock::time_point video_until_;

  // Since the level was chosen. `needs_` are the quantizers that would have met the budget.
  Recent<7> needs_;
  Recent<5> stage_seconds_;
  /// At any level.
  Recent<5> pixel_seconds_;

  /// Since when a larger size has seemed affordable, and for how long it must.
  std::optional<Clock::time_point> roomy_since_;
  double patience_ = 1;
  std::optional<Clock::time_point> grew_at_;
};

}  // namespace oriel::server
