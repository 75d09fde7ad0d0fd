material_model_sources = files(
  'albedos.cpp',
  'almanac.cpp',
  'daylight.cpp',
  'draw_state.cpp',
  'illumination.cpp',
  'material_record.cpp',
  'povray_look.cpp',
  'slots.cpp',
)
