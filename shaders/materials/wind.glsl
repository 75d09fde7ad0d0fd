// How the wind moves a plant's vertices.
//! option WIND 1
#include "shaders/geometry/tables.glsl"
#include "shaders/materials/table.glsl"

#if WIND

// One instance in the wind.
struct Plant {
  vec4 shape;   // as DrawRecord::plant
  vec3 axis;    // along which it grows, in the mesh's frame
  vec3 anchor;  // its origin in the world
  Wind wind;
};

Plant plant_of(Instance instance, Look look) {
  DrawRecord draw = draw_at(look.material);
  vec3 axis = vec3(equal(uvec3(draw.state >> kWindAxisShift & 3u), uvec3(0, 1, 2)));
  if (material_inputs.wind.load != vec2(0)) {
    vec2 responses = weather_responses(material_at(look.material).flags);
    draw.plant.zw /= 1 + dot(material_inputs.wind.load, responses);
  }
  return Plant(draw.plant, axis, wrapped_origin(instance), material_inputs.wind);
}

// In eye space. Precise, as place_vertex is.
vec3 sway(Plant plant, mat3 axes, vec3 position) {
  Wind wind = plant.wind;
  precise float along =
      clamp((dot(position, plant.axis) - plant.shape.x) / plant.shape.y, 0.0, 1.0);
  precise float height = plant.shape.y * length(axes * plant.axis);
  precise vec3 place = plant.anchor + axes * position;
  vec2 across = vec2(-wind.direction.y, wind.direction.x);

  // Gusts roll downwind in wavy fronts, through one wide mesh as through many instances. Each
  // instance swings besides, in a phase that parts of one plant share.
  precise float gust = sin(0.55 * dot(place.xy, wind.direction) - wind.phases.x +
                           1.3 * sin(0.31 * dot(place.xy, across) + wind.phases.y));
  precise vec2 swing = sin(wind.phases.zw + dot(plant.anchor.xy, vec2(3.1, 4.7)));
  precise float push = 0.1 * wind.speed * plant.shape.z;
  precise float gusty = push * (1 + wind.gusts * (0.7 * gust + 0.3 * swing.x));
  precise vec2 lean =
      (wind.direction + 0.25 * wind.gusts * swing.y * across) * (kMostLean * gusty / (1 + gusty));

  precise vec3 ripple = sin(vec3(13, 11, 15) * (place.yzx + place.zxy) + wind.flutter.y);
  precise float flutter = kMostFlutter * min(height, 1.0) * plant.shape.w * wind.flutter.x;
  // The stem is a parabola, whose tip sinks so that it keeps its length.
  precise vec3 moved = height * along * along * vec3(lean, -2.0 / 3.0 * along * dot(lean, lean)) +
                       flutter * along * ripple;
  return moved;
}

#endif
