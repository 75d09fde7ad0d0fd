#pragma once

#include "protocol/scene_version.hpp"

namespace oriel {

/// The scene at `time`, which is that `share` of the way between two steps of one episode. It is
/// `before`, but for what moves on to `after`: poses, scales, vertices and lights. What is
/// teleported, hidden by a scale of zero, or changes its count stays as it was, and so do contacts,
/// which have no identity.
VersionPtr interpolate(const SceneVersion& before, const SceneVersion& after, double share,
                       double time);

}  // namespace oriel
