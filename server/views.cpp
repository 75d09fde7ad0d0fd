#include "server/views.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "server/streams/stream.hpp"

namespace oriel::server {

Views::Views(Daemon& daemon, Link& link, Outlet& outlet, Clock::duration round_trip, Newest newest)
    : audience_(std::make_unique<Audience>(daemon, link, outlet, std::move(newest),
                                           LinkEstimate(round_trip))) {}

Views::~Views() {
  for (auto& [number, viewer] : audience_->viewers) Stream::unseat(viewer);
}

void Views::set(SetView request) {
  if (request.view == 0) throw Error(ErrorCode::invalid_argument, "view", "must not be 0");
  if (request.picture.cameras.size() > 1) {
    throw Error(ErrorCode::invalid_argument, "cameras", "a view has one camera");
  }
  if (!std::isfinite(request.max_fps) || request.max_fps < 0) {
    throw Error(ErrorCode::out_of_range, "max_fps", "must be positive, or 0 for no limit");
  }
  if (!audience_->viewers.contains(request.view)) {
    audience_->daemon.limits.check(Limit::views, size() + 1, "view");
  }

  Viewer& viewer =
      audience_->viewers.try_emplace(request.view, *audience_, request.view).first->second;
  viewer.input = request.input;
  viewer.forget_failure();
  Stream::seat(viewer, {audience_->newest().scene,
                        std::make_shared<const Picture>(std::move(request.picture)),
                        request.max_fps, request.adaptive});
  viewer.stream->update();
}

void Views::acknowledge(const FrameAck& ack) {
  const auto entry = audience_->viewers.find(ack.view);
  if (entry == audience_->viewers.end()) return;
  entry->second.acknowledge(ack);
  entry->second.stream->update(&entry->second);
}

void Views::on_ping() { audience_->estimate.on_ping_returned(Clock::now()); }

Viewer& Views::viewer(std::uint32_t number) const {
  const auto entry = audience_->viewers.find(number);
  if (entry != audience_->viewers.end()) return entry->second;
  throw Error(ErrorCode::unknown_name, "view", fmt::format("{} is not open", number));
}

void Views::close(std::uint32_t number) {
  Stream::unseat(viewer(number));
  audience_->viewers.erase(number);
}

void Views::request_key(std::uint32_t number) {
  Viewer& lost = viewer(number);
  lost.in_sync = false;
  lost.revision = 0;
  lost.stream->update();
}

std::shared_ptr<const Picture> Views::picture(std::uint32_t number) const {
  return viewer(number).stream->picture();
}

void Views::reseat() {
  for (auto& [number, viewer] : audience_->viewers) {
    StreamRequest request = viewer.stream->request();
    if (std::exchange(request.scene, audience_->newest().scene) == request.scene) continue;
    viewer.forget_failure();
    Stream::seat(viewer, std::move(request));
  }
  update();
}

void Views::update() {
  for (auto& [number, viewer] : audience_->viewers) {
    viewer.stream->update(&viewer);
    // The timer may have been used up by something earlier.
    if (const auto time = viewer.stream->wake_at()) audience_->link.set_timer(*time);
  }
}

std::optional<Clock::time_point> Views::next_due() const {
  std::optional<Clock::time_point> earliest;
  for (const auto& [number, viewer] : audience_->viewers) {
    const std::optional<Clock::time_point> due = viewer.stream->next_due(viewer);
    if (due && (!earliest || *due < *earliest)) earliest = due;
  }
  return earliest;
}

std::size_t Views::size() const { return audience_->viewers.size(); }

}  // namespace oriel::server
