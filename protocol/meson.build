protocol_lib = static_library(
  'protocol',
  'error.cpp',
  'lens.cpp',
  fields_header,
  fields_source,
  include_directories: root_include,
  dependencies: [glm_dep],
  pic: true,
)

protocol_dep = declare_dependency(
  link_with: protocol_lib,
  sources: fields_header,
  include_directories: root_include,
  dependencies: [glm_dep, threads_dep],
)
