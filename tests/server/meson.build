server_test = executable(
  'server_test',
  'bad_input_test.cpp',
  'capture_test.cpp',
  'daemon_process.cpp',
  'device_choice_test.cpp',
  'discovery_test.cpp',
  'lifetime_test.cpp',
  'raw_client.cpp',
  'shared_memory_test.cpp',
  'view_test.cpp',
  dependencies: [doctest_dep, server_dep],
  override_options: ['optimization=0'],  # the time goes to the daemon, and to compiling
)
test('server', server_test, timeout: 600)
