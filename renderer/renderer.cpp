#include "renderer/renderer.hpp"

#include <cassert>
#include <chrono>
#include <deque>
#include <map>

#include "renderer/frame.hpp"
#include "renderer/gl/context.hpp"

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
      : context(options.device), resources(options), passes(context.device(), resources) {}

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
  std::chrono::steady_clock::time_point last_sweep;
};

Renderer::Renderer(const RendererOptions& options) : state_(std::make_unique<State>(options)) {}

Renderer::~Renderer() = default;

const DeviceInfo& Renderer::device() const { return state_->context.device(); }

bool Renderer::prepare(const RenderJob& job) {
  const TexturePtr& image = job.settings.environment.image;
  const bool environment = image == nullptr || state_->resources.environments.request(image);
  return state_->scenes[job.scene].request(*job.version, state_->resources) && environment;
}

void Renderer::submit(const RenderJob& job) {
  State& state = *state_;
  try {
    // An older job may be of this scene, whose buffers were unbound since: see bindings.glsl.
    if (state.flights.size() > 1) state.flights[state.flights.size() - 2]->fence.wait();
    state.sweep();
    // So that all resources are prepared side by side, and not each as it is reached.
    prepare(job);
    const auto start = std::chrono::steady_clock::now();
    DeviceScene& scene = state.scenes[job.scene];
    scene.update(job.version, state.resources);
    scene.bind(state.resources);
    const std::chrono::duration<double, std::milli> update =
        std::chrono::steady_clock::now() - start;

    gl::PassTimer timer = std::exchange(state.spare_timer, {});
    timer.start();
    std::vector<Images> images = state.passes.draw(job, scene, timer);
    gl::check_errors("drawing");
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
