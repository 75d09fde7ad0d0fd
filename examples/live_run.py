"""Publishes bouncing balls to a running daemon, in real time.

tools/run oriel serve &
tools/run python examples/live_run.py &
tools/run oriel capture -o now.png
"""

import argparse
import time

import numpy as np
import oriel

BALLS = 500
RADIUS = 0.1
DT = 0.004


def main() -> None:
    parser = argparse.ArgumentParser(description="Publish bouncing balls to a running daemon.")
    parser.add_argument("--address", help="by default, your own running daemon")
    parser.add_argument("--seconds", type=float, default=60, help="of simulation time")
    arguments = parser.parse_args()

    rng = np.random.default_rng(0)
    xyz = rng.uniform((-3, -3, 0.5), (3, 3, 3), (BALLS, 3))
    velocity = rng.normal(0, 0.5, (BALLS, 3))
    low, high = np.array([-3, -3, RADIUS]), np.array([3, 3, np.inf])

    with oriel.connect(arguments.address) as scene:
        scene.add("floor", oriel.Plane(size=(20, 20)), color=(0.6, 0.6, 0.6))
        glossy = scene.add_material("glossy", roughness=0.3)
        colors = rng.uniform(0.05, 0.9, (BALLS, 3))
        balls = scene.add("balls", oriel.Sphere(RADIUS), material=glossy, color=colors)

        start = time.monotonic()
        for step in range(1, round(arguments.seconds / DT) + 1):
            velocity[:, 2] -= 9.81 * DT / 2
            xyz += velocity * DT
            velocity[:, 2] -= 9.81 * DT / 2
            velocity[((xyz < low) & (velocity < 0)) | ((xyz > high) & (velocity > 0))] *= -1

            balls.set_poses(xyz)
            scene.commit(time=step * DT)  # never waits, whoever is watching
            time.sleep(max(start + step * DT - time.monotonic(), 0))


if __name__ == "__main__":
    main()
