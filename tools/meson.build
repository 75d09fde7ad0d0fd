if is_variable('client_dep')
  oriel_exe = executable(
    'oriel',
    files(
      'bench/measure.cpp',
      'bench/stage.cpp',
      'bench/workloads.cpp',
      'cli/doctor.cpp',
      'cli/flags.cpp',
      'cli/json.cpp',
      'cli/main.cpp',
      'cli/reports.cpp',
      'cli/scene_commands.cpp',
    ),
    dependencies: [
      client_dep,
      image_files_dep,
      renderer_dep,
      server_dep,
      glm_dep,
      dependency('CLI11'),
      dependency('fmt'),
      dependency('nlohmann_json'),
    ],
    install: true,
  )
else
  oriel_exe = executable(
    'oriel',
    'cli/serve_only.cpp',
    dependencies: [server_dep, dependency('CLI11')],
    build_by_default: false,
  )
endif
