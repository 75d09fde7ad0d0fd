#include "renderer/renderer.hpp"

#include <cassert>
#include <chrono>
#include <deque>
#include <map>

#include "renderer/frame.hpp"
#include "renderer/gl/context.hpp"
#include "renderer/understudy.hpp"

namespace oriel {

class Renderer::State {
 public:
  /// A job on its way through the device.
  struct Flight {
    std::vector<Images> images;
    gl::PassTimer timer;
    double update_milliseconds;
    gl::Fence fence;
  };

  explicit State(const RendererOptions& options)
      : context(options.device),
        resources(options),
        passes(options.compute_passes.value_or(!context.device().cpu), resources),
        understudy(options) {}

  /// Starts preparing the job's resources, all side by side. True if they are ready.
  bool request(const RenderJob& job) {
    const TexturePtr& image = job.settings.environment.image;
    const bool environment = image == nullptr || resources.environments.request(image);
    return scenes[job.scene].request(*job.version, resources) && environment;
  }

  DeviceScene& update(const RenderJob& job) {
    // An older job may be of this scene, whose buffers were unbound since: see bindings.glsl.
    if (flights.size() > 1) flights[flights.size() - 2]->fence.wait();
    DeviceScene& scene = scenes[job.scene];
    scene.update(job.version, resources);
    return scene;
  }

  /// Whether another scene is being drawn, so that somebody would notice a pause.
  bool has_company(std::uint64_t scene) const {
    const auto recently = std::chrono::steady_clock::now() - std::chrono::seconds(10);
    return (scene == last_scene ? drawn_other : drawn_last) > recently;
  }

  void note_drawn(std::uint64_t scene) {
    if (std::exchange(last_scene, scene) != scene) drawn_other = drawn_last;
    drawn_last = std::chrono::steady_clock::now();
  }

  /// Resources die with the versions that hold them, on any thread, so they are looked for.
  void sweep() {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_sweep < std::chrono::milliseconds(100)) return;
    last_sweep = now;
    resources.drop_unused();
  }

  gl::Context context;
  Resources resources;
  std::map<std::uint64_t, DeviceScene> scenes;
  FramePasses passes;
  std::deque<std::unique_ptr<Flight>> flights;
  gl::PassTimer spare_timer;
  Understudy understudy;
  std::chrono::steady_clock::time_point last_sweep;
  /// The scene that was drawn last, when that was, and when another was.
  std::uint64_t last_scene = 0;
  std::chrono::steady_clock::time_point drawn_last = std::chrono::steady_clock::time_point::min();
  std::chrono::steady_clock::time_point drawn_other = drawn_last;
};

Renderer::Renderer(const RendererOptions& options) : state_(std::make_unique<State>(options)) {}

Renderer::~Renderer() = default;

const DeviceInfo& Renderer::device() const { return state_->context.device(); }

bool Renderer::prepare(const RenderJob& job) {
  State& state = *state_;
  if (!state.request(job)) return false;
  if (!state.has_company(job.scene)) return true;
  try {
    const SceneFeatures features = state.update(job).instances().features(job.layers);
    return state.understudy.rehearse(Understudy::role_of(job, features), job);
  } catch (...) {
    forget(job.scene);
    throw;
  }
}

void Renderer::submit(const RenderJob& job) {
  State& state = *state_;
  try {
    state.sweep();
    state.request(job);
    const auto start = std::chrono::steady_clock::now();
    DeviceScene& scene = state.update(job);
    scene.bind(state.resources);
    const std::chrono::duration<double, std::milli> update =
        std::chrono::steady_clock::now() - start;

    gl::PassTimer timer = std::exchange(state.spare_timer, {});
    timer.start();
    std::vector<Images> images = state.passes.draw(job, scene, timer);
    gl::check_errors("drawing");
    state.note_drawn(job.scene);
    state.understudy.note_drawn(Understudy::role_of(job, scene.instances().features(job.layers)));
    state.flights.push_back(
        std::make_unique<State::Flight>(std::move(images), std::move(timer), update.count()));
  } catch (...) {
    // The copy may be half updated, or list shadow tiles that were never drawn.
    forget(job.scene);
    throw;
  }
}

bool Renderer::ready() {
  return !state_->flights.empty() && state_->flights.front()->fence.passed();
}

RenderResult Renderer::collect() {
  assert(!state_->flights.empty());
  const std::unique_ptr<State::Flight> flight = std::move(state_->flights.front());
  state_->flights.pop_front();
  flight->fence.wait();
  RenderResult result{std::move(flight->images), flight->timer.times()};
  result.passes.insert(result.passes.begin(), {"update", flight->update_milliseconds});
  state_->spare_timer = std::move(flight->timer);
  return result;
}

void Renderer::forget(std::uint64_t scene) {
  state_->scenes.erase(scene);
  state_->resources.drop_unused();
}

std::uint64_t Renderer::memory_bytes() const { return gl::allocated_bytes(); }

}  // namespace oriel
