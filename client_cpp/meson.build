subdir('import')

client_dep = declare_dependency(
  link_with: static_library(
    'oriel_client',
    files(
      'arrays.cpp',
      'client.cpp',
      'decode.cpp',
      'edits.cpp',
      'link/connection.cpp',
      'link/faults.cpp',
      'link/link.cpp',
      'link/link_views.cpp',
      'link/private_daemon.cpp',
      'link/process.cpp',
      'link/publisher.cpp',
      'link/send_queue.cpp',
      'link/shared_pixels.cpp',
      'load.cpp',
      'pictures.cpp',
      'point_cloud.cpp',
      'session.cpp',
      'shapes.cpp',
    ),
    dependencies: [protocol_dep, dependency('fmt'), dependency('libturbojpeg'), dependency('libzstd')],
  ),
  dependencies: protocol_dep,
)

subdir('image_files')
