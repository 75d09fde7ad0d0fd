#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "server/streams/adaptation.hpp"
#include "server/streams/frame_pacer.hpp"
#include "server/streams/refinement.hpp"
#include "server/streams/viewer.hpp"
#include "server/video_encoder.hpp"

namespace oriel::server {

/// Views with equal requests get the same frames.
struct StreamRequest {
  std::uint64_t scene = 0;
  std::shared_ptr<const Picture> picture;
  double max_fps = 0;
  bool adaptive = false;

  bool operator==(const StreamRequest& other) const {
    return scene == other.scene && max_fps == other.max_fps && adaptive == other.adaptive &&
           *picture == *other.picture;
  }
};

/// The frames of one live picture, drawn and encoded once for all its viewers, who own it. One
/// frame is drawn while the last is encoded, and shows whatever is newest when the device gets to
/// it. For the network thread only.
///
/// stream.cpp says when frames start, stream_frames.cpp what becomes of them, and
/// stream_members.cpp who gets them.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  /// Puts a viewer into a stream for this request. One that is alone keeps its stream, and with it
  /// its encoder.
  static void seat(Viewer& viewer, StreamRequest request);
  static void unseat(Viewer& viewer);

  Stream(Daemon& daemon, StreamRequest request);
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  /// With the camera that framed the scene, once there is one.
  const StreamRequest& request() const { return request_; }
  const std::shared_ptr<const Picture>& picture() const { return request_.picture; }
  Clock::time_point started_at() const { return started_at_; }

  /// Starts a frame if there is something new to show and it may be shown. `cause` is the viewer
  /// whose link or timer has given the occasion, if one has.
  void update(const Viewer* cause = nullptr);
  /// When to call `update` again, if nothing else happens.
  std::optional<Clock::time_point> wake_at() const { return wake_at_; }
  /// When it would begin to draw a new step for that viewer; none while either is busy.
  std::optional<Clock::time_point> next_due(const Viewer& viewer) const;

 private:
  /// A frame that is being drawn, then waits for the encoder, then is encoded.
  struct Take {
    std::shared_ptr<Shot> shot;
    std::optional<Outcome> drawn;
    std::vector<Viewer::Ticket> tickets;
    std::uint64_t revision = 0;
    std::optional<Refinement> refinement;
    /// When its present stage began.
    Clock::time_point since;
    FrameCost cost;
  };

  void notice_change(Clock::time_point now);
  std::optional<Clock::time_point> advance(Clock::time_point now);
  std::optional<Clock::time_point> refine(Clock::time_point now);
  double interval() const;
  void adapt(Clock::time_point now);
  Subject subject() const;
  void retarget(Take& take);
  void start(Clock::time_point now);

  void on_drawn(Outcome outcome);
  bool is_wanted(const Take& take) const;
  void encode_next();
  void encode(Take& take);
  void finish(Outcome outcome);

  void add(Viewer& viewer);
  bool lacks(const Viewer& viewer) const { return viewer.revision != revision_; }
  /// Whether it may have another frame, with so many more in flight than it should.
  bool has_room(const Viewer& viewer, std::uint32_t slack) const;
  void drop_stragglers(Clock::time_point now);
  /// True if its viewers have gone to an identical stream.
  bool merge(Clock::time_point now);

  Daemon& daemon_;
  const std::uint64_t number_;
  StreamRequest request_;
  std::vector<Viewer*> viewers_;
  /// At most two, oldest first.
  std::deque<Take> takes_;
  bool encoding_ = false;
  /// Shared with the worker that is using it.
  const std::shared_ptr<VideoEncoder> video_ = std::make_shared<VideoEncoder>();

  /// Goes up whenever a frame would differ from the last, or be a refinement of it.
  std::uint64_t revision_ = 1;
  std::optional<Refinement> refinement_;
  std::optional<std::uint64_t> steps_;
  /// The request has changed since the last frame was aimed.
  bool has_input_ = true;
  bool failed_ = false;
  /// The last frame was provisional, when `RenderThread::prepared` was this.
  std::optional<std::uint64_t> provisional_;

  FramePacer pacer_;
  Adaptation adaptation_;
  /// Of the last frame.
  double bits_ = 0;
  /// Seconds between the last two changes.
  double change_gap_ = 0;
  Clock::time_point changed_at_;
  Clock::time_point input_at_;
  Clock::time_point started_at_;
  Clock::time_point finished_at_;
  Clock::time_point merge_at_;
  std::optional<Clock::time_point> wake_at_;
};

}  // namespace oriel::server
