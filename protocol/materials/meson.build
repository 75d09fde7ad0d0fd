material_model_sources = files(
  'albedos.cpp',
  'draw_state.cpp',
  'illumination.cpp',
  'material_record.cpp',
  'povray_look.cpp',
  'slots.cpp',
)
