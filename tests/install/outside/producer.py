"""A user's script, run against an installed Oriel."""

import os
import urllib.request
from pathlib import Path

import oriel

package = Path(oriel.__file__).parent
for name in ("py.typed", "_oriel.pyi", "_fields.pyi", "mujoco/mirror.py", "pybullet/mirror.py"):
    assert (package / name).exists(), name

Path("wall.obj").write_text("v -9 2 -9\nv 9 2 -9\nv 0 2 9\nf 1 2 3\n")
with oriel.local(device="cpu") as scene:
    scene.add("ball", oriel.Sphere(radius=1), color=(0.8, 0.02, 0.02))
    try:
        scene.load("wall.obj", up="z")
    except oriel.Error as error:
        if "NO_IMPORT" not in os.environ or "-Dimport" not in str(error):
            raise
        scene.add("wall", oriel.Mesh([(-9, 2, -9), (9, 2, -9), (0, 2, 9)], [(0, 1, 2)]))
    camera = oriel.Camera.look_at(eye=(0, -3, 0), target=(0, 0, 0), size=(33, 9))
    frame = scene.capture(camera, channels=("color", "depth"))
    assert abs(frame.depth[4, 16] - 2) < 1e-3 and abs(frame.depth[4, 9] - 5) < 1e-3
    assert frame.color[4, 16, 0] > frame.color[4, 16, 1]
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(scene.url) as page:
        assert b"<title>Oriel" in page.read()

if (package / "native").exists():
    loaded = Path("/proc/self/maps").read_text()
    assert f"{package}/native/lib/libssl-" in loaded
    index = (package / "native/licenses/INDEX").read_text().splitlines()
    assert len(index) == len(list((package / "native/lib").iterdir()))
    assert all((package / "native/licenses" / line.split()[1]).exists() for line in index)
print("rendered with", package)
