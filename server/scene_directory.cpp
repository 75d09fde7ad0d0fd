#include "server/scene_directory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/error.hpp"
#include "protocol/text.hpp"
#include "server/daemon.hpp"
#include "server/limits.hpp"
#include "server/recording/scene_recording.hpp"

namespace oriel::server {
namespace {

SceneStatus status_of(HostedScene& hosted) {
  const SceneVersion& version = *hosted.scene.version();
  SceneStatus status{.name = hosted.name,
                     .step = version.step,
                     .time = version.time,
                     .episode = version.episode,
                     .nodes = version.node_count,
                     .instances = version.instance_count,
                     .resource_bytes = hosted.scene.resources().size_bytes()};
  for (const SceneMember* member : hosted.members) status.views += member->view_count();
  status.producers = hosted.producers();
  return status;
}

}  // namespace

std::vector<ProducerStatus> HostedScene::producers() const {
  std::vector<ProducerStatus> all;
  scene.version()->producers.for_each([&](Slot, const SceneProducer& producer) {
    if (producer.name.empty()) return;
    const bool connected = std::ranges::any_of(
        members, [&](const SceneMember* member) { return member->is_producer(producer.name); });
    all.push_back({producer.name, producer.step, connected});
  });
  return all;
}

void HostedScene::show(const Snapshot& next) {
  scene.adopt(next.version);
  earlier = next.earlier;
  ++steps_applied;
  for (SceneMember* member : members) member->update_views();
}

SceneRecording* HostedScene::recorded_by(Daemon& daemon, bool afresh) {
  if (daemon.record_folder.empty()) return nullptr;
  if (!recording || (afresh && recording->progress().failure)) SceneRecording::start(daemon, *this);
  return recording.get();
}

bool HostedScene::is_replay() const { return recording && recording->recorder() == nullptr; }

HostedScene& SceneDirectory::enter(const std::string& name, SceneMember& member) {
  check_name(name, "scene");
  if (scenes_.size() >= kMaxScenes && !scenes_.contains(name)) {
    throw Error(ErrorCode::limit_exceeded, "scene",
                fmt::format("the daemon already holds its limit of {} scenes", kMaxScenes));
  }
  const auto [entry, is_new] = scenes_.try_emplace(name);
  HostedScene& scene = entry->second;
  if (is_new) {
    scene.name = name;
    scene.key = new_key();
  }
  idle_.remove(scene.key);
  scene.members.push_back(&member);
  return scene;
}

void SceneDirectory::leave(HostedScene& scene, SceneMember& member) {
  std::erase(scene.members, &member);
  scene.steering.leave(member);
  if (!scene.members.empty()) return;
  if (scene.steps_applied == 0) {
    forget_(scene.key);
    scenes_.erase(scenes_.find(scene.name));
    return;
  }
  idle_.push_back(scene.key);
  if (idle_.size() > kIdleScenesOnDevice) {
    forget_(idle_.front());
    idle_.pop_front();
  }
}

void SceneDirectory::replay(const std::string& name, const std::string& path) {
  HostedScene& scene = scenes_[name];
  scene.name = name;
  scene.key = new_key();
  SceneRecording::replay(scene, path);
}

void SceneDirectory::finish_recordings() {
  for (auto& [name, scene] : scenes_) {
    if (const auto recording = std::exchange(scene.recording, nullptr)) recording->finish(scene);
  }
}

std::vector<SceneStatus> SceneDirectory::status() {
  std::vector<SceneStatus> all;
  for (auto& [name, hosted] : scenes_) all.push_back(status_of(hosted));
  return all;
}

}  // namespace oriel::server
