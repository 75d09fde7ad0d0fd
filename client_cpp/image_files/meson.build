image_files_dep = declare_dependency(
  link_with: static_library(
    'oriel_image_files',
    files('exr.cpp', 'image_files.cpp', 'jpeg.cpp', 'npy.cpp', 'png.cpp', 'staged_files.cpp'),
    dependencies: [
      protocol_dep,
      glm_dep,
      dependency('fmt'),
      dependency('libturbojpeg'),
      dependency('zlib'),
    ],
  ),
  dependencies: protocol_dep,
)
