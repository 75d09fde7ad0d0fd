"""Draws the picture of docs/lights.md.

tools/run python examples/lights.py OUT.jpg
"""

import colorsys
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import oriel
from numpy.typing import NDArray
from PIL import Image

NIGHT = {"sun.enabled": False, "environment.intensity": 0.06}


def toward_middle(*position: float) -> dict[str, Any]:
    return {"position": position, "direction": np.subtract((0, 0, 0.3), position), "shadows": True}


def add_props(scene: oriel.Scene, floor_roughness: float = 0.8, metallic: float = 0) -> None:
    floor = scene.add_material("floor", base_color=(0.45,) * 3, roughness=floor_roughness)
    color = (0.9, 0.9, 0.9) if metallic else (0.05, 0.35, 0.2)
    gloss = scene.add_material("gloss", base_color=color, metallic=metallic, roughness=0.1)
    paint = scene.add_material("paint", base_color=(0.7, 0.1, 0.06), roughness=0.3)
    scene.add("floor", oriel.Plane((60, 60)), material=floor)
    scene.add("ball", oriel.Sphere(0.5), material=gloss, xyz=(0.1, -0.3, 0.5), layer="moving")
    scene.add("crate", oriel.Box((0.7,) * 3), paint, xyz=(-1.15, 0.2, 0.35), wxyz=(1, 0, 0, 0.3))
    scene.add("post", oriel.Cylinder(0.11, 1.5), color=(0.2, 0.4, 0.8), xyz=(1.1, 0.4, 0.75))


def area_lights(scene: oriel.Scene) -> None:
    add_props(scene, 0.25)
    scene.set(NIGHT)
    panel = toward_middle(0.6, 3, 1.3) | {"size": (2.4, 0.5), "temperature": 9000}
    scene.add_light("panel", "rectangle", intensity=4, **panel)
    scene.add_light("disc", "disc", intensity=28, temperature=4000, **toward_middle(2.4, -2, 2.6))


def lamp_shadows(scene: oriel.Scene) -> None:
    add_props(scene)
    scene.set(NIGHT)
    scene.add_light("bulb", "point", intensity=4, temperature=3200, **toward_middle(0, 0.6, 1.2))
    spot = toward_middle(-2.5, -2.5, 3)
    scene.add_light("spot", "spot", intensity=40, temperature=10000, outer_angle=26, **spot)


def soft_sun(scene: oriel.Scene) -> None:
    add_props(scene)
    scene.set({"sun.direction": (-0.5, -0.75, -0.6), "sun.angular_diameter": 6, "sun.intensity": 4})


def projector(scene: oriel.Scene) -> None:
    add_props(scene)
    scene.set(NIGHT)
    row, column = np.indices((256, 256))
    glass = np.random.default_rng(2).uniform(0.45, 1, (4, 4, 3))[row // 64, column // 64]
    lead = (abs(row % 64 - 31.5) < 28) & (abs(column % 64 - 31.5) < 28)
    slide = scene.add_texture(glass * lead[..., None])
    fields = toward_middle(-2, -2, 4) | {"size": (0.1, 0.1), "outer_angle": 19}
    scene.add_light("window", "rectangle", intensity=130, projector=slide, **fields)


def many_lights(scene: oriel.Scene) -> None:
    add_props(scene)
    scene.set(NIGHT)
    for i, (x, y) in enumerate(np.ndindex(16, 16)):
        fields: dict[str, Any] = {"color": colorsys.hsv_to_rgb(0.382 * i % 1, 0.7, 1), "range": 0.7}
        position = (0.6 * x - 4.5, 0.6 * y - 2.5, 0.2)
        scene.add_light(f"{i}", "point", position=position, intensity=0.2, **fields)


def probe(scene: oriel.Scene) -> None:
    add_props(scene, 0.3, metallic=1)
    scene.set({"sun.enabled": False, "environment.intensity": 0.5})
    walls = {(-3, 0): (0.7, 0.2, 0.1), (3, 0): (0.1, 0.5, 0.2), (0, 2): (0.7, 0.7, 0.7)}
    for (x, y), color in walls.items():
        scene.add(
            f"{x}", oriel.Box((0.02, 9, 3) if x else (6, 0.02, 3)), color=color, xyz=(x, y, 1.5)
        )
    scene.add_light("lamp", "disc", position=(0, -0.5, 2.9), intensity=16, shadows=True)
    box: dict[str, Any] = {"box_projection": True, "box_min": (-3, -7, 0), "box_max": (3, 2, 3)}
    scene.add_light("probe", "probe", position=(0.1, -0.3, 0.6), resolution=256, range=1.2, **box)


def own_environment(scene: oriel.Scene) -> None:
    add_props(scene, metallic=1)
    row, column = np.indices((256, 512))
    sunset = np.where(row[..., None] < 128, (1.6, 0.6, 0.2), (0.1, 0.05, 0.1))
    stripes = 0.4 + 0.6 * (column // 32 % 2)
    scene.node("ball").set_style(environment=scene.add_environment(sunset * stripes[..., None]))


def ground(scene: oriel.Scene, roughness: float = 0.1) -> None:
    add_props(scene, roughness)
    scene.set({"ground_reflection.enabled": True, "ground_reflection.strength": 0.35})


PANELS: dict[str, Callable[[oriel.Scene], None]] = {
    "rectangle and disc": area_lights,
    "point and spot shadows": lamp_shadows,
    "soft sun": soft_sun,
    "projector": projector,
    "256 lights": many_lights,
    "probe": probe,
    "a node's environment": own_environment,
    "ground reflection": ground,
    "rough ground": lambda scene: ground(scene, 0.6),
}


def draw(address: str, caption: str) -> NDArray[np.uint8]:
    with oriel.connect(address, scene=f"panel-{list(PANELS).index(caption)}") as scene:
        PANELS[caption](scene)
        style: dict[str, object] = {"text_place": "center", "text_size": 13}
        scene.add("caption", oriel.Labels([(-0.75, -1.9, 0)], [caption]), layer="text", style=style)
        camera = oriel.Camera.look_at((0, -5.2, 2.3), (0, 0, 0.3), fov=31, size=(400, 270))
        return scene.capture(
            camera, settings={"msaa.samples": 4, "shadows.detail": 2, "shadows.samples": 32}
        ).color


def main(path: str) -> None:
    with oriel.local() as owner:
        panels = [draw(owner.address, caption) for caption in PANELS]
    sheet = np.vstack([np.hstack(panels[i : i + 3]) for i in range(0, len(panels), 3)])
    Image.fromarray(sheet).save(path, quality=90, subsampling=0)


if __name__ == "__main__":
    main(sys.argv[1])
