#include "client_cpp/decode.hpp"
#include "client_cpp/link/link.hpp"

namespace oriel::inline client {

std::uint32_t Link::add_view(SetView& properties) {
  const std::lock_guard lock(mutex_);
  properties.view = ++last_view_;
  views_[properties.view] = {.properties = properties, .uploaded = resources_for(properties)};
  return properties.view;
}

std::uint64_t Link::change_view(std::uint32_t view, const std::function<void(Picture&)>& change) {
  const std::lock_guard lock(mutex_);
  const auto found = views_.find(view);
  if (found == views_.end()) throw Error(ErrorCode::disconnected, "", "the view is closed");
  Picture picture = found->second.properties.picture;
  change(picture);
  check_limits(picture, limits_);
  found->second.properties.picture = std::move(picture);
  found->second.changed = true;
  const std::uint64_t input = ++found->second.properties.input;
  exchange(false);
  return input;
}

void Link::remove_view(std::uint32_t view) {
  const std::lock_guard lock(mutex_);
  if (views_.erase(view) == 0 || !connection_) return;
  connection_->send({kIgnoredRequest, CloseView{view}});
  exchange(false);
}

void Link::receive(ViewState& view, Frames frames) {
  if (frames.frames.size() != 1) {
    throw Error(ErrorCode::malformed, "", "the daemon did not send one frame for one camera");
  }
  const bool restart = video_of(frames) != nullptr && frames.stream.key;
  std::erase_if(view.unread,
                [&](const Frames& old) { return restart || video_of(old) == nullptr; });
  view.unread.push_back(std::move(frames));
  view.arrived = Clock::now();
  view.error.reset();
}

std::optional<Frame> Link::next_frame(std::uint32_t view, const Patience& patience) {
  const auto has_news = [&] {
    const auto found = views_.find(view);
    return found == views_.end() || !found->second.unread.empty() || found->second.error;
  };
  // The cause, such as a camera's missing parent, may be gone by now. Asking any sooner could bring
  // the same refusal again, after the caller has removed it.
  if (const std::lock_guard lock(mutex_);
      views_.contains(view) && std::exchange(views_.at(view).refused, false)) {
    views_.at(view).changed = true;
    exchange(false);
  }
  std::optional<Frame> frame;
  while (!frame && wait(has_news, patience, "view")) {
    std::unique_lock lock(mutex_);
    const auto found = views_.find(view);
    if (found == views_.end()) break;
    ViewState& state = found->second;
    if (state.error) {
      state.refused = true;
      throw Error(*std::exchange(state.error, std::nullopt));
    }
    const std::shared_ptr<ViewDecoder> decoder = state.decoder;
    lock.unlock();
    run_slice(hook_, [&] { frame = take_frame(view, *decoder); });
  }
  return frame;
}

std::optional<Frame> Link::take_frame(std::uint32_t view, ViewDecoder& decoder) {
  const std::lock_guard decoding(decoder.mutex);
  std::unique_lock lock(mutex_);
  const auto found = views_.find(view);
  // A new connection has a new stream.
  if (found == views_.end() || found->second.decoder.get() != &decoder ||
      found->second.unread.empty())
    return {};
  const std::vector<Frames> unread = std::exchange(found->second.unread, {});
  const auto held_ms = static_cast<float>(seconds_since(found->second.arrived) * 1e3);
  connection_->send_urgent(FrameAck{view, unread.back().sequence, held_ms});
  exchange(false);
  lock.unlock();

  for (const Frames& skipped : std::span(unread).first(unread.size() - 1)) {
    decoder.video.decode(video_of(skipped)->bytes.span(), {}, {});
  }
  return std::move(decode_frames(unread.back(), &decoder.video).front());
}

}  // namespace oriel::inline client
