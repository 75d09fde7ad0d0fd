#include "server/web/timeline.hpp"

#include <cmath>

#include "server/recording/playhead.hpp"
#include "server/web/keys.hpp"

namespace oriel::server::web {
namespace {

Json moment_json(const Moment& moment) {
  return json_object({{"index", moment.index},
                      {"step", moment.step},
                      {"time", moment.time},
                      {"episode", moment.episode}});
}

template <class T>
std::optional<T> optional_key(const Keys& keys, std::string_view key) {
  T value{};
  return keys.update(key, value) ? std::optional(value) : std::nullopt;
}

}  // namespace

Timeline::Timeline(Client& client, Room& room, PageOutlet& out)
    : client_(client), room_(room), out_(out) {
  client.playhead().watch([&out] { out.wake(); });
}

void Timeline::seek(std::uint64_t request, const Json& message) {
  const Keys keys(message, {"index", "time", "episode", "by", "speed", "loop"});
  const double by = keys.get("by", 0.0);
  if (by != std::trunc(by) || std::abs(by) > 1e9) {
    throw Error(ErrorCode::out_of_range, "by", "must be a whole number of steps, up to a billion");
  }
  client_.playhead().seek({.goal = {.index = optional_key<std::uint64_t>(keys, "index"),
                                    .time = optional_key<double>(keys, "time"),
                                    .episode = optional_key<std::uint64_t>(keys, "episode"),
                                    .by = static_cast<std::int64_t>(by)},
                           .speed = optional_key<double>(keys, "speed"),
                           .loop = optional_key<bool>(keys, "loop"),
                           .done = [this, request](const Error* failure) {
                             if (failure != nullptr)
                               return out_.error(request, Failure::from(*failure));
                             out_.result(request, event());
                           }});
}

const SceneWatch* Timeline::watch_past() {
  const HostedScene* past = client_.playhead().past();
  if (past == nullptr) {
    past_.reset();
    return nullptr;
  }
  // No revision of the past may be one that the page has had for something else.
  if (!past_) past_.emplace(past->scene.version(), ++excursions_ << 32);
  past_->catch_up(past->scene.version());
  return &*past_;
}

std::shared_ptr<const NodeTree> Timeline::tree() {
  const SceneWatch* past = watch_past();
  return past != nullptr ? past->tree() : room_.tree();
}

void Timeline::send_events() {
  if (!out_.wants_events()) return;
  const HostedScene& live = client_.hosted();
  const SceneWatch* past = watch_past();
  if (past != nullptr) renew(scene_event_, past->event(live.producers()));
  if (live.recording && live.recording->progress().written) {
    Json timeline = event();
    add_members(timeline, {{"type", "timeline"}});
    renew(timeline_event_, timeline);
  }
  const auto& [scene, viewers, controls] = room_.events();
  out_.send_events({past != nullptr ? scene_event_ : scene, viewers, controls, timeline_event_},
                   past != nullptr ? client_.playhead().consoles() : live.steering.consoles());
}

Json Timeline::event() const {
  const std::shared_ptr<SceneRecording>& recording = client_.hosted().recording;
  if (!recording) return json_object();
  const Playhead& playhead = client_.playhead();
  const Recorder::Progress& progress = recording->progress();
  // Another process may still be writing the file of a replay.
  Moment last = progress.written.value_or(Moment());
  if (playhead.past() != nullptr && playhead.last().index > last.index) last = playhead.last();
  std::vector<std::string> warnings = playhead.warnings();
  if (progress.failure) warnings.push_back("the recording has stopped: " + *progress.failure);
  return json_object({{"replay", recording->recorder() == nullptr},
                      {"last", moment_json(last)},
                      {"at", playhead.past() != nullptr ? moment_json(playhead.moment()) : Json()},
                      {"speed", playhead.speed()},
                      {"loop", playhead.loops()},
                      {"warnings", warnings}});
}

}  // namespace oriel::server::web
