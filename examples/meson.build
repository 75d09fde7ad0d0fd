executable(
  'bullet_demo',
  files('fountain/fountain.cpp', 'fountain/main.cpp'),
  dependencies: [client_dep, dependency('bullet', include_type: 'system')],
)
