"""A small run to film, and ways to read films that share nothing with what wrote them."""

import json
import math
import subprocess
from pathlib import Path

import numpy as np
import oriel

from harness import output_of

WIDTH, HEIGHT = 96, 48
# From 10 m above, with +X to the right. At z = 0 a metre is 10 pixels.
FOV = 2 * math.degrees(math.atan(HEIGHT / 2 / 100))
SIZE = ("--size", f"{WIDTH}x{HEIGHT}", "--fov", FOV)
ABOVE = ("--eye", "0,0,10", "--target", "0,0,0", *SIZE)
# Linear radiance passes straight to sRGB.
PLAIN = {"background.mode": "color", "background.color": (0, 0, 0), "tone.curve": "none"}
BLURRED = ("--set", "taa.enabled=true", "--set", "motion_blur.enabled=true")


def glowing(scene, name, shape, color=(1, 1, 1), **options):
    material = scene.add_material(name, base_color=(0, 0, 0), emissive=color, ior=1)
    return scene.add(name, shape, material=material, **options)


def tile(scene, name="tile", **options):
    """A white square metre."""
    return glowing(scene, name, oriel.Plane(size=(1, 1)), **options)


def record_slide(path):
    """For a second, in steps of 0.25 s, a tile moves from x = -3 at 6 m/s."""
    with oriel.record(path) as scene:
        scene.set(PLAIN)
        node = tile(scene)
        for step in range(5):
            node.set_poses((-3 + 1.5 * step, 0, 0))
            scene.commit(time=step / 4)
    return path


def probe(path):
    words = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json"]
    (stream,) = json.loads(subprocess.check_output([*words, f"file:{path}"]))["streams"]
    return stream


def decode(path, layout="rgb24", *options):
    """Every frame, in order, as (N, H, W, C)."""
    stream = probe(path)
    words = ["ffmpeg", "-v", "error", *options, "-i", f"file:{path}", "-vsync", "passthrough"]
    raw = subprocess.check_output([*words, "-f", "rawvideo", "-pix_fmt", layout, "-"])
    shape = (int(stream["nb_read_frames"]), stream["height"], stream["width"], -1)
    return np.frombuffer(raw, np.uint8).reshape(shape)


def frames_of(*words):
    """What `oriel render WORDS` draws, without loss."""
    folder = Path(f"frames{len(list(Path().iterdir()))}")
    output_of("render", *words, "-o", folder / "%03d.npy")
    return np.array([np.load(path) for path in sorted(folder.iterdir())])


def middle(picture):
    """The x and y, in metres as seen from ABOVE, of all that is bright."""
    rows, columns = np.nonzero(picture[..., 0] > 127)
    return (columns.mean() - (WIDTH - 1) / 2) / 10, ((HEIGHT - 1) / 2 - rows.mean()) / 10


def xs(pictures):
    return [middle(picture)[0] for picture in pictures]
