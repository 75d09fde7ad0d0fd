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

std::optional<Frames> Link::next_frames(std::uint32_t view, const Patience& patience) {
  const auto has_news = [&] {
    const auto found = views_.find(view);
    return found == views_.end() || found->second.newest || found->second.error;
  };
  while (wait(has_news, patience, "view")) {
    const std::lock_guard lock(mutex_);
    const auto found = views_.find(view);
    if (found == views_.end()) break;
    ViewState& state = found->second;
    if (state.error) {
      // The cause, such as a camera's missing parent, may be gone by the next call.
      state.changed = true;
      throw Error(*std::exchange(state.error, std::nullopt));
    }
    if (!state.newest) continue;  // another thread took it
    std::optional<Frames> frames = std::exchange(state.newest, std::nullopt);
    connection_->send_urgent(FrameAck{view, frames->sequence});
    exchange(false);
    return frames;
  }
  return {};
}

}  // namespace oriel::inline client
