# A library of its own, so that the thin client needs no font.
typesetter_dep = declare_dependency(
  link_with: static_library(
    'typesetter',
    'font_file.cpp',
    'typesetter.cpp',
    cpp_args: '-DORIEL_FONT_FILE="@0@"'.format(get_option('font')),
    include_directories: root_include,
    dependencies: [glm_dep, dependency('stb', include_type: 'system')],
  ),
)
