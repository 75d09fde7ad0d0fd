subdir('glad')
subdir('lighting')
subdir('materials')
subdir('annotations')
subdir('effects')
subdir('atmosphere')
subdir('weather')

renderer_sources = files(
  'decals/decal_table.cpp',
  'device_choice.cpp',
  'device_scene.cpp',
  'device_state.cpp',
  'frame.cpp',
  'frame_effects.cpp',
  'frame_glass.cpp',
  'frame_reflections.cpp',
  'frame_weather.cpp',
  'geometry/blend_lists.cpp',
  'geometry/compute_rasterizer.cpp',
  'geometry/deformable.cpp',
  'geometry/draw_list.cpp',
  'geometry/hardware_rasterizer.cpp',
  'geometry/instance_order.cpp',
  'geometry/instance_table.cpp',
  'geometry/lens_map.cpp',
  'geometry/mesh_cache.cpp',
  'geometry/mesh_store.cpp',
  'geometry/mesh_streams.cpp',
  'geometry/mesh_vertices.cpp',
  'geometry/node_looks.cpp',
  'geometry/node_poses.cpp',
  'geometry/piece_levels.cpp',
  'geometry/piece_mesh.cpp',
  'geometry/prepared_mesh.cpp',
  'geometry/record_grid.cpp',
  'geometry/record_layout.cpp',
  'geometry/snapper.cpp',
  'geometry/views.cpp',
  'gl/buffer.cpp',
  'gl/context.cpp',
  'gl/device.cpp',
  'gl/egl_devices.cpp',
  'gl/mirrored_table.cpp',
  'gl/object.cpp',
  'gl/pass_timer.cpp',
  'gl/programs.cpp',
  'gl/texture.cpp',
  'glass/bodies.cpp',
  'glass/mesh_trees.cpp',
  'glass/scene_trees.cpp',
  'glass/shell.cpp',
  'glass/tracer.cpp',
  'glass/tree.cpp',
  'read_back.cpp',
  'renderer.cpp',
  'screen_pass.cpp',
  'stand_ins.cpp',
  'strips.cpp',
  'styles/node_style.cpp',
  'understudy.cpp',
  'workshop.cpp',
)

renderer_deps = [
  protocol_dep,
  glad_dep,
  typesetter_dep,
  dependency('egl'),
  dependency('fmt'),
  cpp.find_library('meshoptimizer', has_headers: 'meshoptimizer.h'),
]

renderer_dep = declare_dependency(
  link_with: static_library(
    'renderer',
    renderer_sources,
    lighting_sources,
    material_sources,
    annotation_sources,
    effect_sources,
    atmosphere_sources,
    weather_sources,
    shader_sources,
    dependencies: renderer_deps,
  ),
  dependencies: renderer_deps,
)
