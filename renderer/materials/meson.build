material_sources = files(
  'albedo_table.cpp',
  'material_features.cpp',
  'material_inputs.cpp',
  'material_table.cpp',
  'mipmaps.cpp',
  'moving_bounds.cpp',
  'texture_store.cpp',
  'wind.cpp',
)
