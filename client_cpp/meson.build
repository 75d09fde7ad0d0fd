if get_option('import').allowed()
  subdir('import')
else
  import_dep = declare_dependency(
    link_with: static_library(
      'oriel_import',
      files('import/files.cpp', 'import/texture_search.cpp', 'models/no_import.cpp'),
      dependencies: [protocol_dep, dependency('fmt')],
    ),
  )
endif

client_dep = declare_dependency(
  link_with: static_library(
    'oriel_client',
    files(
      'annotations.cpp',
      'arrays.cpp',
      'client.cpp',
      'color/cube_file.cpp',
      'color/measurements.cpp',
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
      'link/steering_state.cpp',
      'materials/factories.cpp',
      'materials/grass.cpp',
      'materials/predict.cpp',
      'materials/shading_path.cpp',
      'models/asset.cpp',
      'models/copies.cpp',
      'models/joints.cpp',
      'models/load.cpp',
      'models/model_handle.cpp',
      'models/read_asset.cpp',
      'models/summary.cpp',
      'pictures.cpp',
      'point_cloud.cpp',
      'session.cpp',
      'shapes.cpp',
      'steering.cpp',
      'visuals/axes.cpp',
      'visuals/glyphs.cpp',
      'visuals/height_map.cpp',
      'visuals/node_set.cpp',
      'visuals/points.cpp',
      'visuals/segments.cpp',
      'visuals/trails.cpp',
      'visuals/visual.cpp',
      h264_dep.found() ? 'video_decoder.cpp' : 'no_video_decoder.cpp',
    ),
    dependencies: [
      h264_dep,
      import_dep,
      protocol_dep,
      dependency('fmt'),
      dependency('libturbojpeg'),
      dependency('libzstd'),
    ],
  ),
  dependencies: protocol_dep,
)

subdir('image_files')
