#include "tools/bench/watcher.hpp"

#include <algorithm>
#include <thread>

#include "client_cpp/link/connection.hpp"
#include "client_cpp/link/waiting.hpp"

namespace oriel::bench {
namespace {

using namespace std::chrono_literals;

std::unique_ptr<Connection> bare_view(const Address& address, const Camera& camera,
                                      const ViewOptions& options) {
  auto connection = std::make_unique<Connection>(address, Login{.scene = address.scene},
                                                 ConnectOptions().timeout, WaitHook());
  connection->send({.body = SetView{.view = 1,
                                    .picture = {.cameras = {camera},
                                                .layers = LayerFilter::for_views(),
                                                .encoding = options.picture.encoding},
                                    .max_fps = options.max_fps,
                                    .adaptive = options.adaptive}});
  return connection;
}

}  // namespace

Repeater::Repeater(double rate, std::function<void()> work)
    : done_(std::async(std::launch::async, [this, rate, work = std::move(work)] {
        const auto period = std::chrono::duration_cast<Clock::duration>(1s / rate);
        for (Clock::time_point due = Clock::now(); !stopping_;) {
          work();
          due = std::max(due + period, Clock::now());
          std::this_thread::sleep_until(due);
        }
      })) {}

void Repeater::stop() {
  stopping_ = true;
  done_.get();
}

void Repeater::raise_if_failed() const {
  if (done_.wait_for(0s) == std::future_status::ready) done_.get();
}

Watcher::Watcher(const std::string& address, const Camera& camera, const ViewOptions& options,
                 bool decodes)
    : client_(decodes ? std::optional(connect(address)) : std::nullopt),
      view_(decodes ? std::optional(client_->view(camera, options)) : std::nullopt),
      bare_(decodes ? nullptr : bare_view(parse_address(address), camera, options)) {}

Watcher::~Watcher() = default;

void Watcher::acknowledge() {
  while (bare_->has_output()) bare_->write();
  if (!wait_for_events(bare_->descriptor(), POLLIN, 0, {})) return;
  bare_->read();
  while (const std::optional<Message> message = bare_->next()) {
    if (std::holds_alternative<Ping>(message->body)) bare_->send_urgent(Ping{});
    if (const auto* failure = std::get_if<Failure>(&message->body)) throw failure->error();
    const auto* frames = std::get_if<Frames>(&message->body);
    if (frames == nullptr) continue;
    bare_->send_urgent(FrameAck{frames->view, frames->sequence});
    const auto& [camera, images] = frames->frames.at(0);
    const std::lock_guard lock(mutex_);
    seen_.push_back({Clock::now(), frames->stream, images.at(0).bytes.size(), camera.height});
  }
}

void Watcher::take() {
  std::optional<Frame> frame = view_->next(0.05);
  if (!frame) return;
  const std::lock_guard lock(mutex_);
  seen_.push_back({Clock::now(), frame->stream, frame->encoded_bytes, frame->camera.height});
  last_ = std::move(*frame);
}

void Watcher::look(const Camera& camera) {
  const Clock::time_point now = Clock::now();
  view_->set_camera(camera);
  const std::lock_guard lock(mutex_);
  inputs_.push_back(now);
}

std::vector<Watcher::Seen> Watcher::frames(Clock::time_point since) const {
  reader_.raise_if_failed();
  const std::lock_guard lock(mutex_);
  return {std::ranges::lower_bound(seen_, since, {}, &Seen::decoded), seen_.end()};
}

std::vector<double> Watcher::latencies(Clock::time_point since) const {
  const std::lock_guard lock(mutex_);
  std::vector<double> ms;
  auto frame = seen_.begin();
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    frame = std::find_if(frame, seen_.end(),
                         [&](const Seen& seen) { return seen.stream.input > index; });
    if (frame == seen_.end()) break;
    if (inputs_[index] >= since)
      ms.push_back(
          std::chrono::duration<double, std::milli>(frame->decoded - inputs_[index]).count());
  }
  return ms;
}

void Watcher::catch_up() const {
  for (;; std::this_thread::sleep_for(5ms)) {
    reader_.raise_if_failed();
    const std::lock_guard lock(mutex_);
    if (!seen_.empty() && seen_.back().stream.input >= inputs_.size()) return;
  }
}

Frame Watcher::last_frame() const {
  const std::lock_guard lock(mutex_);
  return last_;
}

}  // namespace oriel::bench
