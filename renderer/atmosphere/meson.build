atmosphere_sources = files(
  'atmosphere.cpp',
  'media.cpp',
  'screen_air.cpp',
  'sky_tables.cpp',
)
