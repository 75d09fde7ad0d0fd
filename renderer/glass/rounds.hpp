#pragma once

#include <glm/vec2.hpp>

#include "renderer/gl/buffer.hpp"
#include "renderer/gl/device.hpp"
#include "renderer/gl/pass_timer.hpp"
#include "renderer/glass/records.hpp"

namespace oriel {

/// The tracer's dispatches and their work lists, as shaders/glass/round.glsl describes them.
class TraceRounds {
 public:
  /// Of the shaders. Following a path shades only what light gets through, so it needs fewer.
  struct Options {
    gl::Options listing;
    gl::Options following;
    gl::Options landing;
  };

  /// Whole rows of the camera whose view is bound, and the numbers of each pixel's paths.
  struct Band {
    int camera = 0;
    int first_row = 0;
    glm::ivec2 size{};
    int first_path = 0;
    int end_path = 0;
  };

  explicit TraceRounds(gl::Device& device) : device_(&device) {}

  /// Adds those paths to the sums that are bound, in as many rounds as the lists need.
  void add_paths(const Band& band, const Options& options, gl::PassTimer& timer);

  /// Frees the lists.
  void clear() { *this = TraceRounds(*device_); }

 private:
  void make_room(std::uint32_t room);
  /// Gives the room that it asked for. If that is more than there is, it has added nothing.
  std::uint32_t run_round(const Band& band, const Options& options, std::uint32_t first_tile,
                          std::uint32_t tiles);
  void use(std::string_view file, const gl::Options& options, const Band& band);
  glsl::RoundCounts read_counts();

  gl::Device* device_;
  gl::Buffer tiles_{"traced tiles"};
  gl::Buffer path_ends_{"traced paths"};
  gl::Buffer landings_{"paths' landings"};
  gl::Buffer forks_{"paths' forks"};
  gl::Buffer media_{"forks' media"};
  gl::Buffer staging_{"traced tiles", gl::Buffer::Memory::read_back};
  /// Of the landings, and of the forks.
  std::uint32_t room_ = 0;
  std::uint32_t tiles_at_once_ = ~0U;
};

}  // namespace oriel
