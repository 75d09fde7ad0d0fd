#pragma once

#include <cstdint>
#include <memory>

namespace oriel {

/// A node at every so many levels is a landing. A walk towards the root stops at the first, and
/// takes the rest from `Landings`, so a chain of nodes costs its length and not the square of it.
inline constexpr std::uint32_t kLevelsBetweenLandings = 16;

/// What has been worked out for one version's landings; see `landing_of` in "transforms.hpp". A
/// copy is empty, since its version is about to be edited.
class Landings {
 public:
  Landings();
  ~Landings();
  Landings(const Landings& /*other*/) : Landings() {}
  Landings& operator=(const Landings& other);

  struct Known;
  Known& known() const { return *known_; }

 private:
  std::unique_ptr<Known> known_;
};

}  // namespace oriel
