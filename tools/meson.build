oriel_exe = executable(
  'oriel',
  files(
    # First and together, so that one unity file holds all that includes CLI11.
    'cli/main.cpp',
    'cli/syntax/bench.cpp',
    'cli/syntax/common.cpp',
    'cli/syntax/completion.cpp',
    'cli/syntax/pictures.cpp',
    'cli/syntax/scenes.cpp',
    'cli/syntax/serve.cpp',
    'bench/device_timer.cpp',
    'bench/effects.cpp',
    'bench/large.cpp',
    'bench/materials.cpp',
    'bench/lights.cpp',
    'bench/measure.cpp',
    'bench/recording.cpp',
    'bench/relay.cpp',
    'bench/stage.cpp',
    'bench/storm.cpp',
    'bench/viewers.cpp',
    'bench/watcher.cpp',
    'bench/workloads.cpp',
    'cli/doctor.cpp',
    'cli/driver_memory.cpp',
    'cli/flags.cpp',
    'cli/info.cpp',
    'cli/json.cpp',
    'cli/reports.cpp',
    'cli/scene_commands.cpp',
    'cli/window.cpp',
    'video/camera_path.cpp',
    'video/director.cpp',
    'video/export.cpp',
    'video/footage.cpp',
    'video/images.cpp',
    'video/production.cpp',
    'video/progress.cpp',
    'video/render.cpp',
    'video/schedule.cpp',
    'video/slurm.cpp',
    'video/tracker.cpp',
  ),
  dependencies: [
    client_dep,
    image_files_dep,
    renderer_dep,
    server_dep,
    glm_dep,
    dependency('CLI11'),
    dependency('fmt'),
  ],
  cpp_args: join_args,
  # No hot loop is here, and CLI11 compiles in half the time.
  override_options: ['optimization=1'],
  install: not is_wheel,
)

programs = [oriel_exe]
if glfw_dep.found()
  programs += executable(
    'oriel-window',
    'window/main.cpp',
    dependencies: viewer_dep,
    install: not is_wheel,
  )
endif
alias_target('programs', programs)
