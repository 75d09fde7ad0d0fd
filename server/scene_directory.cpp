#include "server/scene_directory.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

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
                     .resource_bytes = hosted.scene.resources().size_bytes(),
                     .memory_bytes = hosted.quota->measure(version),
                     .temporary = hosted.temporary};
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
  has_content = true;
  if (quota) quota->measure(*next.version);
  for (SceneMember* member : members) member->update_views();
}

SceneRecording* HostedScene::recorded_by(Daemon& daemon, bool afresh) {
  if (daemon.record_folder.empty()) return nullptr;
  if (!recording || (afresh && recording->progress().failure)) SceneRecording::start(daemon, *this);
  return recording.get();
}

bool HostedScene::is_replay() const { return recording && recording->recorder() == nullptr; }

HostedScene& SceneDirectory::enter(const std::string& name, SceneMember& member, bool to_edit) {
  check_name(name, "scene");
  const auto known = scenes_.find(name);
  const bool claims = to_edit && (known == scenes_.end() || !known->second.claimed);
  if (claims) limits_.check(Limit::scenes, claimed_scenes_ + 1, "scene");
  HostedScene& scene = find_or_make(name);
  scene.claimed |= claims;
  claimed_scenes_ += claims ? 1 : 0;
  scene.deserted_at.reset();
  idle_.remove(scene.key);
  scene.members.push_back(&member);
  return scene;
}

void SceneDirectory::leave(HostedScene& scene, SceneMember& member) {
  std::erase(scene.members, &member);
  scene.steering.leave(member);
  if (std::ranges::any_of(scene.members, &SceneMember::is_visitor)) return;
  if (scene.members.empty() && !scene.has_content) return erase(scene);
  idle_.remove(scene.key);
  idle_.push_back(scene.key);
  if (idle_.size() > kIdleScenesOnDevice) {
    forget_(idle_.front());
    idle_.pop_front();
  }
  scene.deserted_at = Clock::now();
  check_expiry(scene);
}

void SceneDirectory::remove(HostedScene& scene) {
  for (SceneMember* member : scene.members) member->on_removal();
  end_recording(scene);
  scene.temporary.reset();
  scene.steering.clear();
  auto empty = std::make_shared<SceneVersion>();
  empty->episode = scene.scene.version()->episode + 1;
  scene.show({std::move(empty)});
  scene.has_content = false;
  if (scene.members.empty()) erase(scene);
}

HostedScene& SceneDirectory::find_or_make(const std::string& name) {
  const auto [entry, is_new] = scenes_.try_emplace(name);
  HostedScene& scene = entry->second;
  if (!is_new) return scene;
  scene.name = name;
  scene.key = new_key();
  scene.scene =
      Scene(std::min<std::uint64_t>(kMaxCachedResourceBytes, limits_[Limit::scene_memory] / 4));
  scene.scene.set_limits(limits_);
  scene.quota.emplace(ledger_);
  return scene;
}

void SceneDirectory::erase(HostedScene& scene) {
  end_recording(scene);
  idle_.remove(scene.key);
  forget_(scene.key);
  claimed_scenes_ -= scene.claimed ? 1 : 0;
  scenes_.erase(scenes_.find(scene.name));
}

void SceneDirectory::check_expiry(HostedScene& scene) {
  if (!scene.temporary || !scene.deserted_at) return;
  const Clock::time_point due =
      *scene.deserted_at +
      std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(*scene.temporary));
  if (due >= scene.checked_at) return;
  scene.checked_at = due;
  later_(due - Clock::now(), [this, name = scene.name, due] {
    const auto found = scenes_.find(name);
    if (found == scenes_.end() || found->second.checked_at != due) return;
    HostedScene& checked = found->second;
    checked.checked_at = Clock::time_point::max();
    const bool expired = checked.temporary && checked.deserted_at &&
                         to_seconds(Clock::now() - *checked.deserted_at) >= *checked.temporary;
    if (!expired) return check_expiry(checked);
    spdlog::info("the temporary scene {} has expired", in_quotes(name));
    remove(checked);
  });
}

void SceneDirectory::replay(const std::string& name, const std::string& path) {
  SceneRecording::replay(find_or_make(name), path, limits_);
}

void SceneDirectory::end_recording(HostedScene& scene) {
  if (!scene.recording) return;
  closing_.remove_if([](const auto& recorder) { return recorder->progress().ended; });
  if (auto recorder = scene.recording->finish(scene)) closing_.push_back(std::move(recorder));
  scene.recording = nullptr;
}

void SceneDirectory::finish_recordings() {
  for (auto& [name, scene] : scenes_) end_recording(scene);
  closing_.clear();
}

std::vector<SceneStatus> SceneDirectory::status() {
  std::vector<SceneStatus> all;
  for (auto& [name, hosted] : scenes_) all.push_back(status_of(hosted));
  return all;
}

}  // namespace oriel::server
