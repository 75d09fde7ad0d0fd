protocol_tests = executable(
  'protocol_tests',
  'camera_test.cpp',
  'codec_test.cpp',
  'describe.cpp',
  'edit_properties_test.cpp',
  'fields_test.cpp',
  'framing_test.cpp',
  'machine_test.cpp',
  'merge_test.cpp',
  'model_parts_test.cpp',
  'producers_test.cpp',
  'random_edits.cpp',
  'recording_test.cpp',
  'scene_file_test.cpp',
  'scene_test.cpp',
  'support.cpp',
  'weather_test.cpp',
  recording_header,
  wire_header,
  cpp_args: '-DORIEL_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  dependencies: [
    protocol_dep,
    doctest_dep,
    flatbuffers_dep,
    dependency('fmt'),
    cpp.find_library('rapidcheck'),
  ],
  override_options: ['optimization=0'],
)
test('protocol', protocol_tests, timeout: 120)

test(
  'settings page is current',
  find_program('diff'),
  args: [files('../../docs/settings.md'), settings_page],
)
