# test_samples.py runs it.
executable(
  'cpp_samples',
  custom_target(
    output: 'cpp_samples.cpp',
    depfile: 'cpp_samples.d',
    command: [find_program('python3'), '-B', files('cpp_samples.py'), '@OUTPUT@', '@DEPFILE@'],
    depend_files: 'samples.py',
  ),
  dependencies: client_dep,
  # A sample shows a result by naming it, and may name its own scene.
  cpp_args: ['-Wno-unused-variable', '-Wno-unused-but-set-variable', '-Wno-shadow'],
  override_options: ['optimization=0', 'unity=off'],
)
