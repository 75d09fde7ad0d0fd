shared_module(
  'faulty_driver',
  'faulty_driver.cpp',
  dependencies: [dependency('egl'), dependency('dl'), threads_dep],
  override_options: ['b_sanitize=none'],  # it is loaded before a sanitizer's runtime
)
