#include "client_cpp/link/steering_state.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "protocol/checks.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

constexpr const char* kPause = "pause";
constexpr const char* kStep = "step";
/// A producer that never polls keeps the newest.
constexpr std::size_t kMaxPicks = 256;

}  // namespace

Control* SteeringState::find(std::string_view name) {
  const auto found = std::ranges::find(panel_.controls, name, &Control::name);
  return found != panel_.controls.end() ? &*found : nullptr;
}

Control& SteeringState::at(const std::string& name, ControlKind kind) {
  Control* control = find(name);
  if (control != nullptr && control->kind == kind) return *control;
  throw Error(ErrorCode::unknown_name, item_path("controls", name), "has been removed");
}

void SteeringState::insert(const Control& control) {
  validate(control);
  if (find(control.name) != nullptr) {
    throw Error(ErrorCode::name_in_use, item_path("controls", control.name),
                "one of this name exists already");
  }
  check_limit(panel_.controls.size() + 1, kMaxControls, "controls", "controls");
  panel_.controls.push_back(control);
  panel_changed();
}

void SteeringState::add(const Control& control) {
  if (control.name == kPause || control.name == kStep) {
    throw Error(ErrorCode::name_in_use, item_path("controls", control.name),
                "is the name of a ready-made control; see should_step");
  }
  const std::lock_guard lock(mutex_);
  insert(control);
}

void SteeringState::remove(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const Control* control = find(name);
  at(name, control != nullptr ? control->kind : ControlKind::button);
  std::erase_if(panel_.controls, [&](const Control& other) { return other.name == name; });
  presses_.erase(name);
  panel_changed();
}

double SteeringState::value(const std::string& name, ControlKind kind) {
  const std::lock_guard lock(mutex_);
  return at(name, kind).value;
}

void SteeringState::set(const std::string& name, ControlKind kind, double value) {
  const std::lock_guard lock(mutex_);
  Control& control = at(name, kind);
  check_value(control, value);
  if (std::exchange(control.value, value) == value) return;
  // Steps that were asked for and not taken do not outlast their pause.
  if (kind == ControlKind::pause) presses_.erase(kStep);
  panel_changed();
}

std::uint64_t SteeringState::take_presses(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return std::exchange(presses_[at(name, ControlKind::button).name], 0);
}

void SteeringState::add_playback() {
  const std::lock_guard lock(mutex_);
  if (find(kPause) != nullptr) return;
  check_limit(panel_.controls.size() + 2, kMaxControls, "controls", "controls");
  insert({kPause, ControlKind::pause});
  insert({kStep, ControlKind::step});
}

bool SteeringState::paused() {
  const std::lock_guard lock(mutex_);
  const Control* pause = find(kPause);
  return pause != nullptr && pause->value != 0;
}

void SteeringState::set_paused(bool paused) { set(kPause, ControlKind::pause, paused ? 1 : 0); }

bool SteeringState::take_step() {
  const std::lock_guard lock(mutex_);
  if (at(kPause, ControlKind::pause).value == 0) return true;
  std::uint64_t& owed = presses_[kStep];
  if (owed == 0) return false;
  --owed;
  return true;
}

void SteeringState::poll_pointer() {
  if (!std::exchange(panel_.steerable, true)) panel_changed();
}

std::vector<Pick> SteeringState::take_picks() {
  const std::lock_guard lock(mutex_);
  poll_pointer();
  std::vector<Pick> picks(picks_.begin(), picks_.end());
  picks_.clear();
  return picks;
}

std::optional<Drag> SteeringState::drag() {
  const std::lock_guard lock(mutex_);
  poll_pointer();
  return drag_;
}

bool SteeringState::wants_update() {
  const std::lock_guard lock(mutex_);
  return demand_seen_ = demand_;
}

void SteeringState::log(const std::string& name, double value, std::optional<double> time) {
  if (time && !std::isfinite(*time)) throw Error(ErrorCode::out_of_range, "time", "must be finite");
  const std::lock_guard lock(mutex_);
  if (!scalars_.contains(name)) {
    check_name(name, "name");
    check_limit(scalars_.size() + 1, kMaxSeries, "logged names", "name");
  }
  // A run that commits only for viewers may go on for long without one.
  Scalar& scalar = scalars_[name];
  if (scalar.uncommitted.size() == kMaxSamples) {
    scalar.uncommitted.pop_front();
    ++scalar.dropped;
  }
  scalar.uncommitted.emplace_back(value, time);
}

bool SteeringState::has_uncommitted() {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(scalars_,
                             [](auto& entry) { return !entry.second.uncommitted.empty(); });
}

void SteeringState::commit(std::uint64_t step, double time) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(demand_seen_, false)) demand_ = false;
  if (std::exchange(refused_, false)) send_all_again();
  for (auto& [name, scalar] : scalars_) {
    if (scalar.dropped != 0)
      scalar.log.restart(scalar.log.end() + std::exchange(scalar.dropped, 0));
    for (const auto& [value, own_time] : scalar.uncommitted) {
      scalar.log.add({step, own_time.value_or(time), value});
    }
    samples_unsent_ = samples_unsent_ || !scalar.uncommitted.empty();
    scalar.uncommitted.clear();
  }
}

bool SteeringState::take_wake() {
  const std::lock_guard lock(mutex_);
  return std::exchange(wake_, false);
}

std::vector<Body> SteeringState::take_messages() {
  const std::lock_guard lock(mutex_);
  std::vector<Body> messages;
  if (std::exchange(panel_unsent_, false)) messages.emplace_back(panel_);
  if (!std::exchange(samples_unsent_, false)) return messages;
  Samples samples;
  for (auto& [name, scalar] : scalars_) {
    if (scalar.sent == scalar.log.end()) continue;
    samples.series.push_back(
        scalar.log.read(std::exchange(scalar.sent, scalar.log.end()), kMaxSamples));
    samples.series.back().name = name;
  }
  if (!samples.series.empty()) messages.emplace_back(std::move(samples));
  return messages;
}

void SteeringState::apply(const ControlInput& input) {
  // The control may have been removed, or replaced, while the input was on its way.
  Control* control = find(input.name);
  if (control == nullptr) return;
  if (control->is_pressed()) {
    ++control->value;
    ++presses_[control->name];
    if (control->kind == ControlKind::step) at(kPause, ControlKind::pause).value = 1;
  } else {
    try {
      check_value(*control, input.value);
    } catch (const Error&) {
      return;
    }
    control->value = input.value;
    if (control->kind == ControlKind::pause && input.value == 0) presses_.erase(kStep);
  }
  panel_unsent_ = true;
}

bool SteeringState::receive(const Body& body) {
  const std::lock_guard lock(mutex_);
  if (const auto* input = std::get_if<ControlInput>(&body)) {
    apply(*input);
  } else if (const auto* pick = std::get_if<Pick>(&body)) {
    if (picks_.size() == kMaxPicks) picks_.pop_front();
    picks_.push_back(*pick);
  } else if (const auto* drag = std::get_if<Drag>(&body)) {
    drag_ = drag->id != 0 ? std::optional(*drag) : std::nullopt;
  } else if (const auto* demand = std::get_if<Demand>(&body)) {
    demand_ = demand->wanted;
  } else {
    const auto* failure = std::get_if<Failure>(&body);
    refused_ = refused_ || (failure != nullptr && failure->code == ErrorCode::name_in_use &&
                            failure->path == "producer");
    return false;
  }
  return true;
}

void SteeringState::send_all_again() {
  panel_unsent_ = !panel_.controls.empty() || panel_.steerable || panel_unsent_;
  samples_unsent_ = true;
  for (auto& [name, scalar] : scalars_) scalar.sent = 0;
}

void SteeringState::restart() {
  const std::lock_guard lock(mutex_);
  send_all_again();
  drag_.reset();
  demand_ = false;
}

}  // namespace oriel::inline client
