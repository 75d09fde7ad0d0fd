executable(
  'bullet_demo',
  files('fountain/console.cpp', 'fountain/fountain.cpp', 'fountain/main.cpp'),
  dependencies: [client_dep, dependency('bullet', include_type: 'system')],
)
