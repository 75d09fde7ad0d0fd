#pragma once

#include <chrono>
#include <list>
#include <map>
#include <optional>
#include <span>

#include "protocol/status.hpp"
#include "renderer/geometry/views.hpp"
#include "renderer/gl/buffer.hpp"
#include "renderer/gl/device.hpp"
#include "renderer/glass/records.hpp"
#include "renderer/glass/rounds.hpp"
#include "renderer/strips.hpp"

namespace oriel {

/// Adds up paths through glass for each pixel: over the slices of a job, and over the frames of a
/// live view in which nothing changes.
class Tracer {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Tracer(gl::Device& device) : device_(device), rounds_(device) {}

  /// Starts a slice of the job, which must outlive it.
  void begin(const RenderJob& job, bool traced);
  bool active() const { return trace_ != nullptr; }

  /// Whether these strips are left to a later slice.
  bool postpones(std::span<const Strip> strips);

  /// Goes on with the whole pictures of these strips, whose views are bound. False if the slice's
  /// time ran out; otherwise their sums are bound.
  bool trace(std::span<const Strip> strips, const ViewList& views,
             const TraceRounds::Options& options, gl::PassTimer& timer);

  /// Of the last `trace`.
  const glsl::TraceReport& report() const { return report_; }
  int samples() const { return samples_; }

  /// Whether the job needs another slice.
  bool unfinished() const { return unfinished_; }
  /// Whether it is of a view whose next frame would have more paths.
  bool unsettled() const { return unsettled_; }

 private:
  /// Of pictures that are drawn together.
  struct Sums {
    gl::Texture radiance{"traced glass", gl::Format::rgba32f};
    gl::Texture squares{"traced glass's squares", gl::Format::r32f};
    /// The paths that every pixel has had, and that it is to have.
    int done = 0;
    int wanted = 0;
    /// Where the next few are being added.
    int camera = 0;
    int row = 0;
    bool converged = false;
    glsl::TraceReport report{};
  };

  /// Of a view, or of a capture.
  struct Trace {
    std::weak_ptr<const void> ticket;
    /// What a view showed last, without its version.
    RenderJob shown;
    VersionPtr::weak_type version;
    Clock::time_point used;
    /// By the first camera; and the one at which the last slice ended.
    std::map<std::size_t, Sums> sums;
    std::optional<std::size_t> resume_at;
  };

  Trace& trace_of(const RenderJob& job);
  Sums& sums_of(std::span<const Strip> strips);
  void add_paths(Sums& sums, const ViewList& views, const TraceRounds::Options& options,
                 gl::PassTimer& timer);
  void read_report(Sums& sums, int cameras);

  gl::Device& device_;
  TraceRounds rounds_;
  std::list<Trace> traces_;
  gl::Buffer report_buffer_{"trace report"};
  gl::Buffer staging_{"trace report", gl::Buffer::Memory::read_back};

  // Of the current slice.
  const RenderJob* job_ = nullptr;
  Trace* trace_ = nullptr;
  Clock::time_point began_;
  std::optional<Clock::time_point> deadline_;
  std::optional<std::size_t> awaited_camera_;
  bool unfinished_ = false;
  bool unsettled_ = false;
  glsl::TraceReport report_{};
  int samples_ = 0;
};

}  // namespace oriel
