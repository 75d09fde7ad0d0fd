#include "server/streams/stream.hpp"

#include <algorithm>
#include <utility>

#include "server/image_encoder.hpp"

namespace oriel::server {
namespace {

/// So that the interval fits the clock.
constexpr double kLeastFps = 1e-6;
/// Bits a second. Pixels in shared memory cross no link, and need not wait for its estimate to
/// rise.
constexpr double kSharedMemoryCapacity = 1e12;

}  // namespace

Stream::Stream(Daemon& daemon, StreamRequest request)
    : daemon_(daemon), number_(daemon.streams.add(*this)), request_(std::move(request)) {}

Stream::~Stream() {
  daemon_.streams.remove(*this);
  for (const Take& take : takes_) {
    if (take.shot) take.shot->cancel();
  }
}

void Stream::update(const Viewer* cause) {
  if (viewers_.empty()) return;
  const std::shared_ptr<Stream> self = shared_from_this();
  const Clock::time_point now = Clock::now();
  if (const std::uint64_t steps = viewers_.front()->audience().newest().steps_applied;
      std::exchange(steps_, steps) != steps) {
    notice_change(now);
  }
  if (provisional_ && *provisional_ != daemon_.render.prepared()) {
    provisional_.reset();
    ++revision_;
  }
  // One that is up to date is no reason to look at all the others.
  const bool is_early = !wake_at_ || now < *wake_at_;
  if (cause != nullptr && viewers_.size() > 1 && !lacks(*cause) && is_early) return;
  const std::optional<Clock::time_point> wake_at = advance(now);
  if (std::exchange(wake_at_, wake_at) == wake_at || !wake_at) return;
  // Any of them may leave before then.
  for (const Viewer* viewer : viewers_) viewer->audience().link.set_timer(*wake_at);
}

std::optional<Clock::time_point> Stream::next_due(const Viewer& viewer) const {
  const bool busy = takes_.size() == 2 || (!takes_.empty() && takes_.back().shot);
  if (busy || lacks(viewer) || !has_room(viewer, 0)) return std::nullopt;
  return pacer_.next_start(interval(), false);
}

void Stream::notice_change(Clock::time_point now) {
  ++revision_;
  refinement_.reset();
  change_gap_ = to_seconds(now - std::exchange(changed_at_, now));
}

std::optional<Clock::time_point> Stream::advance(Clock::time_point now) {
  if (!takes_.empty() && takes_.back().shot) {
    if (takes_.back().revision != revision_) retarget(takes_.back());
    return std::nullopt;
  }
  if (takes_.size() == 2) return std::nullopt;
  const bool wanted = std::any_of(viewers_.begin(), viewers_.end(), [&](const Viewer* viewer) {
    return lacks(*viewer) && has_room(*viewer, 0);
  });
  if (!wanted) return refine(now);

  Clock::time_point due = pacer_.next_start(interval(), has_input_ && request_.adaptive);
  // While the camera moves, a step had better ride on the next input's frame than be in its way.
  const Clock::duration turn = from_seconds(interval());
  if (request_.adaptive && !has_input_ && due < input_at_ + 2 * turn) due += turn / 2;
  if (now < due) return due;
  if (!merge(now)) start(now);
  return std::nullopt;
}

std::optional<Clock::time_point> Stream::refine(Clock::time_point now) {
  if (!request_.adaptive || !takes_.empty() || failed_ || provisional_ ||
      (refinement_ && refinement_->last) ||
      std::all_of(viewers_.begin(), viewers_.end(),
                  [&](const Viewer* viewer) { return lacks(*viewer); })) {
    return std::nullopt;
  }
  adapt(now);
  const Refinement step = plan_refinement(adaptation_, refinement_, change_gap_);
  const Clock::time_point due = finished_at_ + from_seconds(step.delay);
  if (now < due) return due;
  refinement_ = step;
  ++revision_;
  return advance(now);
}

double Stream::interval() const {
  if (request_.adaptive) return std::min(adaptation_.interval(), 1 / kLeastFps);
  if (request_.max_fps > 0) return 1 / std::max(request_.max_fps, kLeastFps);
  // Spread over the round trip, a distant viewer's frames do not come in one burst.
  const double trip = viewers_.front()->audience().estimate.round_trip();
  const std::uint32_t frames = frames_in_flight(trip, kSmoothInterval, 0);
  return frames > 1 ? trip / frames : 0;
}

void Stream::adapt(Clock::time_point now) {
  // A stream serves its best link. Viewers that cannot keep up get one of their own.
  double capacity = 0;
  for (const Viewer* viewer : viewers_) capacity = std::max(capacity, viewer->capacity(now));
  if (request_.picture->encoding == Encoding::raw && viewers_.size() == 1 &&
      viewers_.front()->audience().outlet.segments() != nullptr) {
    capacity = kSharedMemoryCapacity;
  }
  const DeviceInfo* device = daemon_.render.device_if_started();
  const ImageSize size = size_of(*request_.picture);
  daemon_.streams.busy(now);
  adaptation_.set({.pixels = static_cast<double>(size[0]) * size[1],
                   .max_fps = request_.max_fps,
                   .jpeg_quality = request_.picture->jpeg_quality,
                   .capacity = capacity,
                   .cpu = device != nullptr && device->cpu,
                   .crowded = daemon_.streams.crowded(),
                   .video = request_.picture->encoding == Encoding::h264 && has_h264()});
}

Subject Stream::subject() const {
  Subject subject = viewers_.front()->audience().newest();
  const Picture& picture = *request_.picture;
  subject.picture = request_.picture;
  subject.view = number_;
  if (request_.adaptive) {
    subject.effort = refinement_ ? refinement_->effort : adaptation_.effort();
  } else {
    subject.effort.halved_color =
        picture.encoding == Encoding::h264 || picture.jpeg_quality <= kBestHalvedQuality;
  }
  return subject;
}

void Stream::retarget(Take& take) {
  if (!take.shot->retarget(subject())) return;
  has_input_ = false;
  take.revision = revision_;
  take.refinement = refinement_;
  for (Viewer::Ticket& ticket : take.tickets) {
    ticket.step = ticket.viewer->audience().newest().step;
    ticket.input = ticket.viewer->input;
    ticket.viewer->revision = revision_;
  }
}

void Stream::start(Clock::time_point now) {
  drop_stragglers(now);
  started_at_ = now;
  adapt(now);
  pacer_.on_started(now, interval());
  has_input_ = false;

  Take take{.revision = revision_, .refinement = refinement_, .since = now};
  for (Viewer* viewer : viewers_) {
    if (!lacks(*viewer)) continue;
    viewer->revision = revision_;
    Audience& audience = viewer->audience();
    take.tickets.push_back({viewer, audience.newest().step, viewer->input,
                            audience.outlet.picture_budget().charge(raw_size(*request_.picture))});
  }
  // Shared memory belongs to one connection.
  auto segments = take.tickets.size() == 1
                      ? take.tickets.front().viewer->audience().outlet.segments()
                      : nullptr;
  take.shot = std::make_shared<Shot>(
      Shot::Kind::view, subject(), std::move(segments),
      [&network = daemon_.network, weak = weak_from_this()](Outcome outcome) {
        network([weak, outcome = std::move(outcome)]() mutable {
          if (const auto self = weak.lock()) self->on_drawn(std::move(outcome));
        });
      });
  daemon_.render.enqueue(this, takes_.emplace_back(std::move(take)).shot);
}

}  // namespace oriel::server
