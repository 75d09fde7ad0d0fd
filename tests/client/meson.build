client_test = executable(
  'client_test',
  'client_test.cpp',
  'daemon.cpp',
  'outage_test.cpp',
  'publisher_test.cpp',
  'recording_test.cpp',
  get_option('import').allowed() ? ['load_test.cpp'] : [],
  dependencies: [doctest_dep, client_dep],
  cpp_args: '-DORIEL_EXECUTABLE="@0@"'.format(oriel_exe.full_path()),
  override_options: ['optimization=0'],  # the time goes to the daemon, and to compiling
)
test('client', client_test, depends: oriel_exe, timeout: 600)
