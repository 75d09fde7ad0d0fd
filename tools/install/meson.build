# What is installed beside the programs and the Python package. See docs/install.md.
script_python = import('python').find_installation()
# A wheel's data folder is the environment itself.
data_dir = is_wheel ? get_option('datadir') / 'share' : get_option('datadir')

if has_daemon
  install_data('completion/oriel', install_dir: data_dir / 'bash-completion/completions')
  install_data('completion/oriel.fish', install_dir: data_dir / 'fish/vendor_completions.d')
  install_data('completion/_oriel', install_dir: data_dir / 'zsh/site-functions')
endif

if is_wheel
  # meson-python takes files from the build folder, so the wheel's are made there.
  custom_target(
    'wheel-files',
    input: [python_module, programs],
    output: [python_module_name, 'native'],
    command: [script_python, files('bundle.py'), find_program('patchelf'), '@OUTPUT@', '@INPUT@'],
    install: true,
    install_dir: [package_dir, false],
  )
  # meson-python 0.13 to 0.15 take a folder only in this way, for which it must exist and not be empty.
  native_dir = meson.current_build_dir() / 'native'
  run_command('mkdir', '-p', native_dir / 'bin', check: true)
  install_subdir(native_dir, install_dir: package_dir)
  install_data('__main__.py', install_dir: package_dir)
  subdir_done()
endif

# Until 1.0, each minor version has its own binary interface.
version_parts = meson.project_version().split('.')
abi_version = version_parts[0] + '.' + version_parts[1]

client_parts = []
foreach part : [client_dep, image_files_dep, import_dep, protocol_dep]
  client_parts += part.as_link_whole()
endforeach
client_library = shared_library(
  'oriel',
  dependencies: client_parts,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  version: meson.project_version(),
  soversion: abi_version,
  install: true,
)

custom_target(
  'public-headers',
  input: files(
    '../../client_cpp/image_files/image_files.hpp',
    '../../client_cpp/models/asset.hpp',
    '../../client_cpp/oriel.hpp',
  ),
  output: 'oriel',
  depfile: 'public_headers.d',
  command: [script_python, files('public_headers.py'), '@OUTPUT@', '@DEPFILE@', '@INPUT@'],
  install: true,
  install_dir: get_option('includedir'),
  install_tag: 'devel',
)

import('pkgconfig').generate(
  client_library,
  description: 'The client of the Oriel render daemon; it needs C++20',
  subdirs: 'oriel',
)

foreach file : ['oriel-config.cmake', 'oriel-config-version.cmake']
  configure_file(
    input: file + '.in',
    output: file,
    configuration: {
      'version': meson.project_version(),
      'abi_version': abi_version,
      'libdir': get_option('prefix') / get_option('libdir'),
      'includedir': get_option('prefix') / get_option('includedir'),
    },
    install_dir: get_option('libdir') / 'cmake/oriel',
    install_tag: 'devel',
  )
endforeach

# The command writes its own manual page, so this takes a build that can run here.
if has_daemon and meson.can_run_host_binaries()
  custom_target(
    'manual',
    output: 'oriel.1',
    command: [oriel_exe, '--manual'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
    install_tag: 'man',
  )
  if glfw_dep.found()
    install_symlink(
      'oriel-window.1',
      pointing_to: 'oriel.1',
      install_dir: get_option('mandir') / 'man1',
      install_tag: 'man',
    )
  endif
endif

install_subdir('../../schemas', exclude_files: 'meson.build', install_dir: data_dir / 'oriel')
install_data('../../LICENSE', install_dir: data_dir / 'doc/oriel')
if has_daemon
  install_subdir('../cluster', install_dir: data_dir / 'oriel')
endif
