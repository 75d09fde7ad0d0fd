#include "server/daemon.hpp"

#include "protocol/machine.hpp"
#include "server/replicas/follower.hpp"
#include "server/replicas/replica.hpp"

namespace oriel::server {

Status Daemon::status(const Grant& grant) {
  Status result;
  if (grant.scene.empty()) {
    result = counts;
    result.memory_bytes = resident_memory_bytes();
    result.replicas = followers.size();
  }
  result.version = ORIEL_VERSION;
  result.device = render.device().name;
  result.software = render.device().cpu;
  result.uptime_seconds = to_seconds(Clock::now() - started);
  result.scenes = scenes.status();
  result.limits = limits.values();
  if (grant.scene.empty()) {
    render.report(result);
  } else {
    std::erase_if(result.scenes,
                  [&](const SceneStatus& scene) { return scene.name != grant.scene; });
  }
  for (const SceneStatus& scene : result.scenes) result.views += scene.views;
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
