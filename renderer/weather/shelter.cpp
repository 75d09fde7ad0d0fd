#include "renderer/weather/shelter.hpp"

#include "protocol/style.hpp"
#include "renderer/effects/stage.hpp"
#include "renderer/lighting/sun_frame.hpp"
#include "schemas/material.hpp"

namespace oriel {
namespace {

/// Each of a camera's maps is so much wider than the last.
constexpr double kShelterGrowth = 6;

/// For each slot, whether its node keeps nothing dry.
std::vector<bool> unsheltering_nodes(const RenderJob& job, const InstanceTable& scene) {
  const SceneVersion& version = *job.version;
  std::vector<bool> left_out = scene.subtrees(version, job.hidden);
  left_out.resize(std::max<std::size_t>(left_out.size(), version.nodes.capacity()));
  bool any = !job.hidden.empty();
  version.nodes.for_each([&](Slot slot, const SceneNode& node) {
    const SceneMaterial* material = version.materials.get(drawn_material(version, node));
    const FoliageType type = material ? material->values->foliage_type : FoliageType::none;
    if (style_of(node).shelters && type != FoliageType::grass && type != FoliageType::crop) return;
    left_out[slot] = any = true;
  });
  return any ? left_out : std::vector<bool>();
}

}  // namespace

bool Shelter::is_needed(const Settings& settings) {
  return settings.weather.shelter && (settings.rain.enabled || settings.wetness.enabled ||
                                      settings.snow.enabled || settings.snow_cover.enabled);
}

glm::vec3 Shelter::direction(const glm::vec3& wind) {
  // That of the heaviest drops. In a gale, eddies wet the lee of things all the same.
  constexpr float kFallSpeed = 9;
  constexpr float kMostSlant = 0.4F;
  const glm::vec2 level(wind);
  return glm::normalize(glm::vec3(level, -std::max(kFallSpeed, glm::length(level) / kMostSlant)));
}

int Shelter::side_for(const Camera& camera) {
  return std::max(camera.width, camera.height) > 320 ? 256 : 128;
}

void Shelter::plan(const Work& work, const Camera& camera, const std::vector<bool>& left_out) {
  const std::size_t first = maps_.size();
  maps_.resize(first + glsl::kShelterMaps, glsl::ShelterMap{});
  const glsl::View view = make_view(camera, {}, 0);
  const SunFrame frame(work.direction, 0, work.scene.extent(camera.world, work.job.layers),
                       work.scene.instances(), eye_of(view));
  if (frame.low.x > frame.high.x) return;
  const auto [selection, is_new] = selections_.try_emplace(camera.world);
  if (is_new)
    selection->second = work.scene.order().select(camera.world, work.job.layers, left_out);

  const int side = side_for(camera);
  double texel = work.job.settings.weather.shelter_detail;
  for (int level = 0; level < glsl::kShelterMaps; ++level, texel *= kShelterGrowth) {
    // It lies ahead of the eye, but spends no texels on where nothing is.
    const double reach = (0.5 * side - 6) * texel;
    const glm::dvec3 ahead =
        frame.to_sun_space(eye_of(view) + 0.6 * reach * glm::dvec3(view.forward));
    const glm::dvec3 middle = (frame.low + frame.high) / 2.0;
    const glm::dvec3 play = glm::max(frame.high - middle - reach, 0.0);
    const glm::dvec3 center = glm::round(glm::clamp(ahead, middle - play, middle + play) / texel);
    const auto [layer, unseen] = layers_.try_emplace(
        {static_cast<double>(camera.world), texel, center.x, center.y, center.z}, views_.size());
    if (unseen) {
      glsl::View map_view = view_along_light(frame, center, texel, side, 1);
      map_view.top_row = -1;
      views_.add(map_view, selection->second);
    }
    const CellAndOffset origin(eye_of(views_[layer->second]));
    maps_[first + level] = {origin.cell, static_cast<float>(1 / texel), origin.offset,
                            layer->second * side * side};
    if (play.x == 0 && play.y == 0) break;
  }
}

void Shelter::draw(const Work& work) {
  views_.clear();
  selections_.clear();
  layers_.clear();
  maps_.clear();
  const std::vector<bool> left_out = unsheltering_nodes(work.job, work.scene);
  for (const Strip& strip : work.strips) plan(work, work.job.cameras[strip.camera_index], left_out);
  map_buffer_.assign(maps_);
  map_buffer_.bind_storage(glsl::kShelterMapStorage);

  const glm::ivec2 size(side_for(work.job.cameras[work.strips.front().camera_index]));
  heights_.reserve(sizeof(float) * size.x * size.y * std::max(views_.size(), 1));
  heights_.bind_storage(glsl::kShelterHeightStorage);
  if (views_.size() == 0) return;
  const gl::Format format = work.rasterizer.shadow_format();
  if (depths_.size() != size || depths_.format() != format) {
    depths_ = gl::Texture("shelter depths", format, size);
  }
  depths_.reserve(views_.size());
  views_.upload();
  work.rasterizer.draw({glsl::kShadowPass, work.scene, work.features, views_, depths_});
  depths_.bind(glsl::kFirstInputUnit);
  device_.programs().use({"weather/shelter_heights.comp"});
  gl::dispatch(size, {32, 8}, views_.size());
  gl::barrier();
}

}  // namespace oriel
