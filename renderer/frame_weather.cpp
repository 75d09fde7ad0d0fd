// The part of a frame that finds where rain and snow can reach.
#include "renderer/frame.hpp"

namespace oriel {

void FramePasses::prepare_weather(const Group& group) {
  // Later strips of a picture follow its first, and share its maps.
  if (group.strips.front().picture_row > 0 && !group.job.only_strip) return;
  weather_.bind_inputs(group.strips);
  if (!weather_.needs_shelter()) return;
  // Plants stand still for it, or else the snow under them would flicker.
  SceneFeatures still = group.features;
  still.all.remove(Features::kWind);
  material_inputs_.begin(group.job, still, device_.programs());
  weather_.draw_shelter(group.strips, group.scene.instances(), still,
                        rasterizer(group.job.settings, false));
  material_inputs_.begin(group.job, group.features, device_.programs());
  group.timer.mark("shelter");
}

}  // namespace oriel
