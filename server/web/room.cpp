#include "server/web/room.hpp"

#include <algorithm>

#include "protocol/json_writer.hpp"

namespace oriel::server::web {
namespace {

/// Counts and ids are left out: those of contacts and particles change with every step.
bool listed_alike(const SceneNode* before, const SceneNode* now) {
  if (before == nullptr || now == nullptr) return false;
  const auto& [old_worlds, worlds] = std::tie(before->instances.worlds, now->instances.worlds);
  return before->serial == now->serial && before->layer == now->layer &&
         (before->count != now->count || old_worlds.same_as(worlds) ||
          std::ranges::equal(old_worlds, worlds));
}

void renew(Bytes& text, const Json& event) {
  Bytes fresh = bytes_of(to_string(event));
  if (!std::ranges::equal(text, fresh)) text = std::move(fresh);
}

Json control_json(const std::string& producer, const Control& control, bool connected) {
  constexpr std::array kKinds{"button", "toggle", "slider", "pause", "step"};
  const bool slider = control.kind == ControlKind::slider;
  const bool toggle = !slider && !control.is_pressed();
  Json json = json_object({{"producer", producer},
                           {"name", control.name},
                           {"kind", kKinds.at(static_cast<std::size_t>(control.kind))},
                           {"value", toggle ? to_json(control.value != 0) : to_json(control.value)},
                           {"connected", connected}});
  if (slider)
    add_members(json, {{"min", control.min}, {"max", control.max}, {"step", control.step}});
  return json;
}

}  // namespace

Bytes bytes_of(std::string text) {
  const auto held = std::make_shared<const std::string>(std::move(text));
  return {held, std::as_bytes(std::span(*held))};
}

std::shared_ptr<Room> Room::of(Daemon& daemon, HostedScene& scene) {
  for (SceneMember* member : scene.members) {
    if (auto* room = dynamic_cast<Room*>(member)) return room->shared_from_this();
  }
  return std::make_shared<Room>(daemon, scene.name);
}

Room::Room(Daemon& daemon, const std::string& scene)
    : daemon_(daemon), scene_(daemon.scenes.enter(scene, *this)), seen_(scene_.scene.version()) {}

Room::~Room() { daemon_.scenes.leave(scene_, *this); }

std::uint64_t Room::enter(Visitor visitor) {
  visitors_.emplace(++last_visitor_, std::move(visitor));
  change(last_visitor_);
  return last_visitor_;
}

void Room::leave(std::uint64_t number) {
  visitors_.erase(number);
  visitors_changed_ = true;
  on_news();
}

Room::Visitor& Room::change(std::uint64_t number) {
  visitors_changed_ = true;
  on_news();
  return visitors_.at(number);
}

void Room::on_news() {
  scene_changed_ = true;
  for (const auto& [number, visitor] : visitors_) visitor.wake();
}

const Room::Events& Room::events() {
  if (std::exchange(scene_changed_, false)) {
    catch_up();
    renew(events_[0], scene_event());
    renew(events_[2], controls_event());
  }
  if (std::exchange(visitors_changed_, false)) renew(events_[1], viewers_event());
  return events_;
}

const std::shared_ptr<const NodeTree>& Room::tree() {
  catch_up();
  return tree_;
}

void Room::catch_up() {
  const VersionPtr before = std::exchange(seen_, scene_.scene.version());
  bool same_tree = true;
  seen_->nodes.for_each_change(before->nodes, [&](Slot, const auto* old, const auto* now) {
    same_tree = same_tree && listed_alike(old, now);
  });
  const auto count_changes = [&](const auto& items, const auto& earlier, std::uint64_t& revision) {
    items.for_each_change(earlier, [&](Slot, const auto* old, const auto* now) {
      ++revision;
      same_tree = same_tree && old != nullptr && now != nullptr && old->name == now->name;
    });
  };
  count_changes(seen_->materials, before->materials, materials_revision_);
  count_changes(seen_->lights, before->lights, lights_revision_);
  if (!same_tree) tree_ = std::make_shared<NodeTree>(tree_->revision() + 1);
  if (seen_->settings != before->settings) ++settings_revision_;
}

Json Room::scene_event() const {
  Json::List producers;
  for (const ProducerStatus& producer : scene_.producers()) {
    producers.push_back(json_object({{"name", producer.name}, {"connected", producer.connected}}));
  }
  return json_object({{"type", "scene"},
                      {"step", seen_->step},
                      {"time", seen_->time},
                      {"episode", seen_->episode},
                      {"nodes", seen_->node_count},
                      {"instances", seen_->instance_count},
                      {"producers", producers},
                      {"tree", tree_->revision()},
                      {"settings", settings_revision_},
                      {"materials", materials_revision_},
                      {"lights", lights_revision_}});
}

Json Room::viewers_event() const {
  Json::List viewers;
  for (const auto& [number, visitor] : visitors_) {
    viewers.push_back(
        json_object({{"viewer", number},
                     {"name", visitor.name},
                     {"role", std::string_view(visitor.role == Role::edit ? "edit" : "view")},
                     {"state", visitor.state}}));
  }
  return json_object({{"type", "viewers"}, {"viewers", viewers}});
}

Json Room::controls_event() const {
  Json::List controls;
  bool steerable = false;
  for (const auto& [producer, console] : scene_.steering.consoles()) {
    const bool connected = console.owner != nullptr;
    steerable = steerable || (connected && console.panel.steerable);
    for (const Control& control : console.panel.controls) {
      controls.push_back(control_json(producer, control, connected));
    }
  }
  return json_object({{"type", "controls"}, {"controls", controls}, {"steerable", steerable}});
}

}  // namespace oriel::server::web
