// The client's side of docs/steering.md.

#include "client_cpp/client.hpp"
#include "client_cpp/session.hpp"

namespace oriel::inline client {
namespace {

/// Lends the state for one expression, after which what has changed is on its way to the daemon.
class Steered {
 public:
  explicit Steered(Session& session) : sink_(session.sink()) {
    session.check_can_edit();
    if (!session.is_guest()) return;
    throw Error(ErrorCode::forbidden, "producer", "a guest cannot be steered, and logs nothing");
  }
  ~Steered() {
    if (sink_.steering().take_wake()) sink_.wake();
  }
  Steered(const Steered&) = delete;
  Steered& operator=(const Steered&) = delete;

  SteeringState* operator->() const { return &sink_.steering(); }

 private:
  Sink& sink_;
};

}  // namespace

void ControlHandle::remove() const { Steered(*session_)->remove(name_); }

std::uint64_t Button::presses() const { return Steered(*session_)->take_presses(name_); }

bool Toggle::value() const { return Steered(*session_)->value(name_, ControlKind::toggle) != 0; }

void Toggle::set(bool value) const {
  Steered(*session_)->set(name_, ControlKind::toggle, value ? 1 : 0);
}

double Slider::value() const { return Steered(*session_)->value(name_, ControlKind::slider); }

void Slider::set(double value) const { Steered(*session_)->set(name_, ControlKind::slider, value); }

Button Client::add_button(const std::string& name) const {
  Steered(*session_)->add({name, ControlKind::button});
  return {session_, name};
}

Toggle Client::add_toggle(const std::string& name, bool value) const {
  Steered(*session_)->add({name, ControlKind::toggle, value ? 1.0 : 0.0});
  return {session_, name};
}

Slider Client::add_slider(const std::string& name, const SliderOptions& options) const {
  Steered(*session_)->add({name, ControlKind::slider, options.value.value_or(options.min),
                           options.min, options.max, options.step});
  return {session_, name};
}

bool Client::should_step() const {
  const Steered state(*session_);
  state->add_playback();
  return state->take_step();
}

bool Client::paused() const { return Steered(*session_)->paused(); }

void Client::set_paused(bool paused) const {
  const Steered state(*session_);
  state->add_playback();
  state->set_paused(paused);
}

std::vector<Pick> Client::picks() const { return Steered(*session_)->take_picks(); }

std::optional<Drag> Client::drag() const { return Steered(*session_)->drag(); }

void Client::log(const std::string& name, double value, std::optional<double> time) const {
  Steered(*session_)->log(name, value, time);
}

bool Client::wants_update() const {
  return Steered(*session_)->wants_update() || session_->sink().is_recorded();
}

}  // namespace oriel::inline client
