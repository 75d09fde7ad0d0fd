#include <algorithm>
#include <utility>

#include "server/streams/stream.hpp"

namespace oriel::server {
namespace {

using namespace std::chrono_literals;

/// Frames by which a viewer may lag behind the quickest of its stream.
constexpr std::uint32_t kSlack = 2;
/// Joining and leaving each cost a key frame, so a view that has just changed stays by itself.
constexpr Clock::duration kSettling = 2s;
constexpr Clock::duration kLongestSolitude = 64s;

}  // namespace

void Stream::seat(Viewer& viewer, StreamRequest request) {
  Daemon& daemon = viewer.audience().daemon;
  Stream* const own = viewer.stream.get();
  if (own != nullptr && own->request_ == request) {
    viewer.revision = 0;  // for a frame that repeats its input
    own->has_input_ = true;
    return;
  }
  const Clock::time_point now = Clock::now();
  if (own != nullptr && own->viewers_.size() == 1) {
    own->request_ = std::move(request);
    own->has_input_ = true;
    own->input_at_ = now;
    own->merge_at_ = now + kSettling;
    own->notice_change(now);
    own->adapt(now);
    return;
  }

  const std::vector<Stream*>& all = daemon.streams.all();
  const auto same = std::find_if(all.begin(), all.end(), [&](const Stream* stream) {
    return own == nullptr && !stream->viewers_.empty() && stream->request_ == request;
  });
  const auto stream = same != all.end() ? (*same)->shared_from_this()
                                        : std::make_shared<Stream>(daemon, std::move(request));
  stream->add(viewer);
}

void Stream::add(Viewer& viewer) {
  unseat(viewer);
  viewer.stream = shared_from_this();
  viewer.revision = 0;
  viewer.in_sync = false;
  viewers_.push_back(&viewer);
  if (viewers_.size() > 1) return;
  const Clock::time_point now = Clock::now();
  merge_at_ = now + kSettling;
  adapt(now);
}

void Stream::unseat(Viewer& viewer) {
  const std::shared_ptr<Stream> stream = std::exchange(viewer.stream, nullptr);
  if (!stream) return;
  std::erase(stream->viewers_, &viewer);
  for (Take& take : stream->takes_) {
    std::erase_if(take.tickets,
                  [&](const Viewer::Ticket& ticket) { return ticket.viewer == &viewer; });
  }
}

bool Stream::has_room(const Viewer& viewer, std::uint32_t slack) const {
  Audience& audience = viewer.audience();
  const double trip = audience.estimate.round_trip();
  const double frame = request_.adaptive || request_.max_fps > 0 ? interval() : kSmoothInterval;
  const bool encoded = request_.picture->encoding != Encoding::raw;
  const bool distant = request_.adaptive && trip > frame / 4;
  const std::uint32_t window =
      frames_in_flight(trip, frame, slack + (encoded ? 1 : 0) + (distant ? 1 : 0));
  return viewer.unacknowledged() + takes_.size() < window &&
         audience.outlet.picture_budget().admits(raw_size(*request_.picture));
}

void Stream::drop_stragglers(Clock::time_point now) {
  for (Viewer* viewer : std::vector(viewers_)) {
    if (!lacks(*viewer) || has_room(*viewer, kSlack)) continue;
    viewer->alone_until = now + viewer->solitude;
    viewer->solitude = std::min(2 * viewer->solitude, kLongestSolitude);
    std::make_shared<Stream>(daemon_, request_)->add(*viewer);
  }
}

bool Stream::merge(Clock::time_point now) {
  if (now < merge_at_) return false;
  merge_at_ = now + kSettling / 4;
  for (Stream* other : daemon_.streams.all()) {
    if (other == this || other->viewers_.size() < viewers_.size() ||
        now > other->started_at_ + kSettling || other->request_ != request_)
      continue;
    const double needed = request_.adaptive ? other->bits_ / other->interval() : 0;
    const auto is_willing = [&](const Viewer* viewer) { return now >= viewer->alone_until; };
    const bool fit = std::all_of(viewers_.begin(), viewers_.end(), [&](const Viewer* viewer) {
      return is_willing(viewer) && viewer->capacity(now) >= needed;
    });
    if (!fit || !std::all_of(other->viewers_.begin(), other->viewers_.end(), is_willing)) continue;
    const std::shared_ptr<Stream> joined = other->shared_from_this();
    for (Viewer* viewer : std::vector(viewers_)) joined->add(*viewer);
    joined->update();
    return true;
  }
  return false;
}

}  // namespace oriel::server
