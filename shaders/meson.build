embed_shaders = [import('python').find_installation(), files('embed.py')]

shader_sources = custom_target(
  'shader_sources',
  output: 'shader_sources.cpp',
  depfile: 'shader_sources.d',
  command: [embed_shaders, '--write', '@OUTPUT@', '@DEPFILE@'],
)

run_target('lint-shaders', command: [embed_shaders, '--lint', 'glslangValidator'])
