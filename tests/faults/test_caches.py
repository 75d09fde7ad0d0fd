"""Every file that a daemon has cached is damaged before the next one starts."""

import numpy as np
import oriel

from fault_helpers import connect, from_above, height_in
from harness import Daemon

# The fewest squares a side whose mesh is cached.
SIDE = 224


def large_floor():
    x, y = np.mgrid[: SIDE + 1, : SIDE + 1] - SIDE / 2
    corner = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    faces = corner + np.array([0, SIDE + 1, 1, 1, SIDE + 1, SIDE + 2])
    return oriel.Mesh(np.stack([x, y, np.full_like(x, 2)], -1).reshape(-1, 3), faces.reshape(-1, 3))


def with_flipped_bits(data):
    middle = len(data) // 2
    return data[:middle] + bytes(byte ^ 0x55 for byte in data[middle:][:16]) + data[middle + 16 :]


def test_damaged_meshes_and_shaders_are_made_again(tmp_path):
    meshes, shaders, floor = tmp_path / "meshes", tmp_path / "shaders", large_floor()
    folders = {"XDG_CACHE_HOME": str(meshes), "MESA_SHADER_CACHE_DIR": str(shaders)}

    def picture():
        with Daemon(tmp_path, ["--device=cpu"], **folders) as daemon, connect(daemon, "a") as scene:
            scene.add("floor", floor)
            frame = scene.capture(from_above(), "depth")
            assert height_in(frame) == 2
            return frame.depth.tobytes()

    expected = picture()
    (mesh,) = meshes.rglob("*.mesh")
    whole = mesh.read_bytes()
    programs = sorted(file for file in shaders.rglob("*") if file.is_file())
    assert len(programs) > 3
    damages = [with_flipped_bits, lambda data: data[: len(data) // 2], lambda _: b""]
    for number, file in enumerate([mesh, *programs]):
        file.write_bytes(damages[number % 3](file.read_bytes()))
    assert picture() == expected
    assert mesh.read_bytes() == whole
