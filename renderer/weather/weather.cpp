#include "renderer/weather/weather.hpp"

#include <glad/gl.h>

#include <numbers>

#include "renderer/lighting/sun_frame.hpp"

namespace oriel {
namespace {

/// In a cubic metre, for each mm/h.
constexpr double kDropDensity = 20;
constexpr double kFlakeDensity = 110;

}  // namespace

void Weather::begin(const RenderJob& job, const ActiveEffects& active) {
  job_ = &job;
  falls_ = active.with(Effect::kFalls) != nullptr;
  is_active_ = falls_ || active.with(Effect::kSettles) != nullptr;
  sheltered_ = is_active_ && job.settings.weather.shelter;
  options_ = active.options(Effect::kSettles).set("SHELTER", sheltered_);
}

void Weather::bind_inputs(std::span<const Strip> strips) {
  // Even a shader that reads none of it may count the block as active.
  if (!is_active_ && inputs_.size() > 0) return;
  const WindSettings& settings = job_->settings.wind;
  const double time = job_->version->time;
  const glm::vec3 wind = glm::normalize(glm::dvec3(settings.direction)) *
                         (settings.enabled ? double{settings.speed} : 0);
  direction_ = Shelter::direction(wind);
  const glsl::WeatherInputs inputs{
      .shelter_axes = glm::mat3x4(glm::mat3(sun_axes(direction_))),
      .wind = wind,
      .shelter_side = Shelter::side_for(job_->cameras[strips.front().camera_index]),
      .clock = clock_at(time, glsl::kParticleLife),
      .gusts = settings.gusts,
      .gust_phase =
          2 * std::numbers::pi_v<float> * clock_at(time, 1.0 / glsl::kGustHertz).fraction};
  inputs_.assign(std::span(&inputs, 1));
  inputs_.bind_uniform(glsl::kWeatherBlock, 0, sizeof inputs);
}

void Weather::draw_shelter(std::span<const Strip> strips, InstanceTable& scene,
                           const SceneFeatures& features, Rasterizer& rasterizer) {
  shelter_.draw({*job_, strips, scene, features, rasterizer, direction_});
}

void Weather::draw_particles(const ViewList& views, int cameras, const gl::Options& shading) {
  const glm::ivec2 size = views[0].size;
  const int fours = (size.x * size.y * cameras + 3) / 4;
  drops_.reserve(sizeof(glm::uvec4) * fours);
  drops_.bind_storage(glsl::kDropStorage);
  device_.programs().use({"weather/clear_drops.comp"});
  glUniform1ui(0, fours);
  gl::dispatch({fours, 1}, {256, 1}, 1);
  gl::barrier();

  device_.programs().use({"weather/precipitation.comp"}, shading);
  const auto draw = [&](bool snows, double density) {
    const auto count = static_cast<int>(density * std::pow(glsl::kParticleBox, 3));
    glUniform1i(0, static_cast<GLint>(snows));
    glUniform1ui(1, count);
    gl::dispatch({count, glsl::kParticleShells}, {glsl::kParticleGroup, 1}, cameras);
  };
  const Settings& settings = job_->settings;
  if (settings.rain.enabled) draw(false, kDropDensity * settings.rain.rate);
  if (settings.snow.enabled) draw(true, kFlakeDensity * settings.snow.rate);
  gl::barrier();
}

}  // namespace oriel
