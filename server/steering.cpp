#include "server/steering.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/bodies.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"
#include "server/scene_directory.hpp"

namespace oriel::server {
namespace {

InstanceName name_of(const Scene& scene, std::uint32_t id) {
  std::optional<InstanceName> name = scene.find_id(id);
  if (!name) throw Error(ErrorCode::unknown_name, "id", fmt::format("no body has the id {}", id));
  return std::move(*name);
}

void tell_producers(const HostedScene& scene, const Body& input) {
  for (SceneMember* member : scene.members) member->steer(input);
}

}  // namespace

void Plot::add(const Series& series) {
  static std::uint64_t last_run = 0;
  const auto begin_run = [&](std::uint64_t first) {
    run = ++last_run;
    start = first;
    log.restart(first);
  };
  if (run == 0 || series.first < log.end()) begin_run(0);
  // The producer could not keep all that it had not sent. Readers see the gap in the numbers.
  if (series.first > log.end()) log.restart(series.first);
  for (const Sample& sample : series.samples) {
    const Sample* last = log.last();
    if (last != nullptr && sample.time < last->time) begin_run(log.end());
    log.add(sample);
  }
}

void Steering::set_panel(SceneMember& from, const std::string& producer, Panel panel) {
  claim(from, producer).panel = std::move(panel);
  tell_viewers();
}

void Steering::add_samples(SceneMember& from, const std::string& producer, const Samples& samples) {
  auto& plots = claim(from, producer).plots;
  const std::size_t added = std::ranges::count_if(
      samples.series, [&](const Series& series) { return !plots.contains(series.name); });
  check_limit(plots.size() + added, kMaxSeries, "series", "series");

  for (const Series& series : samples.series) plots[series.name].add(series);
  tell_viewers();
}

void Steering::on_claimed(SceneMember& from, const std::string& producer) {
  const auto found = consoles_.find(producer);
  if (found == consoles_.end() || found->second.owner == &from) return;
  superseded_.insert(found->second.owner);
  consoles_.erase(found);
}

void Steering::clear() {
  consoles_.clear();
  tell_viewers();
}

void Steering::mirror(const std::string& producer, SceneMember* owner, const Body& news) {
  if (const auto* panel = std::get_if<Panel>(&news)) consoles_[producer].panel = *panel;
  if (const auto* samples = std::get_if<Samples>(&news)) {
    for (const Series& series : samples->series) consoles_[producer].plots[series.name].add(series);
  }
  if (std::holds_alternative<DeleteScene>(news)) consoles_.erase(producer);
  if (const auto found = consoles_.find(producer); found != consoles_.end())
    found->second.owner = owner;
  tell_viewers();
}

Console& Steering::claim(SceneMember& from, const std::string& producer) {
  if (producer.empty()) {
    throw Error(ErrorCode::forbidden, "producer", "a guest has no controls and logs nothing");
  }
  const auto found = consoles_.find(producer);
  const SceneMember* owner = found != consoles_.end() ? found->second.owner : nullptr;
  if (owner == &from) return found->second;
  if (superseded_.contains(&from)) {
    throw Error(ErrorCode::forbidden, "producer",
                "a newer connection has taken over " + in_quotes(producer));
  }

  for (const SceneMember* other : scene_.members) {
    const bool holds_name = other != &from && (other == owner || other->is_producer(producer));
    if (holds_name && (from.process() == 0 || other->process() != from.process())) {
      throw Error(ErrorCode::name_in_use, "producer",
                  fmt::format("{} is in use by another process that is still connected, so these "
                              "controls and scalars are not shown",
                              in_quotes(producer)));
    }
  }
  if (found == consoles_.end()) {
    check_limit(consoles_.size() + 1, kIdBlockCount, "producers", "producer");
  }
  superseded_.insert(owner);
  return consoles_[producer] = {.owner = &from};
}

void Steering::control(const ControlInput& input) {
  const auto console = consoles_.find(input.producer);
  const Control* control = nullptr;
  if (console != consoles_.end()) {
    const std::vector<Control>& controls = console->second.panel.controls;
    const auto found = std::ranges::find(controls, input.name, &Control::name);
    if (found != controls.end()) control = &*found;
  }
  if (control == nullptr) {
    throw Error(ErrorCode::unknown_name, "name",
                fmt::format("the producer {} has no control {}", in_quotes(input.producer),
                            in_quotes(input.name)));
  }
  if (!control->is_pressed()) check_value(*control, input.value);
  SceneMember* owner = console->second.owner;
  if (owner == nullptr) {
    throw Error(ErrorCode::disconnected, "producer", in_quotes(input.producer) + " has gone");
  }
  if (!owner->steer(input)) {
    throw Error(ErrorCode::busy, "producer", in_quotes(input.producer) + " is not reading");
  }
}

void Steering::pick(Pick pick) {
  InstanceName name = name_of(scene_.scene, pick.id);
  pick.node = std::move(name.node);
  pick.index = name.index;
  tell_producers(scene_, pick);
}

Point Steering::drag(const SceneMember& from, Drag drag) {
  if (drag.id == 0) {
    if (dragger_ != &from) return {};
    dragger_ = nullptr;
    tell_producers(scene_, Drag{});
    return {};
  }
  if (dragger_ != nullptr && dragger_ != &from) {
    throw Error(ErrorCode::busy, "", "another viewer is dragging a body");
  }
  InstanceName name = name_of(scene_.scene, drag.id);
  const Transform pose =
      rigid_pose(*scene_.scene.version(), {scene_.scene.find_node(name.node), name.index});
  drag.point = to_point(pose.linear * to_vector(drag.local) + pose.position);
  drag.node = std::move(name.node);
  drag.index = name.index;
  dragger_ = &from;
  tell_producers(scene_, drag);
  return drag.point;
}

void Steering::update_demand() {
  bool watched = false;
  bool due = false;
  heeding_.clear();
  for (SceneMember* member : scene_.members) {
    if (member->heeds_demand()) heeding_.push_back(member);
    due = member->is_due() || due;
    watched = watched || member->view_count() > 0;
  }
  // While views are busy, a demand that has not been met stands.
  if (due || !watched) announce_demand(due);
}

void Steering::announce_demand(bool wanted) {
  for (SceneMember* member : heeding_) member->on_demand(wanted);
}

void Steering::leave(const SceneMember& member) {
  drag(member, {});
  superseded_.erase(&member);
  for (auto& [producer, console] : consoles_) {
    if (console.owner == &member) console.owner = nullptr;
  }
  update_demand();
  tell_viewers();
}

void Steering::tell_viewers() {
  for (SceneMember* member : scene_.members) member->on_news();
}

}  // namespace oriel::server
