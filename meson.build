project(
  'oriel',
  'cpp',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: [
    'cpp_std=c++20',
    'buildtype=release',
    'warning_level=2',
    'werror=true',
    # Most of a file's time goes into library headers, so files are compiled several at once. Names
    # that are local to a file must therefore be unique in its target.
    'unity=on',
    'unity_size=12',
    'pkgconfig.relocatable=true',
  ],
)

cpp = meson.get_compiler('cpp')
add_project_arguments(
  # Descriptor structs are filled with designated initialisers, which may leave fields out.
  '-Wno-missing-field-initializers',
  '-fno-math-errno',
  # The libraries are position-independent, and GCC would inline no function that others can call.
  '-fno-semantic-interposition',
  '-DORIEL_VERSION="@0@"'.format(meson.project_version()),
  language: 'cpp',
)

if get_option('unity') == 'on'
  # GCC takes the files of a unity build for headers.
  add_project_arguments(cpp.get_supported_arguments('-Wno-subobject-linkage'), language: 'cpp')
endif

if get_option('fuzz')
  sanitizers = ['-fsanitize=address,undefined,float-cast-overflow', '-fno-sanitize-recover=all']
  add_project_arguments(
    sanitizers,
    '-fsanitize=fuzzer-no-link',
    # What these two count varies with addresses, so a seeded run would not repeat.
    '-fno-sanitize-coverage=stack-depth',
    '-fno-sanitize=vptr',
    # Arrays share blocks of memory, within which only these notice an index out of range.
    '-D_GLIBCXX_ASSERTIONS',
    '-gline-tables-only',
    '-w',
    language: 'cpp',
  )
  add_project_link_arguments(sanitizers, language: 'cpp')
endif

# GCC 12 sees an overflow in fmt::join that is not there.
join_args = cpp.get_supported_arguments('-Wno-stringop-overflow')

# Includes are spelt from the root: "protocol/camera.hpp". Generated files mirror that layout.
root_include = include_directories('.')

threads_dep = dependency('threads')
glm_dep = dependency('glm', include_type: 'system')
h264_dep = dependency('openh264', required: get_option('h264'))

has_daemon = get_option('daemon').allowed()
is_wheel = get_option('wheel')
programs = []

subdir('schemas')
subdir('protocol')
subdir('client_cpp')
if get_option('fuzz')
  subdir('tests/fuzz')
  subdir_done()
endif
if has_daemon
  subdir('protocol/typesetter')
  subdir('shaders')
  subdir('renderer')
  subdir('server')
  glfw_dep = dependency('glfw3', version: '>=3.3', required: get_option('window'))
  if glfw_dep.found()
    subdir('client_cpp/viewer')
  endif
  subdir('tools')
endif
if get_option('python').allowed()
  subdir('client_py')
endif
subdir('tools/install')
if get_option('examples').allowed()
  subdir('examples')
endif
if has_daemon and get_option('tests').allowed()
  subdir('tests')
endif
