interpreters = get_option('python_interpreters')
if is_wheel
  # meson-python names its interpreter to this module, and knows only this spelling of the folder.
  python = import('python').find_installation(pure: false)
  interpreters = [python.full_path()]
  package_dir = python.get_install_dir(subdir: 'oriel')
endif

# The package is installed for the first interpreter, and built for each: the modules' names differ.
package = []
foreach interpreter : interpreters
  about = run_command(
    interpreter,
    files('../describe_python.py'),
    get_option('prefix'),
    check: true,
  ).stdout().split('\n')
  is_first = package.length() == 0
  if is_first and not is_wheel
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
    install: is_first and not is_wheel,
    install_dir: package_dir,
  )
  if is_first
    python_module = package[0]
    python_module_name = '_oriel' + about[1]
  endif
endforeach

foreach file : ['__init__.py', '_body_marks.py', '_mirroring.py', '_oriel.pyi', 'py.typed']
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
