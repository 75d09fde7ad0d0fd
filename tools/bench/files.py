"""Milliseconds to read a mesh in each format, to export it for POV-Ray, and to use an HDR image.

Most files are written by `assimp export`, of the package assimp-utils.
"""

import argparse
import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import oriel

import scenes as S
from daemons import ORIEL
from timing import median_ms

# Each file, and assimp's name for its format.
FORMATS = {
    "binary.glb": "glb2",
    "text.gltf": "gltf2",
    "text.obj": "obj",
    "text.dae": "collada",
    "binary.stl": "stlb",
    "text.stl": "stl",
    "binary.ply": "plyb",
    "text.ply": "ply",
    "text.fbx": "fbxa",  # assimp 5.2 cannot read the binary one that it writes
}
SCENE = "text.json"
# In a process of its own, so that the peers' Python may be another. It prints its milliseconds.
VTK_READS = """
import sys, time, vtk
kind = sys.argv[1].rpartition(".")[2]
name = {"obj": "OBJ", "stl": "STL", "ply": "PLY", "glb": "GLTF", "gltf": "GLTF"}.get(kind)
if name:
    reader, start = getattr(vtk, f"vtk{name}Reader")(), time.perf_counter()
    reader.SetFileName(sys.argv[1])
    reader.Update()
    print(round(1e3 * (time.perf_counter() - start)))
"""


def write_files(folder: Path, triangles: int) -> None:
    """Of a rippled tube."""
    side = round((triangles / 2) ** 0.5)
    z, angle = np.meshgrid(np.arange(side + 1) / side, np.arange(side) * 2 * np.pi / side)
    radius = 0.3 + 0.02 * np.sin(40 * z) * np.sin(9 * angle)
    vertices = np.stack([radius * np.cos(angle), radius * np.sin(angle), z]).T.reshape(-1, 3)
    faces = S.grid_faces(side + 1, side, wrap_rows=False)
    with (folder / "source.obj").open("w") as file:
        np.savetxt(file, vertices, "v %.6f %.6f %.6f")
        np.savetxt(file, faces + 1, "f %d %d %d")
    mesh = {"vertices": vertices.round(6).tolist(), "faces": faces.tolist()}
    (folder / SCENE).write_text(json.dumps({"nodes": {"tube": {"shape": "mesh", "mesh": mesh}}}))
    for name, kind in FORMATS.items():
        output("assimp", "export", folder / "source.obj", folder / name, f"-f{kind}", "-jiv")


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def load(scene: oriel.Scene, path: Path) -> None:
    model = scene.load(path)
    scene.commit()
    scene.flush()
    model.remove()


def light_with_new_image(scene: oriel.Scene, path: Path, pixels: S.Array) -> None:
    """To the first picture, for which the daemon filters the image. No cache may know it."""
    pixels[0] = np.roll(pixels[0], 1, axis=0)
    height, width, _ = pixels.shape
    path.write_bytes(f"#?RADIANCE\n\n-Y {height} +X {width}\n".encode() + pixels.tobytes())
    scene.set_environment(path)
    scene.capture(oriel.Camera.look_at((1, 0, 0), (0, 0, 0), size=(16, 16)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("triangles", nargs="*", type=int, default=[10_000, 200_000])
    parser.add_argument("--peers", help="a Python that imports vtk, to time its readers too")
    parser.add_argument("--seconds", type=float, default=0.5, help="how long to time each")
    options = parser.parse_args()
    timed = partial(median_ms, seconds=options.seconds)
    print(f"{'ms':12}{'triangles':>10}{'Python':>9}{'info':>9}{'export':>9}{'VTK':>9}")
    for triangles in options.triangles:
        with tempfile.TemporaryDirectory() as name, oriel.local() as scene:
            folder = Path(name)
            write_files(folder, triangles)
            for path in map(folder.joinpath, [*FORMATS, SCENE]):
                times = [
                    timed(partial(load, scene, path)),
                    timed(partial(output, ORIEL, "info", path)),
                    timed(partial(output, ORIEL, "export", path, "-o", folder / "out.pov")),
                ]
                peer = output(options.peers, "-c", VTK_READS, path) if options.peers else ""
                cells = "".join(f"{ms:9.0f}" for ms in times)
                print(f"{path.name:12}{triangles:10}{cells}{peer:>9}", flush=True)
            width = 4 * round(2 * triangles**0.5)
            pixels = np.random.default_rng().integers(120, 130, (width // 2, width, 4), np.uint8)
            ms = timed(partial(light_with_new_image, scene, folder / "sky.hdr", pixels))
            print(f"{'sky.hdr':12}{f'{width}x{width // 2}':>10}{ms:9.0f}", flush=True)


if __name__ == "__main__":
    main()
