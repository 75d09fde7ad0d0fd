"""Shows a MuJoCo model in a running daemon, in real time. Viewers can pause it and pull bodies.

tools/run oriel serve &
PYTHONPATH=build/client_py python examples/mujoco_run.py [MODEL.xml]
"""

import argparse
import time

import mujoco
import oriel

PENDULUM = """
<mujoco>
  <asset>
    <texture name="tiles" type="2d" builtin="checker" rgb1=".55 .6 .65" rgb2=".65 .7 .75"
             width="256" height="256"/>
    <material name="tiles" texture="tiles" texuniform="true" texrepeat="2 2"/>
  </asset>
  <default><joint damping=".02"/></default>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" material="tiles"/>
    <body name="arm" pos="0 0 1.25" euler="0 100 0">
      <joint type="ball"/>
      <geom type="capsule" fromto="0 0 0 0 0 -.5" size=".03" rgba=".2 .4 .8 1"/>
      <body name="hammer" pos="0 0 -.5">
        <joint type="ball"/>
        <geom type="capsule" fromto="0 0 0 0 0 -.5" size=".025" rgba=".2 .4 .8 1"/>
        <geom size=".12" pos="0 0 -.5" rgba=".85 .2 .15 1"/>
      </body>
    </body>
    <replicate count="5" offset="0 0 .16" euler="0 0 12">
      <body pos=".2 0 .08">
        <freejoint/><geom type="box" size=".08 .08 .08" rgba=".9 .7 .3 1"/>
      </body>
    </replicate>
  </worldbody>
</mujoco>
"""


def main() -> None:
    parser = argparse.ArgumentParser(description="Show a MuJoCo model in a running daemon.")
    parser.add_argument("model", nargs="?", help="an MJCF file; by default a pendulum")
    parser.add_argument("--seconds", type=float, default=600, help="of simulation time")
    arguments = parser.parse_args()
    if arguments.model:
        model = mujoco.MjModel.from_xml_path(arguments.model)
    else:
        model = mujoco.MjModel.from_xml_string(PENDULUM)
    data = mujoco.MjData(model)

    mirror = oriel.mujoco.Mirror(model, contacts=True)
    while data.time < arguments.seconds:
        mirror.steer(data)
        due = time.monotonic() + model.opt.timestep
        mujoco.mj_step(model, data)
        mirror.sync(data)
        time.sleep(max(due - time.monotonic(), 0))


if __name__ == "__main__":
    main()
