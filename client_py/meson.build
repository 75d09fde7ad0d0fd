pybind11_dep = dependency('pybind11', include_type: 'system', required: get_option('python'))
if pybind11_dep.found()
  python_sources = files(
    'annotations.cpp',
    'cameras.cpp',
    'color.cpp',
    'content.cpp',
    'convert.cpp',
    'frames.cpp',
    'materials.cpp',
    'models.cpp',
    'module.cpp',
    'pictures.cpp',
    'recording.cpp',
    'steering.cpp',
    'video.cpp',
    'visuals.cpp',
    'weather.cpp',
    'workers.cpp',
  )
  # A folder of its own, so that the build tree has the layout of an installed package.
  subdir('oriel')
endif
