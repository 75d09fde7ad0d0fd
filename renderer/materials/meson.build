material_sources = files(
  'albedo_table.cpp',
  'material_features.cpp',
  'material_table.cpp',
  'mipmaps.cpp',
  'texture_store.cpp',
)
