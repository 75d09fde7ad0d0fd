# doctest's main(), compiled once for every test program.
doctest_dep = declare_dependency(
  link_whole: static_library('doctest_main', 'doctest_main.cpp'),
  include_directories: root_include,
)

subdir('protocol')
subdir('renderer')
subdir('server')
subdir('client')
subdir('streams')
subdir('faults')
if get_option('import').allowed()
  subdir('import')
  subdir('manual')
endif
