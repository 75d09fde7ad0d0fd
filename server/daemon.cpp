#include "server/daemon.hpp"

#include "protocol/machine.hpp"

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
  return result;
}

}  // namespace oriel::server
