foreach file : [
  '__init__.py',
  'batches.py',
  'frames.py',
  'mirror.py',
  'physics.py',
]
  package += import('fs').copyfile(file, install: true, install_dir: package_dir / 'pybullet')
endforeach
