atmosphere_sources = files(
  'almanac.cpp',
  'atmosphere.cpp',
  'daylight.cpp',
  'media.cpp',
  'screen_air.cpp',
  'sky_tables.cpp',
)
