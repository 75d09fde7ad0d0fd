#include "server/views.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "server/captures.hpp"

namespace oriel::server {

Views::Views(Daemon& daemon, Link& link, Outlet& outlet, Clock::duration round_trip, Newest newest)
    : daemon_(daemon),
      link_(link),
      outlet_(outlet),
      round_trip_(round_trip),
      newest_(std::move(newest)) {}

Views::~Views() {
  for (const auto& [number, view] : views_) {
    if (view.shot) view.shot->cancel();
  }
}

void Views::set(SetView request) {
  if (request.view == 0) throw Error(ErrorCode::invalid_argument, "view", "must not be 0");
  if (request.picture.cameras.size() > 1) {
    throw Error(ErrorCode::invalid_argument, "cameras", "a view has one camera");
  }
  if (!std::isfinite(request.max_fps) || request.max_fps < 0) {
    throw Error(ErrorCode::out_of_range, "max_fps", "must be positive, or 0 for no limit");
  }
  if (views_.size() >= kMaxViews && !views_.contains(request.view)) {
    throw Error(ErrorCode::limit_exceeded, "view",
                fmt::format("a connection may have {} views", kMaxViews));
  }
  check_fits_in_memory(request.picture);

  View& view = views_[request.view];
  view.picture = std::make_shared<const Picture>(std::move(request.picture));
  view.pacer.configure(round_trip_, request.max_fps);
  view.last_failure.clear();
  update(request.view, view);
}

void Views::close(std::uint32_t number) {
  const auto entry = views_.extract(number);
  if (!entry) throw Error(ErrorCode::unknown_name, "view", fmt::format("{} is not open", number));
  if (entry.mapped().shot) entry.mapped().shot->cancel();
}

void Views::acknowledge(const FrameAck& ack) {
  const auto entry = views_.find(ack.view);
  if (entry == views_.end()) return;
  entry->second.pacer.on_acknowledged(ack.sequence);
  update(entry->first, entry->second);
}

void Views::update() {
  for (auto& [number, view] : views_) update(number, view);
}

void Views::update(std::uint32_t number, View& view) {
  Subject subject = newest_();
  subject.picture = view.picture;
  if (view.shot) {
    view.shot->retarget(std::move(subject));
    return;
  }
  if (view.shown_picture == view.picture && view.shown_steps == subject.steps_applied) return;

  const std::optional<Clock::time_point> start = view.pacer.next_start();
  const std::uint64_t bytes = raw_size(*view.picture);
  if (!start || !outlet_.picture_budget().admits(bytes)) return;
  const Clock::time_point now = Clock::now();
  if (now < *start) {
    link_.set_timer(*start);
    return;
  }
  view.pacer.on_started(now);
  view.charge = outlet_.picture_budget().charge(bytes);
  view.shot_number = ++last_shot_number_;
  view.shot = outlet_.start(Shot::Kind::view, &view, std::move(subject),
                            [this, number, shot_number = view.shot_number](Outcome& outcome) {
                              finish(number, shot_number, outcome);
                            });
}

void Views::finish(std::uint32_t number, std::uint64_t shot_number, Outcome& outcome) {
  const auto entry = views_.find(number);
  if (entry == views_.end() || entry->second.shot_number != shot_number) return;
  View& view = entry->second;
  const Subject& subject = outcome.subject;
  view.shot = nullptr;
  if (view.shown_steps && subject.steps_applied > *view.shown_steps) {
    const std::uint64_t skipped = subject.steps_applied - *view.shown_steps - 1;
    view.dropped += skipped;
    daemon_.counts.frames_dropped += skipped;
  }
  view.shown_steps = subject.steps_applied;
  view.shown_picture = subject.picture;

  if (outcome.error) {
    report_failure(number, view, *outcome.error);
  } else {
    send(number, view, outcome);
  }
  update(number, view);
}

void Views::report_failure(std::uint32_t number, View& view, const Error& error) {
  view.charge = nullptr;
  if (std::exchange(view.last_failure, error.what()) == error.what()) return;
  Failure failure = Failure::from(error);
  failure.view = number;
  outlet_.reply(0, std::move(failure));
}

void Views::send(std::uint32_t number, View& view, Outcome& outcome) {
  Frames& frames = outcome.frames;
  // A view that frames the scene keeps the first camera that had something to show.
  if (view.picture == view.shown_picture && view.picture->cameras.empty() &&
      view.picture->framing.camera.empty() && outcome.subject.version->instance_count > 0) {
    Picture framed = *view.picture;
    framed.cameras = {frames.frames.front().camera};
    view.picture = view.shown_picture = std::make_shared<const Picture>(std::move(framed));
  }
  view.last_failure.clear();
  frames.view = number;
  frames.sequence = view.pacer.on_sent();
  frames.dropped = view.dropped;
  ++daemon_.counts.frames_sent;
  outlet_.send_frames(0, outcome, std::move(view.charge));
}

}  // namespace oriel::server
