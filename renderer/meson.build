subdir('glad')

renderer_sources = files('device_choice.cpp', 'gl/context.cpp', 'gl/egl_devices.cpp')

renderer_deps = [
  get_variable('protocol_dep', []),
  glad_dep,
  glm_dep,
  threads_dep,
  dependency('egl'),
  dependency('fmt'),
]

renderer_dep = declare_dependency(
  link_with: static_library(
    'renderer',
    renderer_sources,
    include_directories: root_include,
    dependencies: renderer_deps,
  ),
  include_directories: root_include,
  dependencies: renderer_deps,
)
