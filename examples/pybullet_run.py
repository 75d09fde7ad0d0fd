"""Shows a PyBullet run in a running daemon, in real time. Viewers can pause it and pull bodies.

tools/run oriel serve &
PYTHONPATH=build/client_py python examples/pybullet_run.py
"""

import argparse
import math
import time

import oriel
import pybullet
import pybullet_data

DT = 1 / 240


def main() -> None:
    parser = argparse.ArgumentParser(description="Show a PyBullet run in a running daemon.")
    parser.add_argument("--seconds", type=float, default=600, help="of simulation time")
    arguments = parser.parse_args()
    client = pybullet.connect(pybullet.DIRECT)
    pybullet.setAdditionalSearchPath(pybullet_data.getDataPath())
    pybullet.setGravity(0, 0, -9.81)
    pybullet.loadURDF("plane.urdf")
    arm = pybullet.loadURDF("kuka_iiwa/model.urdf", useFixedBase=True)

    mirror = oriel.pybullet.Mirror(client)
    for step in range(round(arguments.seconds / DT)):
        mirror.steer()
        due = time.monotonic() + DT
        if step % 120 == 0 and step < 2400:
            place = (0.7 * math.cos(step), 0.7 * math.sin(step), 1)
            pybullet.loadURDF("duck_vhacd.urdf", place, globalScaling=2)
        angles = [2.5 * math.sin(step * DT / 2), 1.2, 0, -1.3, 0, 0.6, 0]
        pybullet.setJointMotorControlArray(arm, range(7), pybullet.POSITION_CONTROL, angles)
        pybullet.stepSimulation()
        mirror.sync(time=(step + 1) * DT)
        time.sleep(max(due - time.monotonic(), 0))
    pybullet.disconnect(client)


if __name__ == "__main__":
    main()
