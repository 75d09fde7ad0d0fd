#pragma once

#include "renderer/effects/stage.hpp"

// The atmosphere's effects that work on the finished radiance.
namespace oriel::effects {

void light_shafts(Stage& stage);
void heat_haze(Stage& stage);

}  // namespace oriel::effects
