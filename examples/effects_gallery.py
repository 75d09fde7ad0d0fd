"""Draws the contact sheets of docs/effects.md: effects_gallery.py FOLDER [SHEET...]"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import oriel
from PIL import Image, ImageDraw

Settings = dict[str, Any]
SIZE = (400, 250)
COLUMNS = 3
NIGHT: Settings = {"sun.intensity": 0.25, "sun.color": (0.5, 0.7, 1), "environment.intensity": 0.1}
OVERCAST: Settings = {"sun.intensity": 0.6, "tone.exposure": 1.7}
SUNSET: Settings = {"sun.direction": (0.05, -1, -0.06), "sun.color": (1, 0.6, 0.3)}
ROUGH: Settings = {"msaa.samples": 1}


def on(effect: str, **fields: Any) -> Settings:
    return {f"{effect}.{name}": value for name, value in ({"enabled": True} | fields).items()}


# For each sheet: the settings that all its pictures share, and each picture's own.
SHEETS: dict[str, tuple[Settings, dict[str, Settings]]] = {
    "surroundings": (
        OVERCAST,
        {
            "none": {},
            "ssao": on("ssao"),
            "contact_ao": on("contact_ao", radius=0.2),
            "contact_shadows, coarse shadows": on("contact_shadows", length=0.5, thickness=0.3)
            | {"shadows.detail": 0.125, "sun.intensity": 1.5},
            "ssil": on("ssil") | on("ssao"),
            "ssr": on("ssr"),
            "global_illumination": on("global_illumination"),
            "ultra": {"preset": "ultra"},
            "ultra, at night": NIGHT | {"preset": "ultra"},
        },
    ),
    "surface": (
        {},
        {
            "one sample": ROUGH,
            "fxaa": ROUGH | on("fxaa"),
            "taa": ROUGH | on("taa"),
            "supersampling, specular_aa": ROUGH | on("supersampling") | on("specular_aa"),
            "detail_normal": on("detail_normal"),
            "subsurface_wrap": on("subsurface_wrap"),
        },
    ),
    "lens": (
        on("ssao"),
        {
            "bloom": NIGHT | on("bloom"),
            "bloom, anamorphic and dirty": NIGHT | on("bloom", anamorphic=0.6, dirt_strength=3),
            "lens_flare": NIGHT | on("lens_flare"),
            "depth_of_field": NIGHT | on("depth_of_field", focus_distance=2.3, max_radius=14),
            "starburst": SUNSET | on("starburst"),
            "lens_distortion": on("lens_distortion", strength=0.4),
            "chromatic_aberration, vignette": on("chromatic_aberration", strength=0.2)
            | on("vignette"),
            "film_grain, letterbox": on("film_grain") | on("letterbox"),
            "zoom_blur": on("zoom_blur"),
            "motion_blur": on("motion_blur"),
            "motion_blur, directional": on("motion_blur", direction=(0.04, 0)),
            "auto_exposure, at night": NIGHT | on("auto_exposure"),
        },
    ),
    "color": (
        on("ssao"),
        {f"tone.curve {name}": {"tone.curve": name} for name in ("aces", "agx", "reinhard")}
        | {name: on("color_grade", look=name) for name in ("warm", "cool", "cinematic", "bleach")}
        | {
            "white_balance 4500": on("white_balance", temperature=4500),
            "pixelate": on("pixelate"),
            "posterize, dither": on("posterize") | on("dither", strength=24),
            "scanlines": on("scanlines", frequency=60),
            "night_vision": NIGHT | on("night_vision", gain=20),
            "thermal": on("thermal"),
            "histogram": on("histogram"),
            "calibration_chart": on("calibration_chart"),
        },
    ),
    "debug": (
        {},
        {
            name: {"debug.view": name}
            for name in (
                *("depth", "id", "normal"),
                *("ambient_occlusion", "indirect_light", "bloom_source"),
            )
        },
    ),
}


def build(scene: oriel.Scene) -> None:
    floor = scene.add_material("floor", base_color=(0.36, 0.35, 0.33), roughness=0.18)
    chrome = scene.add_material("chrome", base_color=(0.9, 0.8, 0.6), metallic=1, roughness=0.12)
    lamp = scene.add_material("lamp", emissive=(40, 22, 8))
    scene.add("floor", oriel.Plane((400, 400)), material=floor)
    scene.add("wall", oriel.Box((0.2, 2.4, 1.4)), color=(0.75, 0.08, 0.05), xyz=(-1.7, 0.9, 0.7))
    steps = [(-0.9, 1.1 + 0.25 * i, 0.15 + 0.3 * i) for i in range(3)]
    scene.add("steps", oriel.Box((1.4, 1, 0.3)), color=(0.8, 0.8, 0.78), xyz=steps)
    scene.add("chrome", oriel.Sphere(0.45), material=chrome, xyz=(0.35, 0.3, 0.45))
    scene.add("cone", oriel.Cone(0.2, 0.6), color=(0.1, 0.5, 0.15), xyz=(1.25, -1.4, 0.3))
    posts = np.array([(1.6, 0.3 + 1.7 * i, 0.55) for i in range(4)])
    scene.add("posts", oriel.Cylinder(0.07, 1.1), color=(0.1, 0.25, 0.7), xyz=posts)
    scene.add("lamps", oriel.Sphere(0.04), material=lamp, xyz=np.add(posts, (0, 0, 0.6)))
    panel = scene.add_material("panel", emissive=(0.5, 2.5, 4))
    scene.add("panel", oriel.Box((0.3, 0.3, 0.3)), material=panel, xyz=(-1.2, 0.0, 0.15))
    ball = scene.add("ball", oriel.Sphere(0.3), color=(0.85, 0.6, 0.45), xyz=(-0.65, -0.7, 0.3))
    scene.commit(time=0)
    ball.set_poses((-0.35, -0.7, 0.3))
    scene.commit(time=1 / 60)
    scene.set({"msaa.samples": 8})


def captioned(frame: oriel.Frame, title: str) -> Image.Image:
    picture = Image.fromarray(frame.color)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, pen.textlength(title) + 8, 14), fill="black")
    pen.text((4, 2), title)
    return picture


def draw_sheet(scene: oriel.Scene, shared: Settings, pictures: dict[str, Settings]) -> Image.Image:
    camera = oriel.Camera.look_at((1.0, -4.2, 1.5), (0, 0.5, 0.5), fov=38, size=SIZE)
    sheet = Image.new("RGB", (COLUMNS * SIZE[0], len(pictures) // COLUMNS * SIZE[1]))
    for index, (title, settings) in enumerate(pictures.items()):
        picture = captioned(scene.capture(camera, settings=shared | settings), title)
        sheet.paste(picture, (index % COLUMNS * SIZE[0], index // COLUMNS * SIZE[1]))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sheets", nargs="*", default=list(SHEETS), help=", ".join(SHEETS))
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    with oriel.local(lossless=True) as scene:
        build(scene)
        for name in args.sheets:
            sheet = draw_sheet(scene, *SHEETS[name])
            sheet.save(args.folder / f"effects-{name}.jpg", quality=82, subsampling=0)


if __name__ == "__main__":
    main()
