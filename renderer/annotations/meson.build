annotation_sources = files(
  'annotated_nodes.cpp',
  'annotations.cpp',
  'grids.cpp',
  'labels.cpp',
  'legends.cpp',
  'marks.cpp',
  'outline.cpp',
  'ticks.cpp',
  'typesetter.cpp',
)

font_dep = declare_dependency(
  link_with: static_library(
    'font',
    'font_file.cpp',
    cpp_args: '-DORIEL_FONT_FILE="@0@"'.format(get_option('font')),
  ),
  dependencies: dependency('stb', include_type: 'system'),
)
