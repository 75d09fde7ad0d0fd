#include "renderer/stand_ins.hpp"

#include <algorithm>

namespace oriel {
namespace {

/// Nobody says when a view has closed, so the longest unused make room.
constexpr std::size_t kMostViews = 512;

}  // namespace

void StandIns::note_drawn(const RenderJob& job, const SceneFeatures& features) {
  if (job.view == 0) return;
  Look& look = looks_[job.view];
  const bool arrived = look.awaited_environment.lock() == job.settings.environment.image;
  look = {job.scene,
          Clock::now(),
          job.settings,
          features,
          job.version->lights.capacity() > 0,
          arrived ? std::weak_ptr<const TextureData>() : look.awaited_environment};
  if (looks_.size() <= kMostViews) return;
  looks_.erase(std::min_element(looks_.begin(), looks_.end(), [](const auto& a, const auto& b) {
    return a.second.drawn < b.second.drawn;
  }));
}

void StandIns::forget(std::uint64_t scene) {
  std::erase_if(looks_, [&](const auto& entry) { return entry.second.scene == scene; });
}

const StandIns::Look* StandIns::look_for(std::uint64_t scene, std::uint64_t view) const {
  if (const auto own = looks_.find(view); own != looks_.end()) return &own->second;
  const Look* latest = nullptr;
  for (const auto& [number, look] : looks_) {
    if (look.scene == scene && (latest == nullptr || look.drawn > latest->drawn)) latest = &look;
  }
  return latest;
}

std::optional<StandIns::Clock::time_point> StandIns::last_drawn(std::uint64_t scene) const {
  const Look* look = look_for(scene, 0);
  return look != nullptr ? std::optional(look->drawn) : std::nullopt;
}

std::optional<Performance> StandIns::find(
    Performance wanted, const std::function<bool(const Performance&)>& playable) const {
  if (playable(wanted)) return wanted;
  const Look* look = look_for(wanted.job.scene, wanted.job.view);
  if (look == nullptr) return {};

  Settings& settings = wanted.job.settings;
  wanted.features = look->features;
  if (playable(wanted)) return wanted;
  settings.environment.image = look->settings.environment.image;
  if (!look->has_lights) {
    auto unlit = std::make_shared<SceneVersion>(*wanted.job.version);
    unlit->lights = {};
    wanted.job.version = std::move(unlit);
  }
  if (playable(wanted)) return wanted;

  // The background decides whether the pixels have alpha, which the client has been told.
  const BackgroundMode background = settings.background.mode;
  settings = look->settings;
  settings.background.mode = background;
  return playable(wanted) ? std::optional(std::move(wanted)) : std::nullopt;
}

bool StandIns::is_outrun(const RenderJob& job) {
  const auto own = looks_.find(job.view);
  if (own == looks_.end()) return false;
  auto& awaited = own->second.awaited_environment;
  const TexturePtr& image = job.settings.environment.image;
  const std::weak_ptr<const TextureData> none;
  if (!awaited.owner_before(none) && !none.owner_before(awaited)) awaited = image;
  return awaited.lock() != image;
}

}  // namespace oriel
