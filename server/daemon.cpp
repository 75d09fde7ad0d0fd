#include "server/daemon.hpp"

#include "protocol/machine.hpp"
#include "server/replicas/follower.hpp"
#include "server/replicas/replica.hpp"

namespace oriel::server {

Status Daemon::status() {
  Status result = counts;
  result.version = ORIEL_VERSION;
  result.device = render.device().name;
  result.software = render.device().cpu;
  result.uptime_seconds = std::chrono::duration<double>(Clock::now() - started).count();
  result.memory_bytes = resident_memory_bytes();
  render.report(result);
  result.scenes = scenes.status();
  for (const SceneStatus& scene : result.scenes) result.views += scene.views;
  result.replicas = followers.size();
  if (replica != nullptr) {
    result.source = host_and_port(replica->source());
    result.caught_up = replica->caught_up();
  }
  return result;
}

void Daemon::tell_followers() {
  for (Follower* follower : followers) follower->on_news();
}

}  // namespace oriel::server
