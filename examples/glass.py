"""A cup of water with an air bubble, and the other pictures of docs/glass.md.

tools/run python examples/glass.py FOLDER
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import oriel
from numpy.typing import ArrayLike, NDArray
from oriel import Materials
from PIL import Image

TRACED: dict[str, Any] = {"geometry_refraction.enabled": True, "geometry_refraction.samples": 8}


def turned(profile: ArrayLike, sides: int = 96) -> oriel.Mesh:
    """A solid about Z. Its outline of (radius, height) runs from the axis out, up and back."""
    radius, height = np.transpose(profile)[..., None]
    angle = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    vertices = np.dstack([radius * np.cos(angle), radius * np.sin(angle), height + 0 * angle])
    ring, side = np.divmod(np.arange((len(radius) - 1) * sides), sides)
    a, b, c, d = (
        (ring + i) * sides + (side + j) % sides for i, j in ((0, 0), (0, 1), (1, 1), (1, 0))
    )
    return oriel.Mesh(vertices.reshape(-1, 3), np.r_[np.c_[a, b, c], np.c_[a, c, d]])


def bend(
    center: tuple[float, float], radius: float, start: float, end: float
) -> NDArray[np.float64]:
    """Points of an arc. They crowd at its ends, so that normals stay true on what follows it."""
    angle = np.radians(start + (end - start) * np.array([0, 0.01, 0.2, 0.4, 0.6, 0.8, 0.99, 1]))
    return np.array(center + radius * np.c_[np.cos(angle), np.sin(angle)], float)


def add_table(scene: oriel.Scene) -> None:
    lines = np.indices((64, 64)).min(axis=0) < 5
    tile = scene.add_texture(np.where(lines[..., None], (0.2, 0.27, 0.36), (0.86, 0.84, 0.8)))
    cloth: dict[str, Any] = {
        "base_color_texture": {"image": tile, "scale": (200, 200)},
        "roughness": 0.8,
    }
    scene.add("table", oriel.Plane((4, 4)), material=scene.add_material("cloth", **cloth))
    scene.set({"msaa.samples": 4, "textures.anisotropy": 16, "sun.direction": (0.7, -0.25, -0.75)})


def add_cup(scene: oriel.Scene) -> None:
    glass = Materials.glass(0.01, (0.85, 0.96, 0.92), 0.05, roughness=0)
    water = Materials.glass(0.06, (0.6, 0.85, 0.98), 0.1, roughness=0, ior=1.333)
    air = Materials.glass(0.01, roughness=0, ior=1)
    outline = np.vstack(
        [
            (0, 0),
            bend((0.031, 0.004), 0.004, -90, -4),
            bend((0.040, 0.098), 0.002, -4, 176),
            bend((0.027, 0.018), 0.005, -4, -90),
            (0, 0.013),
        ]
    )
    scene.add("cup", turned(outline), scene.add_material("glass", **glass, dielectric_priority=20))
    # The water reaches into the cup's wall, where the glass outranks it.
    filled = [(0, 0.01), (0.0325, 0.01), (0.0377, 0.07), (0, 0.07)]
    scene.add("water", turned(filled), scene.add_material("water", **water, dielectric_priority=10))
    bubble = scene.add_material("air", **air, dielectric_priority=30)
    scene.add("bubble", oriel.Sphere(0.008), bubble, xyz=(0.01, -0.012, 0.043))
    lean: dict[str, Any] = {"xyz": (-0.0105, 0.008, 0.0745), "wxyz": (0.982, 0, -0.19, 0)}
    scene.add("straw", oriel.Cylinder(0.0025, 0.13), color=(0.85, 0.08, 0.05), **lean)


def add_samples(scene: oriel.Scene) -> None:
    """A frosted block, a row of marbles and a stained pane."""
    frosted = Materials.glass(0.02, roughness=0.25)
    block = oriel.Box((0.05, 0.02, 0.06))
    scene.add("block", block, scene.add_material("frosted", **frosted), xyz=(-0.08, 0, 0.03))
    scene.add("orange", oriel.Sphere(0.02), color=(0.9, 0.3, 0.02), xyz=(-0.075, 0.04, 0.02))
    scene.add(
        "marbles",
        oriel.Sphere(0.016),
        scene.add_material("marble", **Materials.glass(0.032, roughness=0)),
        color=[(1, 0.3, 0.25), (0.95, 0.95, 0.95), (0.3, 0.55, 1)],
        xyz=[(-0.025, -0.04, 0.016), (-0.005, 0, 0.016), (0.02, -0.035, 0.016)],
    )
    colors = np.array([[(1, 0.25, 0.2), (1, 0.9, 0.3)], [(0.3, 0.9, 0.45), (0.35, 0.55, 1)]])
    panels: Any = {"image": scene.add_texture(colors), "filter": "nearest"}
    stained = scene.add_material(
        "stained", **Materials.glass(roughness=0), base_color_texture=panels
    )
    upright: dict[str, Any] = {"xyz": (0.06, 0.03, 0.035), "wxyz": (0.64, 0.64, -0.3, -0.3)}
    scene.add("pane", oriel.Plane((0.07, 0.07)), stained, **upright)


def save(frames: list[oriel.Frame], path: Path) -> None:
    Image.fromarray(np.hstack([frame.color for frame in frames])).save(
        path, quality=92, subsampling=0
    )


def main(folder: Path) -> None:
    with oriel.local() as scene:
        add_table(scene)
        add_cup(scene)
        camera = oriel.Camera.look_at((0.03, -0.3, 0.19), (0.025, 0, 0.06), fov=28, size=(560, 420))
        save([scene.capture(camera, settings=TRACED)], folder / "glass-cup.jpg")
        print(scene.status()["glass"])

        with oriel.connect(scene.address, scene="samples") as samples:
            add_table(samples)
            add_samples(samples)
            camera = oriel.Camera.look_at(
                (0, -0.36, 0.2), (0.012, 0, 0.02), fov=22, size=(480, 272)
            )
            ways: list[dict[str, Any]] = [{"refraction.enabled": True}, TRACED]
            save([samples.capture(camera, settings=way) for way in ways], folder / "glass-ways.jpg")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
