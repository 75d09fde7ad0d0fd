flatc = find_program('flatc')
flatbuffers_dep = dependency('flatbuffers', include_type: 'system').partial_dependency(
  compile_args: true,
  includes: true,
)

generate = executable(
  'generate',
  '../tools/generate/emit_cpp.cpp',
  '../tools/generate/emit_glsl.cpp',
  '../tools/generate/emit_text.cpp',
  '../tools/generate/main.cpp',
  '../tools/generate/read_schema.cpp',
  include_directories: root_include,
  dependencies: flatbuffers_dep,
  override_options: ['optimization=0'],
)

field_schemas = files('settings.fbs', 'material.fbs', 'light.fbs', 'style.fbs')
effect_schemas = files('atmosphere.fbs', 'color_effects.fbs', 'glass.fbs', 'lens_effects.fbs', 'surface_effects.fbs', 'temporal_effects.fbs', 'material_settings.fbs', 'weather.fbs')
compiled_schemas = custom_target(
  input: field_schemas,
  output: ['settings.bfbs', 'material.bfbs', 'light.bfbs', 'style.bfbs'],
  depend_files: ['types.fbs', effect_schemas],
  command: [flatc, '--binary', '--schema', '--bfbs-comments', '-o', '@OUTDIR@', '@INPUT@'],
)

generated_fields = custom_target(
  input: compiled_schemas,
  output: [
    'fields.cpp',
    '_fields.pyi',
    'settings.md',
    'settings.hpp',
    'material.hpp',
    'light.hpp',
    'style.hpp',
    'settings.glsl',
  ],
  command: [generate, '@OUTDIR@', '@OUTDIR@'],
)
fields_source = generated_fields[0]
fields_stub = generated_fields[1]
settings_page = generated_fields[2]
field_headers = [generated_fields[3], generated_fields[4], generated_fields[5], generated_fields[6]]
settings_glsl = generated_fields[7]

run_target(
  'update-settings-page',
  command: ['cp', settings_page, meson.project_source_root() / 'docs/settings.md'],
)

recording_header = custom_target(
  input: 'recording.fbs',
  output: 'recording_generated.h',
  command: [flatc, '--cpp', '--scoped-enums', '-o', '@OUTDIR@', '@INPUT@'],
)

# Only protocol/'s codec includes this.
wire_header = custom_target(
  input: 'messages.fbs',
  output: 'messages_generated.h',
  depend_files: [field_schemas, effect_schemas, 'types.fbs', 'camera.fbs', 'scene.fbs', 'picture.fbs', 'status.fbs', 'steering.fbs'],
  command: [flatc, '--cpp', '--scoped-enums', '--gen-all', '-o', '@OUTDIR@', '@INPUT@'],
)
