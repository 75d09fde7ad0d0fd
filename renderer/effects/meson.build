effect_sources = files(
  'blurs.cpp',
  'chain.cpp',
  'color.cpp',
  'diagnostics.cpp',
  'fxaa.cpp',
  'glow.cpp',
  'settings_block.cpp',
  'table.cpp',
)
