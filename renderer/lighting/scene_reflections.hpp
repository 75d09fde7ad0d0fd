#pragma once

#include <map>
#include <memory>
#include <vector>

#include "renderer/lighting/panorama_store.hpp"
#include "renderer/lighting/placed_lights.hpp"
#include "renderer/lighting/texels.hpp"
#include "renderer/renderer.hpp"

namespace oriel {

/// One scene's probes and node environments on the device. A probe's picture follows from the
/// version alone, and is kept until something that it could show changes.
class SceneReflections {
 public:
  /// A probe that is still to be drawn.
  struct Capture {
    /// Its six cameras, and what they see.
    RenderJob job;
    std::shared_ptr<DevicePanorama> target;
  };

  /// The records of the probes of the job's worlds. Each that is added to `missing` must be drawn.
  LightingTexels probes(const RenderJob& job, const std::vector<PlacedLight>& lights,
                        PanoramaStore& store, std::vector<Capture>& missing);

  /// The records of the nodes that have an environment of their own.
  LightingTexels environments(const RenderJob& job, PanoramaStore& store);

  void forget_probes() { probes_ = {}; }
  void forget_environments() { environments_ = {}; }

 private:
  struct Probes {
    VersionPtr version;
    Settings settings;
    std::vector<Light> lights;
    /// By slot: the nodes that probes show, and their ancestors.
    std::vector<bool> shown;
    /// By world, position, near distance and side.
    std::map<std::array<double, 6>, std::shared_ptr<DevicePanorama>> images;
  };

  struct Environments {
    VersionPtr version = std::make_shared<const SceneVersion>();
    std::map<Slot, std::pair<std::shared_ptr<DevicePanorama>, float>> nodes;
  };

  bool probes_are_outdated(const RenderJob& job, const std::vector<Light>& lights) const;

  Probes probes_;
  Environments environments_;
};

/// The job with its cameras mirrored in the ground and flipped from left to right, which keeps them
/// right-handed. Its background is transparent.
RenderJob mirrored_job(const RenderJob& job, const std::vector<Camera>& cameras);

}  // namespace oriel
