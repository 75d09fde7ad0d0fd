// What passes between a producer and those who steer it.

#include <utility>

#include "server/client.hpp"
#include "server/recording/scene_recording.hpp"

namespace oriel::server {

bool Client::steer(const Body& input) {
  // The end of a drag is never left out, and follows a message that was not.
  const auto* drag = std::get_if<Drag>(&input);
  const bool lets_go = drag != nullptr && drag->id == 0;
  if (!steered_ || (lets_go ? !dragged_ : !link_.keeps_up())) return false;
  if (drag != nullptr) dragged_ = !lets_go;
  outlet_.reply(0, input);
  return true;
}

// What a viewer does changes only whether it is due itself. Asking all the others each time would
// cost the square of their number.
void Client::update_demand() {
  if (has_edited_ || views_.size() == 0) return hosted_.steering.update_demand();
  if (is_due()) hosted_.steering.announce_demand(true);
}

void Client::on_demand(bool wanted) {
  if (!steered_ || demand_ == wanted || !link_.keeps_up()) return;
  demand_ = wanted;
  outlet_.reply(0, Demand{wanted});
}

Done Client::answer(Panel& panel) {
  require_edit();
  hosted_.steering.set_panel(*this, producer_, std::move(panel));
  daemon_.tell_followers();
  return {};
}

Done Client::answer(const Samples& samples) {
  require_edit();
  hosted_.steering.add_samples(*this, producer_, samples);
  daemon_.tell_followers();
  if (SceneRecording* to = recording()) to->log(producer_, samples, reconnected_);
  return {};
}

Done Client::answer(const ControlInput& input) {
  require_edit();
  hosted_.steering.control(input);
  return {};
}

Done Client::answer(Pick& pick) {
  require_edit();
  hosted_.steering.pick(std::move(pick));
  return {};
}

Done Client::answer(Drag& drag) {
  require_edit();
  hosted_.steering.drag(*this, std::move(drag));
  return {};
}

}  // namespace oriel::server
