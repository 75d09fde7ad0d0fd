executable(
  'print_model',
  'print_model.cpp',
  dependencies: [import_dep, dependency('fmt'), dependency('nlohmann_json')],
  override_options: ['optimization=0'],
)
