#include "server/recording/playhead.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "server/limits.hpp"

namespace oriel::server {
namespace {

constexpr Clock::duration kPlayInterval = std::chrono::microseconds(16'667);
constexpr double kMaxSpeed = 1e12;

void settle(Playhead::Order& order, const Error* failure = nullptr) {
  if (const auto done = std::exchange(order.done, nullptr)) done(failure);
}

}  // namespace

Playhead::Playhead(Daemon& daemon, HostedScene& live, Link& link, std::function<void()> on_moved)
    : daemon_(daemon),
      live_(live),
      link_(link),
      on_moved_(std::move(on_moved)),
      key_(daemon.scenes.new_key()) {}

Playhead::~Playhead() {
  if (transport_) --daemon_.playheads;
  if (background_) daemon_.render.forget(key_);
}

void Playhead::seek(Order order) {
  if (!live_.recording || !live_.recording->shelf()) {
    throw Error(ErrorCode::invalid_argument, "", "nothing of this scene has been recorded");
  }
  if (order.speed && !(*order.speed >= 0 && *order.speed <= kMaxSpeed)) {
    throw Error(ErrorCode::out_of_range, "speed", fmt::format("must be from 0 to {}", kMaxSpeed));
  }
  if (transport_ && transport_->shelf() != live_.recording->shelf()) go_live();
  if (!transport_) {
    if (daemon_.playheads >= daemon_.limits[Limit::playheads])
      throw daemon_.limits.fullness(Limit::playheads);
    ++daemon_.playheads;
    transport_ = std::make_shared<Transport>(live_.recording->shelf());
    background_.emplace(daemon_);
  }
  speed_ = order.speed.value_or(speed_);
  loop_ = order.loop.value_or(loop_);
  if (next_) {
    if (!order.goal.names_a_place()) {
      next_->goal.by += order.goal.by;
      order.goal = next_->goal;
    }
    const Error overtaken(ErrorCode::busy, "", "a later seek has overtaken this one");
    settle(*next_, next_->exact ? &overtaken : nullptr);
  }
  next_ = std::move(order);
  resume();
}

void Playhead::go_live() {
  if (!transport_) return;
  --daemon_.playheads;
  transport_ = nullptr;
  background_.emplace(daemon_);
  working_ = false;
  speed_ = 0;
  past_ = nullptr;
  consoles_.clear();
  on_moved_();
  daemon_.render.forget(key_);
  settle(current_);
  if (next_) settle(*next_);
  next_.reset();
  if (on_change_) on_change_();
}

void Playhead::resume() {
  if (working_ || (!next_ && speed_ == 0)) return;
  const Clock::time_point now = Clock::now();
  const bool plots = on_change_ != nullptr;
  if (next_) {
    current_ = *std::exchange(next_, std::nullopt);
    played_to_ = now;
    start(
        [goal = current_.goal, plots](Transport& transport) { return transport.go(goal, plots); });
  } else if (now < played_to_ + kPlayInterval) {
    link_.set_timer(played_to_ + kPlayInterval);
  } else {
    current_ = {};
    start([seconds = to_seconds(now - std::exchange(played_to_, now)), speed = speed_, loop = loop_,
           plots](Transport& transport) { return transport.play(seconds, speed, loop, plots); });
  }
}

void Playhead::start(std::function<Arrival(Transport&)> work) {
  working_ = true;
  background_->run<Arrival>(
      [transport = transport_, work = std::move(work)] { return work(*transport); },
      [this](auto& result) { finish(result); });
}

void Playhead::finish(Background::Result<Arrival>& result) {
  working_ = false;
  if (const auto* arrival = std::get_if<Arrival>(&result)) {
    show(*arrival);
    const Error lost(ErrorCode::malformed, "index",
                     fmt::format("that step is lost: {}", fmt::join(warnings_, "; ")));
    settle(current_, arrival->missed && current_.exact ? &lost : nullptr);
    if (arrival->ended && !next_) {
      speed_ = 0;
      // It has caught up with the run.
      if (live_.recording->recorder() != nullptr) go_live();
    }
  } else {
    const Error& failure = std::get<Error>(result);
    if (!current_.done) warnings_.emplace_back(failure.what());
    settle(current_, &failure);
    speed_ = 0;
    if (!past_ && !next_) go_live();
  }
  if (on_change_) on_change_();
  resume();
}

void Playhead::show(const Arrival& arrival) {
  warnings_ = arrival.warnings;
  last_ = arrival.last;
  if (arrival.new_plots) consoles_.clear();
  for (const auto& [key, recorded] : arrival.plots) {
    std::map<std::string, Plot>& plots = consoles_[key[0]].plots;
    if (plots.size() >= kMaxSeries && !plots.contains(key[1])) continue;
    Plot& plot = plots[key[1]];
    Series series{.first = plot.log.end()};
    for (const RecordedSample& sample : recorded) series.samples.push_back(sample.sample);
    plot.add(series);
  }
  if (past_ && moment_ == arrival.moment) return;
  if (!past_) {
    past_ = std::make_unique<HostedScene>();
    past_->key = key_;
    past_->steps_applied = live_.steps_applied;
  }
  moment_ = arrival.moment;
  past_->show(arrival.snapshot);
  on_moved_();
}

}  // namespace oriel::server
