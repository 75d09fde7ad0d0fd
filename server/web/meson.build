viewer_files = custom_target(
  'viewer_files',
  output: 'viewer_files.cpp',
  depfile: 'viewer_files.d',
  command: [import('python').find_installation(), files('embed_viewer.py'), '@OUTPUT@', '@DEPFILE@'],
)

web_sources = [
  viewer_files,
  files(
    'http.cpp',
    'http_connection.cpp',
    'inspection.cpp',
    'invitation.cpp',
    'keys.cpp',
    'metrics.cpp',
    'node_tree.cpp',
    'page.cpp',
    'page_outlet.cpp',
    'page_session.cpp',
    'page_view.cpp',
    'plot_feed.cpp',
    'room.cpp',
    'scene_watch.cpp',
    'snapshot.cpp',
    'stills.cpp',
    'timeline.cpp',
  ),
]
