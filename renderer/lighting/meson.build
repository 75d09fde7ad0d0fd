lighting_sources = files(
  'environment_filter.cpp',
  'lamp_plan.cpp',
  'light_grids.cpp',
  'lighting.cpp',
  'panorama_store.cpp',
  'placed_lights.cpp',
  'scene_reflections.cpp',
  'shading_inputs.cpp',
  'shadow_pages.cpp',
  'shadow_plan.cpp',
  'shadows.cpp',
  'sun_frame.cpp',
)
