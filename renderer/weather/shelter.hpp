#pragma once

#include <map>
#include <span>
#include <vector>

#include "renderer/geometry/rasterizer.hpp"
#include "renderer/gl/device.hpp"
#include "renderer/strips.hpp"
#include "renderer/weather/records.hpp"

namespace oriel {

/// Maps of what rain and snow meet first, about each camera of a group. A camera's maps follow from
/// itself and its world alone. shaders/weather/shelter.glsl reads them.
class Shelter {
 public:
  /// In one group, so that their maps fit a storage block.
  static constexpr std::size_t kMostCameras = 64;

  Shelter(gl::Device& device, gl::Buffer& view_buffer) : device_(device), views_(view_buffer) {}

  /// Whether the settings have anything that it would keep off.
  static bool is_needed(const Settings& settings);
  /// The way that precipitation travels, as far as shelter goes.
  static glm::vec3 direction(const glm::vec3& wind);
  /// Of the maps of a picture, in texels.
  static int side_for(const Camera& camera);

  struct Work {
    const RenderJob& job;
    std::span<const Strip> strips;
    InstanceTable& scene;
    SceneFeatures features;
    Rasterizer& rasterizer;
    glm::vec3 direction;
  };

  /// Draws and binds the maps. Other views must be uploaded again afterwards.
  void draw(const Work& work);

 private:
  void plan(const Work& work, const Camera& camera, const std::vector<bool>& left_out);

  gl::Device& device_;
  ViewList views_;
  std::map<std::uint32_t, Selection> selections_;
  /// The layer of each distinct map, by world, texel and centre.
  std::map<std::array<double, 5>, int> layers_;
  std::vector<glsl::ShelterMap> maps_;
  gl::Texture depths_{"shelter depths", gl::Format::r32f};
  gl::Buffer map_buffer_{"shelter maps"};
  gl::Buffer heights_{"shelter heights"};
};

}  // namespace oriel
