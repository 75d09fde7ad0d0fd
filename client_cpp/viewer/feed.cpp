#include "client_cpp/viewer/feed.hpp"

#include "client_cpp/session.hpp"
#include "client_cpp/video_decoder.hpp"

namespace oriel::viewer {

Feed::Feed(const std::string& address, std::function<void()> wake)
    : session_(Session::connect({.address = address, .producer = kGuest})),
      wake_(std::move(wake)),
      may_edit_(session_->link().welcome().role == Role::edit),
      shares_memory_(session_->link().welcome().shared_memory.has_value()) {}

Feed::~Feed() { close(); }

std::string Feed::scene() const { return session_->address().scene; }

std::string Feed::place() const { return host_and_port(session_->address()); }

std::uint64_t Feed::show(Picture picture) {
  const Encoding compressed = decodes_h264() ? Encoding::h264 : Encoding::jpeg;
  picture.encoding = shares_memory_ ? Encoding::raw : compressed;
  validate(picture);
  Link& link = session_->link();
  if (view_ == 0) {
    SetView properties{.picture = picture, .adaptive = true};
    view_ = link.add_view(properties);
    receiver_ = std::thread([this] { receive(); });
  }
  return link.change_view(view_, [&](Picture& shown) { shown = picture; });
}

Feed::News Feed::take() {
  const std::lock_guard lock(mutex_);
  taken_.notify_one();
  return std::exchange(news_, {.connected = news_.connected});
}

void Feed::close() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    taken_.notify_one();
  }
  session_->link().stop();
  if (receiver_.joinable()) receiver_.join();
}

void Feed::receive() {
  constexpr double kSecondsBetweenLooks = 0.25;
  const View view(session_, view_);
  for (bool connected = true;;) {
    News news;
    try {
      news.frame = view.next(kSecondsBetweenLooks);
    } catch (const Error& error) {
      news.error = error;
    }
    news.connected = session_->link().statistics().connected;

    std::unique_lock lock(mutex_);
    if (closed_) return;
    if (std::exchange(connected, news.connected) == news.connected && !news.frame && !news.error) {
      continue;
    }
    const bool failed = news.error.has_value();
    news_ = std::move(news);
    wake_();
    // The next call tries a failed view again.
    if (failed) taken_.wait_for(lock, std::chrono::seconds(1), [this] { return closed_; });
    taken_.wait(lock, [this] { return closed_ || (!news_.frame && !news_.error); });
  }
}

std::optional<Hit> Feed::pick(Picture picture, Spot spot) const {
  picture.cameras = {probe(picture.cameras.at(0), spot)};
  picture.channels = {Channel::id, Channel::depth, Channel::normal};
  picture.selected.clear();
  const Frame frame = capture(std::move(picture));
  const std::uint32_t id = frame.id()[0];
  const std::vector<Point> points = point_cloud(frame);
  if (id == 0 || points.empty()) return {};
  const Array<float> normal = frame.normal();
  return Hit{.id = id,
             .point = vector_of(points[0]),
             .normal = {normal[0], normal[1], normal[2]},
             .body = locate({.id = id, .point = points[0]})};
}

Location Feed::locate(const Locate& request) const {
  return session_->ask<Location>(request, "locate");
}

Frame Feed::capture(Picture picture) const {
  picture.encoding = shares_memory_ ? Encoding::raw : Encoding::zstd;
  validate(picture);
  try {
    return Future(session_, session_->submit(Capture{picture})).result().at(0);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::diverged) throw;
  }
  // That is when a user most wants to look, and a view shows the last good poses.
  SetView properties{.picture = std::move(picture)};
  const View still(session_, session_->link().add_view(properties));
  session_->ask<Done>(std::move(properties), "view");
  while (std::optional<Frame> frame = still.next()) {
    if (!frame->stream.provisional) return *std::move(frame);
  }
  throw Error(ErrorCode::disconnected, "", "the window is closing");
}

Status Feed::status() const { return session_->ask<Status>(QueryStatus{}, "status"); }

void Feed::report(const Hit& hit) const {
  session_->ask<Done>(
      Pick{.id = hit.id, .point = point_of(hit.point), .normal = point_of(hit.normal)}, "pick");
}

void Feed::drag(const Drag& drag) const { session_->ask<Done>(drag, "drag"); }

}  // namespace oriel::viewer
