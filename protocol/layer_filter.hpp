#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace oriel {

inline constexpr std::string_view kDefaultLayer = "default";
inline constexpr std::string_view kDebugLayer = "debug";
inline constexpr std::string_view kCollisionLayer = "collision";

/// The layers that a picture shows: only those named, or all but those.
struct LayerFilter {
  bool only = false;
  std::vector<std::string> names;

  static LayerFilter for_captures() {
    return {.names = {std::string(kDebugLayer), std::string(kCollisionLayer)}};
  }
  static LayerFilter for_views() { return {.names = {std::string(kCollisionLayer)}}; }

  bool shows(std::string_view layer) const {
    return (std::find(names.begin(), names.end(), layer) != names.end()) == only;
  }
  bool operator==(const LayerFilter&) const = default;
};

}  // namespace oriel
