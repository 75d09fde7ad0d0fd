#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "protocol/buffer.hpp"
#include "protocol/color_layout.hpp"
#include "protocol/messages.hpp"
#include "protocol/scene_version.hpp"
#include "server/parallel_copy.hpp"
#include "server/shared_memory.hpp"
#include "server/streams/effort.hpp"

namespace oriel {
struct RenderJob;
}

namespace oriel::server {

/// Has a function called on some other thread.
using Executor = std::function<void(std::function<void()>)>;

/// Of a picture's first camera.
ImageSize size_of(const Picture& picture);

/// The most bytes that a picture's raw images can take.
std::uint64_t raw_size(const Picture& picture);

/// Inside a catch block: the exception as an `Error`.
Error current_error();

/// What to draw.
struct Subject {
  std::uint64_t scene = 0;
  VersionPtr version;
  std::shared_ptr<const Picture> picture;
  /// The step's number as this client knows it, and how many steps the scene has taken in all.
  std::uint64_t step = 0;
  std::uint64_t steps_applied = 0;
  /// As in `RenderJob`.
  std::uint64_t view = 0;
  Effort effort;
  /// As in `RenderJob`.
  VersionPtr earlier;
  /// As in `Capture`.
  bool lenient = false;
};

/// What a view learns from the drawing of a frame.
struct Drawing {
  /// The device's share of it.
  double seconds = 0;
  /// As in `RenderResult`.
  bool provisional = false;
  bool unsettled = false;
  /// `RenderThread::prepared` from before it was drawn.
  std::uint64_t prepared = 0;
};

struct Outcome {
  Subject subject;
  /// With an error, there are no frames.
  std::optional<Error> error;
  Frames frames;
  /// Holds the images if they lie in shared memory.
  SegmentPool::Lease lease;
  /// For a view, whose images are raw whatever its encoding: how the colour is arranged, and the
  /// camera before it was scaled.
  ColorLayout layout = ColorLayout::packed;
  Camera camera;
  Drawing drawing;
};

/// How much of a long camera list is drawn before others get a turn; at least one camera, or
/// one strip of a camera that has more than `strips`.
struct SliceLimit {
  std::size_t cameras = 0;
  std::uint64_t pixels = 0;
  std::size_t strips = 0;
};

/// One capture, or one frame of a view, on its way from the network thread through the render
/// thread and, for a capture, the encoders.
class Shot : public std::enable_shared_from_this<Shot> {
 public:
  enum class Kind : std::uint8_t { capture, view };

  /// `segments` is null for a client without shared memory. `done` is called at most once, on any
  /// thread.
  Shot(Kind kind, Subject subject, std::shared_ptr<SegmentPool> segments,
       std::function<void(Outcome)> done);
  ~Shot();

  // ---- For any thread.

  Kind kind() const { return kind_; }
  Clock::time_point made_at() const { return made_at_; }
  /// Draws this instead, unless drawing has begun; then it gives false.
  bool retarget(Subject subject);
  /// Skips what work is left, and `done`.
  void cancel() { ended_ = true; }
  void fail(const Error& error);
  bool ended() const { return ended_; }
  /// As in `Subject`.
  std::uint64_t scene();

  // ---- For the render thread.

  /// The next cameras to draw: the same job until `advance`. Throws if the subject cannot be drawn.
  const RenderJob& slice(const SliceLimit& limit, bool on_cpu);
  /// If both are views whose frames differ only in the camera's pose and lens, and nothing speaks
  /// against drawing them as one job, this one's subject is fixed and it gives true.
  bool joins(const Shot& leader);
  /// Moves past that slice. False if it was the last.
  bool advance();
  /// Whether the pixels are to go through shared memory.
  bool wants_segment() const { return segments_ && subject_.picture->encoding == Encoding::raw; }
  /// Takes each slice's pixels, if it has any, in order.
  void deliver(std::vector<Images> images, const Drawing& drawing, ParallelCopier& copier,
               const Executor& encoders);

 private:
  void begin(bool on_cpu);
  /// True once the camera's last strip has come; `images` then are the whole picture's.
  bool add_strip(Images& images);
  std::size_t segment_size() const;
  void move_to_segment(std::span<CameraFrame> frames, ParallelCopier& copier);
  void compress_later(CameraFrame& frame, const Executor& encoders);
  void complete(std::size_t cameras);

  const Kind kind_;
  const Clock::time_point made_at_ = Clock::now();
  const std::shared_ptr<SegmentPool> segments_;
  const std::function<void(Outcome)> done_;
  std::atomic<bool> ended_ = false;

  /// Guards these two; the subject is constant once begun.
  std::mutex mutex_;
  bool begun_ = false;
  Subject subject_;

  /// Null until begun.
  std::unique_ptr<RenderJob> job_;
  /// Each camera's frame is filled in by one thread.
  Frames frames_;
  Camera full_camera_;
  /// One for each frame, if motion is blurred.
  std::vector<Camera> earlier_cameras_;
  Drawing drawing_;
  SegmentPool::Lease lease_;
  std::size_t segment_used_ = 0;
  /// Counts of cameras.
  std::size_t submitted_ = 0;
  std::size_t delivered_ = 0;
  std::atomic<std::size_t> incomplete_ = 0;
  /// Of a camera that is drawn a strip at a time: the first rows of the strips that are yet to be
  /// submitted, and the pixels so far with their sizes.
  std::deque<int> strips_;
  std::array<Buffer<std::byte>, kChannelCount> whole_;
  std::array<std::size_t, kChannelCount> filled_{};
};

}  // namespace oriel::server
