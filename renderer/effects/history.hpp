#pragma once

#include <array>
#include <chrono>
#include <memory>

#include "renderer/gl/texture.hpp"
#include "renderer/renderer.hpp"

namespace oriel {

/// Whether the same pixel of both is the same ray from the eye, into the same world.
inline bool same_optics(Camera a, const Camera& b) {
  a.world_from_camera = b.world_from_camera;
  a.near = b.near;
  a.far = b.far;
  return a == b;
}

/// What a live view keeps from one frame to the next.
struct ViewHistory {
  using Clock = std::chrono::steady_clock;

  /// Notes that a frame of the view is about to be drawn.
  void advance(const RenderJob& job) {
    const Clock::time_point now = Clock::now();
    // A view that had settled may not have been drawn for hours.
    elapsed = unsettled ? std::chrono::duration<double>(now - drawn).count() : 0;
    drawn = now;
    const bool same = version.lock() == job.version && camera == job.cameras.front() &&
                      settings == job.settings && layers == job.layers && hidden == job.hidden;
    still_time = same ? still_time + elapsed : 0;
    still_frames = same ? still_frames + 1 : 0;
    version = job.version;
    camera = job.cameras.front();
    settings = job.settings;
    layers = job.layers;
    hidden = job.hidden;
    unsettled = false;
  }

  Clock::time_point drawn;
  /// Real seconds since the last frame, and since the view last had something new to show.
  double elapsed = 0;
  double still_time = 0;
  int still_frames = 0;
  /// Set by an effect that needs another frame.
  bool unsettled = false;

  std::weak_ptr<const SceneVersion> version;
  Camera camera;
  Settings settings;
  LayerFilter layers;
  std::vector<std::string> hidden;

  /// Has no layers before the first metering.
  gl::Texture meter{"exposure", gl::Format::r32f};

  /// For temporal anti-aliasing: the last frame, and room for the next.
  struct Frame {
    gl::Texture color{"earlier frame", gl::Format::rgba16f};
    gl::Texture depth{"earlier depth", gl::Format::r32f};
    VersionPtr version;
    Camera camera;
  };
  std::array<Frame, 2> frames;
  /// In all, and since the past was last dropped.
  std::uint64_t frame_count = 0;
  std::uint64_t blended_count = 0;
};

}  // namespace oriel
