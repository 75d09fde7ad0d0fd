#include "server/web/page.hpp"

#include <fmt/format.h>

#include "protocol/bodies.hpp"
#include "protocol/checks.hpp"
#include "protocol/report_json.hpp"
#include "protocol/text.hpp"

namespace oriel::server::web {
namespace {

/// The fields that the material or light with the message's name sets.
template <class Item>
Json values_of(const SlotTable<Item>& items, std::string_view noun, const FieldTable& fields,
               const Json& message) {
  const auto name = Keys(message, {"name"}).get<std::string>("name");
  for (Slot slot = 0; slot < items.capacity(); ++slot) {
    const Item* found = items.get(slot);
    if (found == nullptr || found->name != name) continue;
    return json_object({{"values", json_of(fields, found->layer)}});
  }
  throw Error(ErrorCode::unknown_name, "name",
              fmt::format("no {} is called {}", noun, in_quotes(name)));
}

}  // namespace

std::string checked_name(std::string name) {
  check_limit(name.size(), kMaxNameLength, "bytes", "name");
  if (!name.empty()) check_name(name, "name");
  return name;
}

Page::Page(Daemon& daemon, WebSocket& socket, PageOutlet& out, const std::string& scene,
           const Grant& grant, std::string name, Clock::duration round_trip)
    : daemon_(daemon),
      socket_(socket),
      out_(out),
      outlet_(daemon, *this),
      client_(daemon, *this, outlet_, {.scene = scene}, grant, round_trip),
      room_(Room::of(daemon, client_.hosted())),
      timeline_(client_, *room_, out),
      questions_(daemon, client_, timeline_, socket, out),
      stills_(daemon, client_, out),
      number_(room_->enter({std::move(name), grant.role, {}, [&out] { out.wake(); }})) {}

Page::~Page() { room_->leave(number_); }

void Page::handle(std::uint64_t request, const std::string& type, const Json& message) {
  static const std::map<std::string_view, Json (Page::*)(const Json&)> at_once{
      {"status", &Page::status},     {"fields", &Page::fields},
      {"settings", &Page::settings}, {"set_settings", &Page::set_settings},
      {"material", &Page::material}, {"set_material", &Page::set_material},
      {"light", &Page::light},       {"set_light", &Page::set_light},
      {"view", &Page::view},         {"close_view", &Page::close_view},
      {"ack", &Page::ack},           {"keyframe", &Page::keyframe},
      {"ping", &Page::ping},         {"presence", &Page::presence},
      {"control", &Page::control},   {"drag", &Page::drag},
      {"plots", &Page::plots},       {"live", &Page::live}};

  const SceneVersion& version = *scene().version();
  if (const auto found = at_once.find(type); found != at_once.end()) {
    out_.result(request, (this->*found->second)(message));
  } else if (const Inspection inspect = inspection_for(type)) {
    questions_.add(request, inspect, message);
  } else if (type == "seek") {
    timeline_.seek(request, message);
  } else if (type == "pick") {
    const Keys keys(message, {"view", "x", "y", "report"});
    const auto drawn = client_.views().picture(open_view(keys));
    stills_.pick(request,
                 PageView::pick(*drawn, version, keys.get<double>("x"), keys.get<double>("y")),
                 keys.get("report", false));
  } else if (type == "screenshot") {
    const Keys keys(message, {"view", "size", "settings"});
    const std::uint32_t number = open_view(keys);
    const auto drawn = client_.views().picture(number);
    stills_.screenshot(request, views_.at(number).screenshot(*drawn, version, keys));
  } else {
    throw Error(ErrorCode::unknown_name, "type", in_quotes(type) + " is not a request");
  }
}

void Page::resume() {
  const SceneVersion& version = *scene().version();
  const bool transparent = !opaque(version, {}).empty();
  if (std::exchange(transparent_, transparent) != transparent) {
    for (const auto& [number, view] : views_) forward(view.properties(version));
  }
  for (const FrameAck& ack : std::exchange(unsent_, {})) forward(ack);
  client_.resume();
  questions_.resume();
  timeline_.send_events();
}

void Page::send(Message message, Budget::Charge pixels) {
  if (message.request != 0) {
    stills_.finish(std::move(message), std::move(pixels));
  } else if (const auto* failure = std::get_if<Failure>(&message.body)) {
    out_.error(0, *failure);
  } else if (const auto* frames = std::get_if<Frames>(&message.body); frames == nullptr) {
    out_.text(json_object({{"type", "ping"}}));
  } else if (!frames->alpha) {
    out_.binary(frame_header(*frames), frames->frames.front().images.front().bytes,
                std::move(pixels));
  } else {
    // The background has just become transparent, and `resume` is about to undo that.
    unsent_.push_back({frames->view, frames->sequence});
    set_timer(Clock::now());
  }
}

std::uint32_t Page::open_view(const Keys& keys) const {
  const auto number = keys.get<std::uint32_t>("view");
  if (views_.contains(number)) return number;
  throw Error(ErrorCode::unknown_name, "view", fmt::format("{} is not open", number));
}

Json Page::status(const Json& message) {
  const Keys none(message, {});
  return oriel::json_of(daemon_.status(client_.grant()));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is in the table of requests
Json Page::fields(const Json& message) {
  const Keys none(message, {});
  return json_object({{"settings", oriel::json_of(settings_fields().fields)},
                      {"material", oriel::json_of(material_fields().fields)},
                      {"light", oriel::json_of(light_fields().fields)}});
}

Json Page::settings(const Json& message) {
  const Keys none(message, {});
  return json_object({{"values", json_of(settings_fields(), scene().version()->settings->layer)}});
}

Json Page::set_settings(const Json& message) {
  forward(Step{.edits = {SetSettings{Keys(message, {"values"}).get<Patch>("values")}}});
  return json_object();
}

Json Page::material(const Json& message) {
  return values_of(scene().version()->materials, "material", material_fields(), message);
}

Json Page::light(const Json& message) {
  return values_of(scene().version()->lights, "light", light_fields(), message);
}

Json Page::set_light(const Json& message) {
  const Keys keys(message, {"name", "values"});
  forward(Step{.edits = {SetLight{keys.get<std::string>("name"), keys.get<Patch>("values")}}});
  return json_object();
}

Json Page::set_material(const Json& message) {
  const Keys keys(message, {"name", "values"});
  forward(Step{.edits = {SetMaterial{keys.get<std::string>("name"), keys.get<Patch>("values")}}});
  return json_object();
}

Json Page::view(const Json& message) {
  const Json* given = message.find("view");
  if (given == nullptr) throw Error(ErrorCode::invalid_argument, "view", "is missing");
  std::uint32_t number = 0;
  read(*given, number);
  const auto old = views_.find(number);
  PageView view = old != views_.end() ? old->second : PageView(number);
  view.update(message, scene());
  forward(view.properties(*scene().version()));
  views_.insert_or_assign(number, std::move(view));
  return json_object();
}

Json Page::close_view(const Json& message) {
  const std::uint32_t number = open_view(Keys(message, {"view"}));
  forward(CloseView{number});
  views_.erase(number);
  return json_object();
}

Json Page::ack(const Json& message) {
  const Keys keys(message, {"view", "sequence", "held_ms"});
  constexpr double kLongestMilliseconds = 1e6;
  const double held = std::clamp(keys.get("held_ms", 0.0), 0.0, kLongestMilliseconds);
  forward(FrameAck{keys.get<std::uint32_t>("view"), keys.get<std::uint64_t>("sequence"),
                   static_cast<float>(held)});
  return json_object();
}

Json Page::keyframe(const Json& message) {
  client_.views().request_key(open_view(Keys(message, {"view"})));
  return json_object();
}

Json Page::ping(const Json& message) {
  const Keys none(message, {});
  forward(Ping{});
  return json_object();
}

Json Page::presence(const Json& message) {
  const Keys keys(message, {"name", "state"});
  const std::string name = checked_name(keys.get<std::string>("name", ""));
  const Json* state = keys.find("state");
  if (state != nullptr) check_limit(to_string(*state).size(), kMaxStateBytes, "bytes", "state");
  Room::Visitor& visitor = room_->change(number_);
  if (keys.find("name") != nullptr) visitor.name = name;
  if (state != nullptr) visitor.state = *state;
  return json_object();
}

Json Page::control(const Json& message) {
  const Keys keys(message, {"producer", "name", "value"});
  // No toggle or slider takes NaN, and a button needs no value.
  double value = std::numeric_limits<double>::quiet_NaN();
  if (const Json* given = keys.find("value"); given != nullptr && given->get<bool>() != nullptr) {
    value = given->boolean() ? 1 : 0;
  } else {
    keys.update("value", value);
  }
  forward(ControlInput{keys.get<std::string>("producer"), keys.get<std::string>("name"), value});
  return json_object();
}

Json Page::drag(const Json& message) {
  const Keys keys(message, {"id", "local", "target"});
  client_.require_edit();
  Drag drag{.id = keys.get<std::uint32_t>("id")};
  if (drag.id != 0) {
    drag.local = keys.get<Point>("local");
    drag.target = keys.get<Point>("target");
    validate(drag);
  }
  return json_object({{"point", client_.hosted().steering.drag(client_, drag)}});
}

Json Page::plots(const Json& message) {
  out_.set_plots(Keys(message, {"enabled"}).get<bool>("enabled"));
  return json_object();
}

Json Page::live(const Json& message) {
  const Keys none(message, {});
  forward(Seek{});
  return json_object();
}

}  // namespace oriel::server::web
