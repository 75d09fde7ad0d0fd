"""Writes an RGB-D data set of random table tops, many worlds to a capture.

    tools/run python examples/rgbd_dataset.py OUT --samples 100

Each sample is NNNNN.png, and NNNNN.npz with depth, labels, points and the camera.
"""

import argparse
from pathlib import Path

import numpy as np
import oriel

SIZE = (320, 240)
K = np.array([[300, 0, 161.5], [0, 300, 118.2], [0, 0, 1]])
DISTORTION = np.array([-0.1, 0.02, 0.001, -0.001])
PER_CLASS = 3
TABLE_LABEL = 1
# By label: a shape, and the height of its centre above the table.
CLASSES = {
    2: (oriel.Box(size=(0.12, 0.08, 0.06)), 0.03),
    3: (oriel.Sphere(radius=0.05), 0.05),
    4: (oriel.Cylinder(radius=0.035, length=0.12), 0.06),
}


def scatter(node: oriel.Node, height: float, rng: np.random.Generator) -> None:
    half_yaw = rng.uniform(0, np.pi, node.count)
    node.set_poses(
        rng.uniform((-0.3, -0.3, height), (0.3, 0.3, height), (node.count, 3)),
        wxyz=np.c_[np.cos(half_yaw), np.zeros((node.count, 2)), np.sin(half_yaw)],
    )
    node.set_colors(rng.uniform(0.05, 0.9, (node.count, 3)))


def random_camera(world: int, rng: np.random.Generator) -> oriel.Camera:
    angle = rng.uniform(0, 2 * np.pi)
    eye = (0.7 * np.cos(angle), 0.7 * np.sin(angle), rng.uniform(0.4, 0.8))
    pose = oriel.Camera.look_at(eye, target=(0, 0, 0)).world_from_camera
    return oriel.Camera.from_intrinsics(K, SIZE, pose, DISTORTION, world=world)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write an RGB-D data set of random table tops.")
    parser.add_argument("out", type=Path, help="the folder to write to")
    parser.add_argument("--samples", type=int, default=64)
    parser.add_argument("--worlds", type=int, default=16, help="samples in one capture")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(0)

    with oriel.local() as scene:
        scene.add("table", oriel.Plane(size=(1, 1)), color=(0.5, 0.4, 0.3), label=TABLE_LABEL)
        worlds = np.repeat(np.arange(arguments.worlds), PER_CLASS)
        objects = [
            (scene.add(f"class_{label}", shape, label=label, world=worlds), height)
            for label, (shape, height) in CLASSES.items()
        ]

        for first in range(0, arguments.samples, arguments.worlds):
            for node, height in objects:
                scatter(node, height, rng)
            count = min(arguments.worlds, arguments.samples - first)
            cameras = [random_camera(world, rng) for world in range(count)]
            colors = scene.capture_async(cameras, settings={"preset": "high"})
            truths = scene.capture(cameras, channels=("depth", "label"))

            for number, (color, truth) in enumerate(
                zip(colors.result(), truths, strict=True), first
            ):
                color.save(arguments.out / f"{number:05}.png")
                np.savez_compressed(
                    arguments.out / f"{number:05}.npz",
                    depth=truth.depth,
                    label=truth.label,
                    points=oriel.point_cloud(truth).astype(np.float32),
                    K=truth.K,
                    distortion=DISTORTION,
                    world_from_camera=truth.world_from_camera,
                )


if __name__ == "__main__":
    main()
