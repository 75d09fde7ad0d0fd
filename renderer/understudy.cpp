#include "renderer/understudy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/field_bytes.hpp"
#include "protocol/lens.hpp"
#include "renderer/lighting/placed_lights.hpp"
#include "renderer/watchdog.hpp"

namespace oriel {

std::string Understudy::role_of(const RenderJob& job, const SceneFeatures& features) {
  const auto lenses = std::count_if(job.cameras.begin(), job.cameras.end(), has_lens);
  std::string role = fmt::format(
      "{} {} {} {} {} {} {}", features.all.bits(), features.see_through.bits(), job.channels.bits,
      lenses > 0, lenses < std::ssize(job.cameras),
      LightFeatures(*job.version, job.settings).bits(), job.settings.environment.image != nullptr);
  // Any switch or choice may be an option of some shader, but for the tracer's. Of the numbers only
  // the count of samples is.
  Settings settings = job.settings;
  settings.geometry_refraction = {.enabled = job.settings.geometry_refraction.enabled};
  role += fmt::format(" {} ", settings.msaa.samples);
  for (const Field& field : settings_fields().fields) {
    if (field.type == FieldType::boolean || field.type == FieldType::choice) {
      role.append(static_cast<const char*>(field.member(&settings)), layout_of(field.type).size);
    }
  }
  return role;
}

bool Understudy::knows(const std::string& role) {
  if (drawn_.valid() && drawn_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    drawn_ = {};
    note_drawn(role_);
  }
  return known_.contains(role);
}

void Understudy::rehearse(const std::string& role, const RenderJob& job) {
  if (drawn_.valid()) return;

  // A failure stays in the future, unread: the real draw will meet it too, and report it.
  std::packaged_task<void()> draw([this, job = job]() mutable {
    job.ticket = nullptr;
    job.settings.geometry_refraction.samples = 1;
    const Watchdog::Shift shift(options_.watchdog);
    Renderer renderer({.device = options_.device,
                       .cache = options_.cache,
                       .compute_passes = options_.compute_passes});
    renderer.submit(job);
    renderer.collect();
  });
  role_ = role;
  drawn_ = draw.get_future();
  thread_ = std::jthread([this, draw = std::move(draw)]() mutable {
    draw();
    if (options_.on_prepared) options_.on_prepared();
  });
}

}  // namespace oriel
