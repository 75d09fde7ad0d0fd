# The package is installed for the first interpreter, and built for each: the modules' names differ.
package_dir = ''
package = []
foreach interpreter : get_option('python_interpreters')
  about = run_command(
    interpreter,
    '-c', '''import sys, sysconfig
print(sysconfig.get_path("include"), sysconfig.get_config_var("EXT_SUFFIX"), sep="\n")
print(sysconfig.get_path("platlib", "posix_prefix", {"base": sys.argv[1], "platbase": sys.argv[1]}))
''',
    get_option('prefix'),
    check: true,
  ).stdout().split('\n')
  is_first = package_dir == ''
  if is_first
    package_dir = about[2] / 'oriel'
  endif
  package += shared_module(
    '_oriel' + about[1].substring(0, -3),
    python_sources,
    name_prefix: '',
    cpp_args: ['-isystem', about[0]],
    gnu_symbol_visibility: 'inlineshidden',
    link_args: '-Wl,--exclude-libs,ALL',
    dependencies: [
      client_dep,
      image_files_dep,
      dependency('fmt'),
      # Its own flags would add the distribution's Python.
      pybind11_dep.partial_dependency(includes: true),
    ],
    override_options: ['optimization=s'],  # glue, and slow to compile
    install: is_first,
    install_dir: package_dir,
  )
endforeach

foreach file : ['__init__.py', '_mirroring.py', '_oriel.pyi', 'py.typed']
  package += import('fs').copyfile(file, install: true, install_dir: package_dir)
endforeach
package += custom_target(
  input: fields_stub,
  output: '_fields.pyi',
  command: ['cp', '@INPUT@', '@OUTPUT@'],
  install: true,
  install_dir: package_dir,
)
subdir('mujoco')
subdir('pybullet')

alias_target('python-package', package)
