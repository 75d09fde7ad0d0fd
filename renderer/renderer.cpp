#include "renderer/renderer.hpp"

#include <cassert>
#include <chrono>
#include <deque>
#include <map>

#include "renderer/frame.hpp"
#include "renderer/gl/context.hpp"
#include "renderer/stand_ins.hpp"
#include "renderer/understudy.hpp"

namespace oriel {
namespace {

using Clock = std::chrono::steady_clock;

/// What is uploaded between two frames of other views: some tens of milliseconds.
constexpr std::int64_t kUploadRation = 16 << 20;

}  // namespace

class Renderer::State {
 public:
  /// A job on its way through the device.
  struct Flight {
    RenderResult result;
    gl::PassTimer timer;
    double update_milliseconds;
    gl::Fence fence;
  };

  explicit State(const RendererOptions& options)
      : context(options.device),
        compute_passes(options.compute_passes.value_or(!context.device().cpu)),
        on_prepared(options.on_prepared),
        resources(options),
        passes(compute_passes, resources),
        understudy(options) {}

  DeviceScene& scene_of(const RenderJob& job) {
    const auto found = scenes.find(job.scene);
    if (found != scenes.end() && found->second.is_oversized_for(*job.version)) scenes.erase(found);
    return scenes.try_emplace(job.scene, context.device().cpu && !compute_passes).first->second;
  }

  /// Starts preparing the job's resources, all side by side, in a new round of the intake.
  DeviceScene::Lack request(const RenderJob& job, bool rationed) {
    Intake& intake = resources.workshop.intake;
    intake = {.round = intake.round + 1};
    if (rationed) intake.allowance = kUploadRation;
    has_environment(job);
    return scene_of(job).request(*job.version, resources);
  }

  bool has_environment(const RenderJob& job) {
    const TexturePtr& image = job.settings.environment.image;
    const bool projectors = Lighting::request(*job.version, resources.textures);
    return (image == nullptr || resources.environments.request(image)) && projectors;
  }

  DeviceScene& update(const RenderJob& job) {
    // An older job may be of this scene, whose buffers were unbound since: see bindings.glsl.
    if (flights.size() > 1) flights[flights.size() - 2]->fence.wait();
    DeviceScene& scene = scene_of(job);
    scene.update(job.version, resources);
    return scene;
  }

  /// For a job whose other resources are ready.
  bool has_trees(const RenderJob& job) {
    return media_of(*job.version).empty() || passes.request_trees(job, update(job));
  }

  /// Whether somebody would notice a pause: another scene is being drawn, or this one is watched.
  bool has_company(const RenderJob& job) const {
    const auto recently = Clock::now() - std::chrono::seconds(10);
    const std::optional<Clock::time_point> watched = stand_ins.last_drawn(job.scene);
    return (job.scene == last_scene ? drawn_other : drawn_last) > recently ||
           (watched && (job.view != 0 || *watched > recently));
  }

  void note_drawn(const RenderJob& job, const SceneFeatures& features) {
    if (std::exchange(last_scene, job.scene) != job.scene) drawn_other = drawn_last;
    drawn_last = Clock::now();
    understudy.note_drawn(Understudy::role_of(job, features));
    stand_ins.note_drawn(job, features);
  }

  /// `Renderer::prepare`, for a job that must not hold up others.
  bool prepare_in_company(const RenderJob& job) {
    const DeviceScene::Lack lack = request(job, true);
    const Intake intake = resources.workshop.intake;
    const bool whole = lack.empty() && has_environment(job);
    Performance wanted{job};
    if (lack.empty()) {
      scene_of(job).note_whole();
    } else if (scene_of(job).waits_for(job.version, intake.awaited_bytes)) {
      return request(job, false).empty() && prepare_in_company(job);
    } else {
      wanted.job.version = scene_of(job).without(*job.version, lack);
    }
    wanted.features = update(wanted.job).features(wanted.job);
    if (intake.deferred && on_prepared) on_prepared();
    if (whole) {
      const std::string role = Understudy::role_of(job, wanted.features);
      if (understudy.knows(role)) return true;
      understudy.rehearse(role, job);
    }

    if (job.view == 0 || (!whole && intake.awaited_bytes < kAwaitedBytes)) return false;
    if (!has_environment(job) && stand_ins.is_outrun(job)) return false;
    std::optional<Performance> found = stand_ins.find(std::move(wanted), [&](const auto& each) {
      return has_environment(each.job) &&
             understudy.knows(Understudy::role_of(each.job, each.features));
    });
    if (found) booked = {job.version, *std::move(found), intake.deferred};
    return booked.has_value();
  }

  /// Resources die with the versions that hold them, on any thread, so they are looked for.
  void sweep() {
    const auto now = Clock::now();
    if (now - last_sweep < std::chrono::milliseconds(100)) return;
    last_sweep = now;
    resources.drop_unused();
  }

  /// The stand-in that `prepare` chose for the next `submit`.
  struct Booking {
    VersionPtr in_place_of;
    Performance performance;
    /// The next frame can already show more.
    bool more_is_ready;
  };

  gl::Context context;
  const bool compute_passes;
  const std::function<void()> on_prepared;
  Resources resources;
  std::map<std::uint64_t, DeviceScene> scenes;
  FramePasses passes;
  std::deque<std::unique_ptr<Flight>> flights;
  gl::PassTimer spare_timer;
  StandIns stand_ins;
  std::optional<Booking> booked;
  Understudy understudy;
  Clock::time_point last_sweep;
  /// The scene that was drawn last, when that was, and when another was.
  std::uint64_t last_scene = 0;
  Clock::time_point drawn_last = Clock::time_point::min();
  Clock::time_point drawn_other = drawn_last;
};

Renderer::Renderer(const RendererOptions& options) : state_(std::make_unique<State>(options)) {}

Renderer::~Renderer() = default;

const DeviceInfo& Renderer::device() const { return state_->context.device(); }

bool Renderer::prepare(const RenderJob& job) {
  State& state = *state_;
  state.booked.reset();
  try {
    if (state.has_company(job)) {
      return state.prepare_in_company(job) && (state.booked || state.has_trees(job));
    }
    state.scene_of(job).note_whole();
    return state.request(job, false).empty() && state.has_environment(job) && state.has_trees(job);
  } catch (...) {
    forget(job.scene);
    throw;
  }
}

bool Renderer::submit(const RenderJob& asked) {
  State& state = *state_;
  std::optional<State::Booking> booked = std::exchange(state.booked, std::nullopt);
  if (booked && (asked.view == 0 || booked->in_place_of != asked.version)) booked.reset();
  if (booked) {
    RenderJob& chosen = booked->performance.job;
    RenderJob both = asked;
    both.version = std::move(chosen.version);
    both.settings = std::move(chosen.settings);
    chosen = std::move(both);
  }
  const RenderJob& job = booked ? booked->performance.job : asked;
  try {
    state.sweep();
    state.request(job, false);
    const auto start = Clock::now();
    DeviceScene& scene = state.update(job);
    scene.bind(state.resources);
    const std::chrono::duration<double, std::milli> update = Clock::now() - start;

    const SceneFeatures features = booked ? booked->performance.features : scene.features(job);
    gl::PassTimer timer = std::exchange(state.spare_timer, {});
    timer.start();
    RenderResult result{.images = state.passes.draw(job, scene, features, timer),
                        .provisional = booked.has_value(),
                        .unsettled = (booked && booked->more_is_ready) || state.passes.unsettled()};
    gl::check_errors("drawing");
    const bool finished = !result.images.empty() || job.cameras.empty();
    if (finished) state.note_drawn(job, features);
    state.flights.push_back(
        std::make_unique<State::Flight>(std::move(result), std::move(timer), update.count()));
    return finished;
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
  RenderResult result = std::move(flight->result);
  result.passes = flight->timer.times();
  result.passes.insert(result.passes.begin(), {"update", flight->update_milliseconds});
  state_->spare_timer = std::move(flight->timer);
  return result;
}

void Renderer::forget(std::uint64_t scene) {
  state_->scenes.erase(scene);
  state_->stand_ins.forget(scene);
  state_->resources.drop_unused();
}

const GlassStatus& Renderer::glass_status() const { return state_->passes.glass_status(); }

std::uint64_t Renderer::memory_bytes() const { return gl::allocated_bytes(); }

}  // namespace oriel
