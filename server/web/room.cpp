#include "server/web/room.hpp"

#include <algorithm>

#include "protocol/json_writer.hpp"

namespace oriel::server::web {
namespace {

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

void renew(Bytes& text, const Json& event) {
  Bytes fresh = bytes_of(to_string(event));
  if (!std::ranges::equal(text, fresh)) text = std::move(fresh);
}

std::shared_ptr<Room> Room::of(Daemon& daemon, HostedScene& scene) {
  for (SceneMember* member : scene.members) {
    if (auto* room = dynamic_cast<Room*>(member)) return room->shared_from_this();
  }
  return std::make_shared<Room>(daemon, scene.name);
}

Room::Room(Daemon& daemon, const std::string& scene)
    : daemon_(daemon), scene_(daemon.scenes.enter(scene, *this)), watch_(scene_.scene.version()) {}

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
    watch_.catch_up(scene_.scene.version());
    renew(events_[0], watch_.event(scene_.producers()));
    renew(events_[2], controls_event());
  }
  if (std::exchange(visitors_changed_, false)) renew(events_[1], viewers_event());
  return events_;
}

const std::shared_ptr<const NodeTree>& Room::tree() {
  watch_.catch_up(scene_.scene.version());
  return watch_.tree();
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
