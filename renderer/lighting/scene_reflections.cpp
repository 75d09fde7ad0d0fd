#include "renderer/lighting/scene_reflections.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "protocol/style.hpp"
#include "renderer/atmosphere/media.hpp"
#include "renderer/geometry/cells.hpp"
#include "renderer/lighting/cube.hpp"

namespace oriel {
namespace {

/// The settings under which probes are drawn: their background is the light itself.
Settings probe_settings(Settings settings) {
  settings.msaa.samples = 1;
  if (settings.background.mode == BackgroundMode::image) settings.environment.image = nullptr;
  settings.background = {};
  return settings;
}

RenderJob probe_job(const RenderJob& job, const Light& probe, std::uint32_t world, int side) {
  RenderJob capture{.scene = job.scene,
                    .version = job.version,
                    .settings = probe_settings(job.settings),
                    .layers = {true, {std::string(kDefaultLayer)}}};
  for (int face = 0; face < 6; ++face) {
    Camera& camera = capture.cameras.emplace_back(
        square_camera(cube_face_axes(glm::dmat3(1), face), probe.position, side, side / 2.0));
    camera.near = std::max<double>(camera.near, probe.radius);
    camera.world = world;
  }
  return capture;
}

glsl::ProbeRecord probe_record(const PlacedLight& placed, std::uint32_t world,
                               const DevicePanorama& image) {
  const Light& probe = placed.values;
  const CellAndOffset position(probe.position);
  glsl::ProbeRecord record{.world = static_cast<int>(world),
                           .first_texel = static_cast<int>(image.texels.first()),
                           .width = image.width,
                           .strength = probe.strength,
                           .cell = position.cell,
                           .inverse_range = probe.range > 0 ? 1 / std::max(probe.range, 1e-12F) : 0,
                           .offset = position.offset,
                           .has_box = probe.box_projection ? 1.0F : 0.0F};
  if (!probe.box_projection) return record;
  const glm::dmat3 rows = glm::transpose(glm::inverse(placed.carrier_axes));
  const glm::dvec3 from_center =
      (probe.position - placed.carrier_position) * rows - (probe.box_min + probe.box_max) / 2.0;
  for (int axis = 0; axis < 3; ++axis) {
    record.to_box[axis] = glm::dvec4(rows[axis], from_center[axis]) *
                          (2 / (probe.box_max[axis] - probe.box_min[axis]));
  }
  return record;
}

std::vector<bool> shown_in_probes(const SceneVersion& version) {
  std::vector<bool> shown(version.nodes.capacity());
  version.nodes.for_each([&](Slot slot, const SceneNode& node) {
    if (node.layer != kDefaultLayer || node.geometry.kind == ShapeKind::none) return;
    for (; slot != kNoSlot && !shown[slot]; slot = version.nodes.get(slot)->parent) {
      shown[slot] = true;
    }
  });
  return shown;
}

}  // namespace

bool SceneReflections::probes_are_outdated(const RenderJob& job,
                                           const std::vector<Light>& lights) const {
  if (probes_.version == nullptr || probes_.lights != lights ||
      probes_.settings != probe_settings(job.settings)) {
    return true;
  }
  const SceneVersion& before = *probes_.version;
  bool outdated =
      (job.settings.wind.enabled || atmosphere_moves(job)) && job.version->time != before.time;
  job.version->materials.for_each_change(before.materials,
                                         [&](Slot, auto*, auto*) { outdated = true; });
  job.version->nodes.for_each_change(before.nodes, [&](Slot slot, auto*, const SceneNode* now) {
    outdated |= (slot < probes_.shown.size() && probes_.shown[slot]) ||
                (now && now->layer == kDefaultLayer && now->geometry.kind != ShapeKind::none);
  });
  return outdated;
}

LightingTexels SceneReflections::probes(const RenderJob& job,
                                        const std::vector<PlacedLight>& lights,
                                        PanoramaStore& store, std::vector<Capture>& missing) {
  std::vector<Light> shining;
  std::vector<const PlacedLight*> listed;
  for (const PlacedLight& light : lights) {
    if (light.values.kind == LightKind::probe) {
      listed.push_back(&light);
    } else {
      shining.push_back(light.values);
    }
  }
  if (probes_are_outdated(job, shining)) {
    probes_ = {nullptr, probe_settings(job.settings), shining, shown_in_probes(*job.version)};
  }
  probes_.version = job.version;

  std::set<std::uint32_t> worlds;
  for (const Camera& camera : job.cameras) worlds.insert(camera.world);
  const auto side_of = [](const Light& probe) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(probe.resolution)));
  };
  const auto key_of = [&](const Light& probe, double world) {
    const glm::dvec3& at = probe.position;
    return std::array<double, 6>{world, at.x, at.y, at.z, probe.radius, 1.0 * side_of(probe)};
  };
  // Those of probes that have moved or gone.
  std::set<std::array<double, 6>> places;
  for (const PlacedLight* probe : listed) places.insert(key_of(probe->values, 0));
  std::erase_if(probes_.images, [&](const auto& entry) {
    std::array<double, 6> place = entry.first;
    place[0] = 0;
    return !places.contains(place);
  });

  LightingTexels records;
  for (const std::uint32_t world : worlds) {
    for (const PlacedLight* placed : listed) {
      const Light& probe = placed->values;
      if (probe.world != kEveryWorld && static_cast<std::uint32_t>(probe.world) != world) continue;
      std::shared_ptr<DevicePanorama>& image = probes_.images[key_of(probe, world)];
      if (image == nullptr) {
        image = store.make_probe(side_of(probe));
        missing.push_back({probe_job(job, probe, world, side_of(probe)), image});
      }
      append_record(records, probe_record(*placed, world, *image));
    }
  }
  return records;
}

LightingTexels SceneReflections::environments(const RenderJob& job, PanoramaStore& store) {
  auto& nodes = environments_.nodes;
  job.version->nodes.for_each_change(
      environments_.version->nodes, [&](Slot slot, auto*, const SceneNode* now) {
        nodes.erase(slot);
        if (now == nullptr || now->geometry.kind == ShapeKind::none) return;
        const Style& style = style_of(*now);
        if (style.environment == nullptr) return;
        nodes[slot] = {store.get(style.environment), style.environment_intensity};
      });
  environments_.version = job.version;

  LightingTexels records;
  for (const auto& [slot, entry] : nodes) {
    const auto& [image, intensity] = entry;
    append_record(
        records,
        glsl::NodeEnvironment{static_cast<int>(slot), static_cast<int>(image->texels.first()),
                              image->width, image->scale * intensity * job.settings.tone.exposure});
  }
  return records;
}

RenderJob mirrored_job(const RenderJob& job, const std::vector<Camera>& cameras) {
  RenderJob mirrored{.scene = job.scene,
                     .version = job.version,
                     .cameras = cameras,
                     .settings = probe_settings(job.settings),
                     .layers = job.layers,
                     .hidden = job.hidden};
  // Where nothing is seen, the ground has its own way to the environment.
  mirrored.settings.background.mode = BackgroundMode::transparent;
  for (Camera& camera : mirrored.cameras) {
    std::array<double, 16>& pose = camera.world_from_camera;
    for (const int negated : {0, 4, 9, 10}) pose[negated] = -pose[negated];
    pose[11] = 2.0 * job.settings.ground_reflection.height - pose[11];
    camera.K[1] = -camera.K[1];
    camera.K[2] = camera.width - 1 - camera.K[2];
    if (camera.projection == Projection::pinhole) camera.distortion[3] = -camera.distortion[3];
  }
  return mirrored;
}

}  // namespace oriel
