embed_shaders = [import('python').find_installation(), files('embed.py'), meson.project_build_root()]

shader_sources = custom_target(
  'shader_sources',
  input: settings_glsl,
  output: 'shader_sources.cpp',
  depfile: 'shader_sources.d',
  command: [embed_shaders, '--write', '@OUTPUT@', '@DEPFILE@'],
)

run_target(
  'lint-shaders',
  command: [embed_shaders, '--lint', 'glslangValidator'],
  depends: generated_fields,
)
