foreach file : [
  '__init__.py',
  'cameras.py',
  'contacts.py',
  'deformables.py',
  'frames.py',
  'lights.py',
  'materials.py',
  'meshes.py',
  'mirror.py',
  'pulling.py',
  'rods.py',
  'shapes.py',
  'solids.py',
  'stage.py',
  'state.py',
  'textures.py',
]
  package += import('fs').copyfile(file, install: true, install_dir: package_dir / 'mujoco')
endforeach
