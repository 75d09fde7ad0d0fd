"""A rover on a forest track, in changing weather.

With no arguments it drives up and down for a viewer. With a folder it draws the pictures of
docs/weather.md there, which needs Pillow.
"""

import argparse
import itertools
import time
from pathlib import Path

import numpy as np
import oriel
from land import PAD, add_land, track_x
from rover import Rover

PRESETS = [
    "clear",
    "hazy",
    "overcast",
    "fog",
    "rain",
    "heavy_rain",
    "snow",
    "storm",
    "night_clear",
    "night_rain",
]
EYE, TARGET = (3.3, -4.6, 1.35), (-0.9, 1.6, 1.0)
SHEET_SIZE = (512, 288)


def drive(rover: Rover, y: float) -> None:
    slope = (track_x(y + 0.01) - track_x(y)) / 0.01
    rover.drive(float(track_x(y)), y, -float(np.arctan(slope)))


def run(scene: oriel.Scene, rover: Rover) -> None:
    print(scene.url)
    scene.set_weather("clear")
    for step in itertools.count():
        now = step / 60
        if step % 1200 == 600:
            scene.set_weather(PRESETS[(step // 1200 + 1) % len(PRESETS)], transition=10)
        drive(rover, 4 + 6 * np.cos(now / 6))
        scene.commit(time=now)
        time.sleep(1 / 60)


def draw(scene: oriel.Scene, rover: Rover, folder: Path) -> None:
    from PIL import Image, ImageDraw

    def picture(camera: oriel.Camera, preset: str) -> Image.Image:
        rover.beams.set(intensity=25 * preset.startswith(("night", "storm", "fog")))
        settings = {"weather.preset": preset}
        return Image.fromarray(scene.capture(camera, settings=settings).color)

    def save(image: Image.Image, name: str) -> None:
        image.save(folder / f"{name}.jpg", quality=84, subsampling=0)

    folder.mkdir(parents=True, exist_ok=True)
    drive(rover, 0)
    scene.commit(time=0)
    width, height = SHEET_SIZE
    camera = oriel.Camera.look_at(EYE, TARGET, fov=42, size=(2 * width, 2 * height))
    sheet = Image.new("RGB", (2 * width, len(PRESETS) // 2 * height))
    for index, preset in enumerate(PRESETS):
        whole = picture(camera, preset)
        if preset in ("heavy_rain", "snow"):
            save(whole, f"weather-{preset}")
        small = whole.reduce(2)
        pen = ImageDraw.Draw(small)
        pen.rectangle((0, 0, pen.textlength(preset) + 8, 14), fill="black")
        pen.text((4, 2), preset)
        sheet.paste(small, (index % 2 * width, index // 2 * height))
    save(sheet, "weather-presets")
    above = oriel.Camera.look_at((1.5, -0.8, 2.6), (PAD[0] + 1.9, PAD[1] - 1.2, 0), 40, (1024, 480))
    save(picture(above, "clear"), "decals")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    folder = parser.parse_args().folder
    with oriel.local() as scene:
        scene.set({"preset": "high"})
        add_land(scene)
        rover = Rover(scene)
        if folder is None:
            run(scene, rover)
        else:
            draw(scene, rover, folder)


if __name__ == "__main__":
    main()
