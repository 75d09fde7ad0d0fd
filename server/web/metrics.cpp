// The daemon's status in Prometheus's text format, version 0.0.4.

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "server/web/http.hpp"

namespace oriel::server::web {
namespace {

std::string label(std::string_view name, std::string_view value) {
  std::string text = fmt::format("{}=\"", name);
  for (const char letter : value) {
    if (letter == '\\' || letter == '"' || letter == '\n') text += '\\';
    text += letter == '\n' ? 'n' : letter;
  }
  return text + '"';
}

class Exposition {
 public:
  /// The samples that follow belong to this metric. Counters are those that end in `_total`.
  Exposition& metric(std::string_view name, std::string_view help) {
    name_ = name;
    text_ += fmt::format("# HELP oriel_{0} {1}\n# TYPE oriel_{0} {2}\n", name, help,
                         name.ends_with("_total") ? "counter" : "gauge");
    return *this;
  }

  template <class Number>
  void sample(Number value, const std::string& labels = {}) {
    text_ += fmt::format("oriel_{}{} {}\n", name_, labels.empty() ? "" : "{" + labels + "}", value);
  }

  template <class Number>
  void of_scenes(const Status& status, Number SceneStatus::* member) {
    for (const SceneStatus& scene : status.scenes)
      sample(scene.*member, label("scene", scene.name));
  }

  std::string take() { return std::move(text_); }

 private:
  std::string text_;
  std::string_view name_;
};

void add_scenes(Exposition& out, const Status& s) {
  out.metric("scene_step", "The scene's last step.").of_scenes(s, &SceneStatus::step);
  out.metric("scene_time_seconds", "Its simulation time.").of_scenes(s, &SceneStatus::time);
  out.metric("scene_episode", "Its episode.").of_scenes(s, &SceneStatus::episode);
  out.metric("scene_nodes", "Its nodes.").of_scenes(s, &SceneStatus::nodes);
  out.metric("scene_instances", "Its instances.").of_scenes(s, &SceneStatus::instances);
  out.metric("scene_resource_bytes", "Its meshes and textures.")
      .of_scenes(s, &SceneStatus::resource_bytes);
  out.metric("scene_memory_bytes", "What counts against its quota.")
      .of_scenes(s, &SceneStatus::memory_bytes);
  out.metric("scene_views", "Its open views.").of_scenes(s, &SceneStatus::views);
  out.metric("producer_connected", "Whether the producer is connected.");
  for (const SceneStatus& scene : s.scenes) {
    for (const ProducerStatus& producer : scene.producers) {
      out.sample(int{producer.connected},
                 label("scene", scene.name) + "," + label("producer", producer.name));
    }
  }
}

/// Counting takes one itself, so there is no sample once they have run out.
void add_descriptors(Exposition& out) {
  std::error_code error;
  const std::filesystem::directory_iterator open("/proc/self/fd", error);
  out.metric("descriptors", "Open files and sockets.");
  if (!error) out.sample(std::distance(open, {}) - 1);
}

}  // namespace

std::string metrics_text(Daemon& daemon, const Grant& grant) {
  const Status s = daemon.status(grant);
  Exposition out;
  out.metric("info", "The release and the device.")
      .sample(1, label("version", s.version) + "," + label("device", s.device));
  out.metric("software", "Whether it renders on the CPU.").sample(int{s.software});
  out.metric("uptime_seconds", "Time since the start.").sample(s.uptime_seconds);
  add_scenes(out, s);
  if (!grant.scene.empty()) return out.take();

  out.metric("connections", "Open connections of every kind.").sample(s.connections);
  out.metric("views", "Open views.").sample(s.views);
  out.metric("replicas", "Daemons that follow this one.").sample(s.replicas);
  if (!s.source.empty()) {
    out.metric("caught_up", "Whether this replica is in step with its source.")
        .sample(int{s.caught_up}, label("source", s.source));
  }
  out.metric("steps_applied_total", "Steps applied.").sample(s.steps_applied);
  out.metric("steps_merged_total", "Steps that clients merged.").sample(s.steps_merged);
  out.metric("steps_refused_total", "Steps refused.").sample(s.steps_refused);
  out.metric("captures_total", "Captures answered.").sample(s.captures);
  out.metric("frames_sent_total", "Frames of views.").sample(s.frames_sent);
  out.metric("frames_shared_total", "Those drawn for another view.").sample(s.frames_shared);
  out.metric("frames_dropped_total", "Steps that views skipped.").sample(s.frames_dropped);
  out.metric("received_bytes_total", "Read from sockets.").sample(s.bytes_received);
  out.metric("sent_bytes_total", "Written to sockets.").sample(s.bytes_sent);
  out.metric("shared_bytes_total", "Pixels sent through shared memory.").sample(s.bytes_shared);
  out.metric("memory_bytes", "Resident memory.").sample(s.memory_bytes);
  out.metric("device_memory_bytes", "Buffers and textures.").sample(s.device_memory_bytes);
  const RenderThread::Condition device = daemon.render.condition();
  out.metric("device_objects", "OpenGL objects.").sample(device.usage.objects);
  out.metric("device_restarts_total", "Times that the device was reset or ran out of memory.")
      .sample(device.restarts);
  out.metric("device_busy_seconds", "How long the present draw has taken.")
      .sample(to_seconds(device.busy));
  add_descriptors(out);

  // A pass may run more than once in a picture, but a series may appear only once.
  std::map<std::string, double> passes;
  for (const PassStatus& pass : s.passes) passes[pass.name] += pass.milliseconds / 1000;
  out.metric("pass_seconds", "The device's time for each pass of the last picture.");
  for (const auto& [name, seconds] : passes) out.sample(seconds, label("pass", name));
  return out.take();
}

}  // namespace oriel::server::web
