"""Draws the contact sheets of docs/atmosphere.md: atmosphere_gallery.py FOLDER [SHEET...]"""

import argparse
from pathlib import Path

import numpy as np
import oriel
from effects_gallery import Settings, captioned, on
from PIL import Image

COLUMNS = 3
SKY = on("sky") | on("aerial_perspective", strength=3)
CLOUDS = SKY | on("clouds")


def sun_at(elevation: float, azimuth: float) -> Settings:
    """In degrees. The camera looks north, along +Y, and east is to its right."""
    up, around = np.radians([elevation, azimuth])
    level = np.cos(up)
    return {"sun.direction": (-level * np.sin(around), -level * np.cos(around), -np.sin(up))}


NOON, MORNING, NIGHT = sun_at(49, 220), sun_at(11, -21), sun_at(-19, 200)
SHEETS: dict[str, dict[str, Settings]] = {
    "sky": {
        "noon": SKY | NOON,
        "clouds": CLOUDS | NOON,
        "overcast": CLOUDS | NOON | {"clouds.coverage": 1},
        "evening": CLOUDS | sun_at(10, 100),
        "sunset": CLOUDS | sun_at(4, 12) | {"clouds.coverage": 0.25},
        "dusk": CLOUDS | sun_at(-3, 12),
        "a storm": CLOUDS | sun_at(25, 60) | {"clouds.coverage": 0.93, "clouds.density": 4},
        "moonlight": CLOUDS | NIGHT | {"clouds.coverage": 0.3},
        "no moon": SKY | on("sky", sun_from="date", month=1, day=29, hour=23),
    },
    "fog": {
        "fog": SKY | sun_at(22, 15) | on("fog"),
        "ground fog": SKY
        | sun_at(8, 80)
        | on("fog", visibility=0, ground_visibility=25, falloff=0.6),
        "fog volumes": CLOUDS | NOON,
        "volumetric_fog": SKY | MORNING | on("volumetric_fog"),
        "the same at night": SKY | NIGHT | on("volumetric_fog", visibility=60),
        "light_shafts": SKY | MORNING | on("light_shafts", strength=1),
        "aerial_perspective": on("sky") | NOON | on("aerial_perspective"),
        "underwater": on("sky") | NOON | on("underwater"),
        "heat_haze": SKY | NOON | on("heat_haze") | {"sky.haze": 0.25},
    },
    "debug": {
        view: {"debug.view": view} | on("fog", visibility=300, ground_visibility=40)
        for view in ("fog_transmittance", "fog_density", "fog_scattering")
    },
}
LAMPLIT = {"dusk", "moonlight", "no moon", "the same at night"}


def add_land(scene: oriel.Scene) -> None:
    """A plain, with ranges of hills from 400 m to 5 km away."""
    x, y = np.meshgrid(*[np.linspace(-5000, 5000, 257)] * 2)
    random = np.random.default_rng(3)
    waves = np.zeros_like(x)
    for length in np.geomspace(3000, 220, 24):
        angle, phase = random.uniform(0, 2 * np.pi, 2)
        along = (x * np.cos(angle) + y * np.sin(angle)) / length
        waves += length / 3000 * (0.55 - np.abs(np.sin(np.pi * along + phase)))
    rise = np.clip((np.hypot(x, y) - 400) / 4000, 0, 1)
    heights = 110 * rise * np.maximum(waves + 1.9, 0)
    grass = scene.add_material("grass", base_color=(0.16, 0.21, 0.07), roughness=1)
    scene.add("land", oriel.HeightMap(heights, (10000, 10000)), material=grass)


def build(scene: oriel.Scene) -> None:
    add_land(scene)
    stone = scene.add_material("stone", base_color=(0.62, 0.57, 0.5), roughness=0.8)
    scene.add("way", oriel.Box((7, 60, 0.1)), color=(0.36, 0.34, 0.31), xyz=(0, 18, 0))
    columns = [(x, y, 2) for x in (-3, 3) for y in np.arange(2, 30, 2.5)]
    scene.add("columns", oriel.Cylinder(0.25, 4), material=stone, xyz=columns[:12])
    scene.add(
        "stumps",
        oriel.Cylinder(0.25, 1),
        material=stone,
        xyz=np.subtract(columns[12:], (0, 0, 1.5)),
    )
    scene.add("beam", oriel.Box((0.7, 28.4, 0.45)), material=stone, xyz=(-3, 15.75, 4.2))
    random = np.random.default_rng(1)
    places = random.uniform((-90, 14), (90, 160), (260, 2))
    places = places[np.abs(places[:, 0]) > 7 + 0.08 * places[:, 1]]
    sizes = random.uniform(0.6, 1.2, (len(places), 1))
    needles = scene.add_material("needles", base_color=(0.035, 0.1, 0.04), roughness=1)
    for tier in range(4):
        crown = oriel.Cone(1.9 - 0.38 * tier, 3)
        xyz = np.c_[places, sizes * (2.4 + 1.35 * tier)]
        scene.add(f"firs {tier}", crown, material=needles, xyz=xyz, scale=sizes.repeat(3, 1))
    scene.add(
        "trunks", oriel.Cylinder(0.16, 2), color=(0.1, 0.06, 0.04), xyz=np.c_[places, sizes * 0 + 1]
    )
    chrome = scene.add_material("chrome", base_color=(0.9, 0.9, 0.9), metallic=1, roughness=0.08)
    scene.add("chrome", oriel.Sphere(0.6), material=chrome, xyz=(1.1, 0.5, 0.65))
    scene.add("crate", oriel.Box((0.9, 0.9, 0.9)), color=(0.7, 0.12, 0.05), xyz=(-0.9, 1.6, 0.5))
    scene.set({"preset": "high"})


def draw_sheet(scene: oriel.Scene, pictures: dict[str, Settings], width: int) -> Image.Image:
    size = (width, width * 5 // 8)
    camera = oriel.Camera.look_at((1.2, -6.5, 1.7), (0.6, 10, 3.9), fov=48, size=size)
    sheet = Image.new("RGB", (COLUMNS * size[0], len(pictures) // COLUMNS * size[1]))
    for index, (title, settings) in enumerate(pictures.items()):
        added = []
        for y in (3, 10.5, 18) if title in LAMPLIT else ():
            lamp = {"intensity": 30, "temperature": 3000, "outer_angle": 42, "shadows": True}
            added += [scene.add_light(f"lamp {y}", "spot", position=(-1.6, y, 3.9), **lamp)]
        if title == "fog volumes":
            added += [
                scene.add_light("steam", "fog", position=(-1, 4, 1.6), radius=2.2),
                scene.add_light(
                    "smoke", "fog", position=(5, 7, 2), radius=3, color=(1, 0.45, 0.15)
                ),
            ]
        picture = captioned(scene.capture(camera, settings=settings), title)
        sheet.paste(picture, (index % COLUMNS * size[0], index // COLUMNS * size[1]))
        for light in added:
            light.remove()
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sheets", nargs="*", default=list(SHEETS), help=", ".join(SHEETS))
    parser.add_argument("--width", type=int, default=480, help="of each picture, in pixels")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    with oriel.local() as scene:
        build(scene)
        for name in args.sheets:
            sheet = draw_sheet(scene, SHEETS[name], args.width)
            sheet.save(args.folder / f"atmosphere-{name}.jpg", quality=85, subsampling=0)


if __name__ == "__main__":
    main()
