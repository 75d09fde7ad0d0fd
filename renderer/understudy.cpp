#include "renderer/understudy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/field_bytes.hpp"
#include "protocol/lens.hpp"
#include "renderer/lighting/placed_lights.hpp"

namespace oriel {

std::string Understudy::role_of(const RenderJob& job, const SceneFeatures& features) {
  const auto lenses = std::count_if(job.cameras.begin(), job.cameras.end(), has_lens);
  std::string role = fmt::format(
      "{} {} {} {} {} {} {}", features.all.bits(), features.see_through.bits(), job.channels.bits,
      lenses > 0, lenses < std::ssize(job.cameras),
      LightFeatures(*job.version, job.settings).bits(), job.settings.environment.image != nullptr);
  // Real numbers, seeds and dates are uniforms; any other setting may be an option of some shader.
  Settings settings = job.settings;
  for (const Field& field : settings_fields().fields) {
    if (field.path.ends_with("seed")) continue;
    if (field.type == FieldType::integer && field.path.starts_with("sky.")) continue;
    if (field.path.starts_with("geometry_refraction.") && !field.path.ends_with("enabled"))
      continue;
    if (field.type == FieldType::boolean || field.type == FieldType::integer ||
        field.type == FieldType::choice) {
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
    RendererOptions quiet = options_;
    quiet.on_prepared = nullptr;
    Renderer renderer(quiet);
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
