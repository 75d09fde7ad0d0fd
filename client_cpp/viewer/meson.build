viewer_dep = declare_dependency(
  link_with: static_library(
    'oriel_viewer',
    files(
      'actions.cpp',
      'cards.cpp',
      'controls.cpp',
      'feed.cpp',
      'meter.cpp',
      'orbit.cpp',
      'rig.cpp',
      'screen.cpp',
      'screenshot.cpp',
      'viewer.cpp',
    ),
    dependencies: [
      client_dep,
      glfw_dep,
      glm_dep,
      image_files_dep,
      typesetter_dep,
      dependency('fmt'),
      dependency('gl'),
    ],
    override_options: ['optimization=1'],  # no hot loop is here
  ),
  dependencies: [client_dep, glfw_dep, glm_dep],
)
