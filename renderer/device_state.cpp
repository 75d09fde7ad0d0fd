#include "renderer/device_state.hpp"

#include <algorithm>
#include <cassert>

namespace oriel {
namespace {

/// What is uploaded between two frames of other views: some tens of milliseconds.
constexpr std::int64_t kUploadRation = 16 << 20;

}  // namespace

DeviceState::DeviceState(const RendererOptions& options, Understudy& understudy)
    : context_(options.device),
      compute_passes_(options.compute_passes.value_or(!context_.device().cpu)),
      on_prepared_(options.on_prepared),
      understudy_(understudy),
      resources_(options),
      passes_(compute_passes_, resources_) {
  passes_.programs().keep_at_most(options.shader_variants);
}

DeviceScene& DeviceState::scene_of(const RenderJob& job) {
  const auto found = scenes_.find(job.scene);
  if (found != scenes_.end() && found->second.is_oversized_for(*job.version)) scenes_.erase(found);
  return scenes_.try_emplace(job.scene, context_.device().cpu && !compute_passes_).first->second;
}

DeviceScene::Lack DeviceState::request(const RenderJob& job, bool rationed) {
  Intake& intake = resources_.workshop.intake;
  intake = {.round = intake.round + 1};
  if (rationed) intake.allowance = kUploadRation;
  has_environment(job);
  return scene_of(job).request(*job.version, resources_);
}

bool DeviceState::has_environment(const RenderJob& job) {
  const TexturePtr& image = job.settings.environment.image;
  const bool projectors = Lighting::request(*job.version, resources_.textures);
  return (image == nullptr || resources_.environments.request(image)) && projectors;
}

DeviceScene& DeviceState::update(const RenderJob& job) {
  // An older job may be of this scene, whose buffers were unbound since: see bindings.glsl.
  if (flights_.size() > 1) flights_[flights_.size() - 2]->fence.wait();
  DeviceScene& scene = scene_of(job);
  scene.update(job.version, resources_);
  return scene;
}

bool DeviceState::has_trees(const RenderJob& job) {
  return !scene_of(job).may_have_glass(*job.version) || passes_.request_trees(job, update(job));
}

bool DeviceState::has_company(const RenderJob& job) const {
  const auto recently = Clock::now() - std::chrono::seconds(10);
  const std::optional<Clock::time_point> watched = stand_ins_.last_drawn(job.scene);
  return (job.scene == last_scene_ ? drawn_other_ : drawn_last_) > recently ||
         (watched && (job.view != 0 || *watched > recently));
}

void DeviceState::note_drawn(const RenderJob& job, const SceneFeatures& features) {
  if (std::exchange(last_scene_, job.scene) != job.scene) drawn_other_ = drawn_last_;
  drawn_last_ = Clock::now();
  understudy_.note_drawn(Understudy::role_of(job, features));
  stand_ins_.note_drawn(job, features);
}

bool DeviceState::prepare_in_company(const RenderJob& job) {
  const DeviceScene::Lack lack = request(job, true);
  const Intake intake = resources_.workshop.intake;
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
  if (intake.deferred && on_prepared_) on_prepared_();
  if (whole) {
    const std::string role = Understudy::role_of(job, wanted.features);
    if (understudy_.knows(role)) return true;
    understudy_.rehearse(role, job);
  }

  if (job.view == 0 || (!whole && intake.awaited_bytes < kAwaitedBytes)) return false;
  if (!has_environment(job) && stand_ins_.is_outrun(job)) return false;
  std::optional<Performance> found = stand_ins_.find(std::move(wanted), [&](const auto& each) {
    return has_environment(each.job) &&
           understudy_.knows(Understudy::role_of(each.job, each.features));
  });
  if (found) booked_ = {job.version, *std::move(found), intake.deferred};
  return booked_.has_value();
}

void DeviceState::sweep() {
  const auto now = Clock::now();
  if (now - last_sweep_ < std::chrono::milliseconds(100)) return;
  last_sweep_ = now;
  resources_.drop_unused();
}

bool DeviceState::prepare(const RenderJob& job) {
  booked_.reset();
  try {
    if (has_company(job)) {
      return prepare_in_company(job) && (booked_ || has_trees(job));
    }
    scene_of(job).note_whole();
    return request(job, false).empty() && has_environment(job) && has_trees(job);
  } catch (...) {
    forget(job.scene);
    throw;
  }
}

bool DeviceState::submit(const RenderJob& asked) {
  std::optional<Booking> booked = std::exchange(booked_, std::nullopt);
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
    sweep();
    request(job, false);
    const auto start = Clock::now();
    DeviceScene& scene = update(job);
    scene.bind(resources_);
    const std::chrono::duration<double, std::milli> update = Clock::now() - start;

    const SceneFeatures features = booked ? booked->performance.features : scene.features(job);
    gl::PassTimer timer = std::exchange(spare_timer_, {});
    timer.start();
    RenderResult result{.images = passes_.draw(job, scene, features, timer),
                        .provisional = booked.has_value(),
                        .unsettled = (booked && booked->more_is_ready) || passes_.unsettled()};
    gl::check_errors("drawing");
    const bool finished = !result.images.empty() || job.cameras.empty();
    if (finished) note_drawn(job, features);
    flights_.push_back(
        std::make_unique<Flight>(std::move(result), std::move(timer), update.count()));
    return finished;
  } catch (...) {
    // The copy may be half updated, or list shadow tiles that were never drawn.
    forget(job.scene);
    throw;
  }
}

bool DeviceState::ready() const { return !flights_.empty() && flights_.front()->fence.passed(); }

RenderResult DeviceState::collect() {
  assert(!flights_.empty());
  const std::unique_ptr<Flight> flight = std::move(flights_.front());
  flights_.pop_front();
  flight->fence.wait();
  RenderResult result = std::move(flight->result);
  result.passes = flight->timer.times();
  result.passes.insert(result.passes.begin(), {"update", flight->update_milliseconds});
  spare_timer_ = std::move(flight->timer);
  return result;
}

RenderResult DeviceState::draw_now(const RenderJob& job) {
  gl::Fence().wait();
  submit(job);
  std::rotate(flights_.begin(), flights_.end() - 1, flights_.end());
  return collect();
}

void DeviceState::forget(std::uint64_t scene) {
  scenes_.erase(scene);
  stand_ins_.forget(scene);
  resources_.drop_unused();
}

}  // namespace oriel
