// What clouds, fog and water leave of the light from above. For the shaders that light things.
//! option SKY 1
//! option CLOUDS 1
//! option UNDERWATER 1
//! option FOG 1
//! option FOG_VOLUMES 1
//! option AERIAL_PERSPECTIVE 1
//! option SUN 1
#include "shaders/atmosphere/optics.glsl"
#include "shaders/atmosphere/sight.glsl"
#include "shaders/effects/common.glsl"
#include "shaders/lighting/directions.glsl"
#include "shaders/lighting/environment.glsl"

#define HAS_SKY (SKY && ENVIRONMENT_IMAGE)
#define HAS_CLOUDS (HAS_SKY && CLOUDS)
#define HAS_MEDIA (FOG || UNDERWATER || AERIAL_PERSPECTIVE)

#include "shaders/atmosphere/noise.glsl"
#if HAS_SKY
#include "shaders/atmosphere/clear_sky.glsl"
#endif
#if HAS_CLOUDS
#include "shaders/atmosphere/cloud_shade.glsl"
#endif
#if HAS_MEDIA
#include "shaders/atmosphere/fog_light.glsl"
#include "shaders/atmosphere/water.glsl"
#endif

// What multiplies the shading block's sun at a point in the air, where a pixel has this width.
vec3 sun_share_in_air(vec3 position, float width) {
  vec3 share = vec3(1);
#if HAS_CLOUDS
  share *= light_through_clouds(position, up_through_clouds().xy);
#endif
#if UNDERWATER
  share *= sun_through_water(position, width);
#endif
  return share;
}

// And on a surface.
vec3 sun_share(vec3 position, float width) {
  vec3 share = sun_share_in_air(position, width);
#if FOG
  share *= sun_through_fog(fog_overhead(position));
#endif
  return share;
}

// And what multiplies the environment.
vec3 ambient_share(vec3 position) {
#if UNDERWATER
  return ambient_through_water(position);
#else
  return vec3(1);
#endif
}
