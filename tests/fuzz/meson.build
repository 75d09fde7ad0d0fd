# The functions of libstdc++ that folder.cpp stands before.
wrapped = {
  'STATUS': '_ZNSt10filesystem6statusERKNS_7__cxx114pathERSt10error_code',
  'FILE_SIZE': '_ZNSt10filesystem9file_sizeERKNS_7__cxx114pathERSt10error_code',
  'EQUIVALENT': '_ZNSt10filesystem10equivalentERKNS_7__cxx114pathES3_RSt10error_code',
  'LIST': '_ZNSt10filesystem7__cxx1118directory_iteratorC2ERKNS0_4pathENS_17directory_optionsEPSt10error_code',
}
# The targets' own branches are no coverage to strive for.
fuzzer_args = ['-fno-sanitize=fuzzer-no-link']
fuzzer_link_args = ['-fsanitize=fuzzer']
foreach name, symbol : wrapped
  fuzzer_args += '-D@0@="@1@"'.format(name, symbol)
  fuzzer_link_args += '-Wl,--wrap=' + symbol
endforeach

executable(
  'fuzzer',
  'checks.cpp',
  'folder.cpp',
  'framing.cpp',
  'images.cpp',
  'main.cpp',
  'message_seeds.cpp',
  'messages.cpp',
  'models.cpp',
  'mutator.cpp',
  'recording.cpp',
  'scene.cpp',
  'seeds.cpp',
  '../protocol/describe.cpp',
  '../protocol/random_edits.cpp',
  recording_header,
  cpp_args: fuzzer_args,
  link_args: fuzzer_link_args,
  link_with: static_library(
    'cube_file',
    '../../client_cpp/color/cube_file.cpp',
    # Resampling a table would otherwise take seconds.
    cpp_args: '-fno-sanitize-coverage=trace-cmp',
    dependencies: protocol_dep,
    override_options: ['optimization=2'],
  ),
  dependencies: [flatbuffers_dep, import_dep, protocol_dep, dependency('fmt')],
)
