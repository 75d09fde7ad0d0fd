renderer_tests = executable(
  'renderer_tests',
  'consistency_test.cpp',
  'coverage_test.cpp',
  'environment_test.cpp',
  'geometry_test.cpp',
  'instance_table_test.cpp',
  'layers_test.cpp',
  'lens_test.cpp',
  'mesh_cache_test.cpp',
  'shading_test.cpp',
  'shadow_test.cpp',
  'stand_in_test.cpp',
  'support.cpp',
  dependencies: [doctest_dep, renderer_dep],
  override_options: ['optimization=1'],
)
test('renderer', renderer_tests, timeout: 900)
