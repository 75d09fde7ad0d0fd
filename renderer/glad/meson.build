# glad writes include/ and src/ trees, but a target's outputs must lie in its own build folder.
# This folder's name makes the header <glad/gl.h>.
glad_sources = custom_target(
  'glad',
  output: ['gl.h', 'gl.c'],
  command: [
    'sh',
    '-c', '"$@" --out-path "$0/tree" c && cp "$0/tree/include/glad/gl.h" "$0/tree/src/gl.c" "$0"',
    '@OUTDIR@',
    find_program('glad'),
    '--quiet',
    '--reproducible',
    '--api', 'gl:core=4.5',
    '--extensions', 'GL_NV_shader_atomic_int64,GL_ARB_gpu_shader_int64,GL_EXT_memory_object',
  ],
)
glad_include = include_directories('..', is_system: true)

glad_dep = declare_dependency(
  sources: glad_sources[0],
  include_directories: glad_include,
  link_with: static_library('glad', glad_sources, include_directories: glad_include),
)
