// What surrounds the objects.
#pragma once

#include "client_cpp/povray/script.hpp"

namespace oriel {
struct Settings;
}

namespace oriel::povray {

/// Throws for a lens that POV-Ray lacks.
void write_camera(Script& script, const Camera& camera);

/// The sun, and the lights of one world.
void write_lights(Script& script, const SceneVersion& version, const Settings& settings,
                  std::uint32_t world);

/// The environment and the background. It declares `Ambient`, which textures use.
void write_sky(Script& script, const Settings& settings);

}  // namespace oriel::povray
