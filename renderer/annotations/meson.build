annotation_sources = files(
  'annotated_nodes.cpp',
  'annotations.cpp',
  'grids.cpp',
  'labels.cpp',
  'legends.cpp',
  'marks.cpp',
  'outline.cpp',
  'ticks.cpp',
)
