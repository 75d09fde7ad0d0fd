streams_test = executable(
  'streams_test',
  'adaptation_test.cpp',
  'codec_test.cpp',
  'fair_queue_test.cpp',
  'scheduler_test.cpp',
  dependencies: [client_dep, doctest_dep, server_dep],
  override_options: ['optimization=0'],  # the time goes to compiling
)
test('streams', streams_test, timeout: 300)
