#pragma once

#include "renderer/gl/programs.hpp"
#include "renderer/gl/texture.hpp"

namespace oriel::gl {

/// What every pass shares: the programs, and which way of working is faster here.
class Device {
 public:
  /// Sets the state that no pass changes.
  explicit Device(bool prefers_compute);

  Programs& programs() { return programs_; }

  /// Whether screen passes and packing are compute shaders. On a data-centre GPU those are
  /// many times faster than its few graphics units; on llvmpipe they are slower.
  bool prefers_compute() const { return prefers_compute_; }

  /// Whether shaders have 64-bit atomics.
  bool has_wide_atomics() const { return has_wide_atomics_; }

  /// Zeroes layers of a texture that has one word a texel.
  void clear(Texture& texture, int first_layer, int layers);

  /// Makes each level of the first layers from the one before.
  void make_mipmaps(Texture& texture, int layers);

 private:
  Programs programs_;
  bool prefers_compute_;
  bool has_wide_atomics_;
};

/// Runs the current compute program with enough groups of `group` threads to cover `threads`.
void dispatch(glm::ivec2 threads, glm::ivec2 group, int layers);

/// Runs at least so many groups, in rows; the shader numbers them row by row.
void dispatch_groups(std::uint64_t groups, int layers = 1);

}  // namespace oriel::gl
