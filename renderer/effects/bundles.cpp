#include "renderer/effects/bundles.hpp"

#include <glad/gl.h>

#include "renderer/effects/stage.hpp"
#include "renderer/lighting/shading_inputs.hpp"
#include "renderer/lighting/sun_frame.hpp"

namespace oriel {
namespace {

Settings lighting_of(const Settings& settings) {
  Settings lighting;
  lighting.sun = settings.sun;
  lighting.shadows.enabled = settings.shadows.enabled;
  lighting.lights = settings.lights;
  lighting.environment = settings.environment;
  if (settings.background.mode == BackgroundMode::image)
    lighting.background.mode = BackgroundMode::image;
  lighting.materials = settings.materials;
  lighting.wind = settings.wind;
  lighting.tone.exposure = settings.tone.exposure;
  lighting.global_illumination = settings.global_illumination;
  return lighting;
}

/// What the bundles must cover. A floor is drawn but need not be covered: a ray that misses all
/// else cannot start on it and also hit it.
Extent region_of(Extent extent, std::span<const glsl::Instance> instances) {
  if (extent.largest_radius == 0) return {.low = glm::dvec3(-1), .high = glm::dvec3(1)};
  const glsl::Instance& largest = instances[extent.largest];
  const std::uint32_t kind = largest.flags & glsl::kKindMask;
  bool is_floor = extent.low.x <= extent.high.x;
  if (is_floor && kind == glsl::kMesh) {
    is_floor = largest.radius > 4 * glm::distance(extent.low, extent.high);
  } else if (is_floor && kind != glsl::kPlane) {
    // A shape is convex, and shades itself only if it is a room.
    const glm::dmat3 axes(largest.axis_x, largest.axis_y, largest.axis_z);
    const glm::dvec3 local =
        glm::abs(glm::inverse(axes) * ((extent.low + extent.high) / 2.0 - center_of(largest)));
    is_floor = std::max({local.x, local.y, local.z}) > 1;
  }
  if (!is_floor) extent.enclose(largest);
  return extent;
}

/// Fits the axis's texels to a box, and gives its view.
glsl::View fit_axis(glsl::BundleAxis& axis, const glm::dvec3& center, const glm::dvec3& half,
                    std::uint32_t side, std::uint32_t world) {
  const glm::dmat3 frame = sun_axes(axis.forward);
  const glm::dvec2 texel =
      glm::dvec2(glm::dot(glm::abs(frame[0]), half), glm::dot(glm::abs(frame[1]), half)) *
      (2.0 / side);
  axis.right = frame[0];
  axis.down = frame[1];
  axis.texel_width = static_cast<float>(texel.x);
  axis.texel_height = static_cast<float>(texel.y);
  const double middle = (side - 1) / 2.0;
  Camera camera{.projection = Projection::orthographic,
                .width = side,
                .height = side,
                .K = {1 / texel.x, 0, middle, 0, 1 / texel.y, middle, 0, 0, 1},
                .world = world};
  for (int row = 0; row < 3; ++row) {
    const std::array values{frame[0][row], frame[1][row], -frame[2][row], center[row]};
    std::ranges::copy(values, &camera.world_from_camera[4 * static_cast<std::size_t>(row)]);
  }
  glsl::View view = make_view(camera, {}, 0.25F);
  view.near = -1e30F;
  view.far = 1e30F;
  return view;
}

template <class Record>
void append(std::vector<glm::vec4>& texels, const Record& record) {
  const auto* first = reinterpret_cast<const glm::vec4*>(&record);
  texels.insert(texels.end(), first, first + sizeof record / sizeof(glm::vec4));
}

}  // namespace

void Bundles::prepare(const Work& work) {
  const Settings lighting = lighting_of(work.job.settings);
  if (!holds(work, lighting)) {
    if (!content_ || content_->settings != lighting) {
      const glm::mat3 frame(shading_block(lighting, nullptr).environment_axes);
      axes_.emplace(lighting, frame, (lighting.global_illumination.axes + 15) / 16 * 16);
    }
    content_.reset();
    place_axes(work);
    draw(work);
    content_ = {work.job.version, work.features,   work.world,
                work.job.layers,  work.job.hidden, lighting};
  }
  used_ = std::chrono::steady_clock::now();
  lists_.bind(heads_);
  table_.bind(glsl::kBundleAxisUnit);
  light_.bind_image(glsl::kBundleLightImage);
}

bool Bundles::holds(const Work& work, const Settings& lighting) const {
  return content_ && content_->version.lock() == work.job.version &&
         content_->features == work.features && content_->world == work.world &&
         content_->layers == work.job.layers && content_->hidden == work.job.hidden &&
         content_->settings == lighting;
}

void Bundles::place_axes(const Work& work) {
  const Settings& settings = work.job.settings;
  const Extent region =
      region_of(work.scene.extent(work.world, work.job.layers), work.scene.instances());
  const glm::dvec3 center = (region.low + region.high) / 2.0;
  const glm::dvec3 half = (region.high - region.low) / 2.0;
  const CellAndOffset place(center);
  std::vector<glsl::BundleAxis> axes = axes_->axes;
  std::vector<glm::vec4> texels;
  append(texels, glsl::BundleHeader{place.cell, static_cast<float>(glm::length(half)), place.offset,
                                    static_cast<float>(axes.size())});
  axes.push_back({.forward = sun_axes(settings.sun.direction)[2]});
  views_.clear();
  for (glsl::BundleAxis& axis : axes) {
    views_.add(fit_axis(axis, center, half, settings.global_illumination.resolution, work.world),
               work.selection);
    append(texels, axis);
  }
  texels.insert(texels.end(), axes_->nearest.begin(), axes_->nearest.end());
  table_.assign(texels);
  views_.upload();
}

void Bundles::draw(const Work& work) {
  const glm::ivec2 size = views_[0].size;
  if (heads_.size() != size || heads_.layers() != views_.size())
    heads_ = {"bundles", gl::Format::r32ui, size};
  lists_.collect(work.rasterizer, {glsl::kBundlePass, work.scene, work.features, views_, heads_},
                 heads_);
  light_.reserve(lists_.capacity() * sizeof(glm::uvec4));
  light_.bind_image(glsl::kBundleLightImage);
  table_.bind(glsl::kBundleAxisUnit);

  device_.programs().use({"effects/surroundings/bundle_shade.comp"}, work.options);
  gl::dispatch(size, {8, 8}, views_.size());
  gl::barrier();
  const Settings& settings = work.job.settings;
  const bool image =
      settings.environment.image != nullptr && settings.background.mode != BackgroundMode::image;
  for (int left = settings.global_illumination.bounces; left-- > 0;) {
    device_.programs().use(
        {"effects/surroundings/bundle_bounce.comp"},
        gl::Options().set("SUN", settings.sun.enabled).set("ENVIRONMENT_IMAGE", image));
    glUniform1i(0, left);
    // The sun's lists only cast shadows.
    gl::dispatch(size, {8, 8}, views_.size() - 1);
    gl::barrier();
  }
}

}  // namespace oriel
