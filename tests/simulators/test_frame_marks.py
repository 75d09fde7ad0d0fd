"""The adapters' marks at frames and centres of mass."""

import numpy as np
import oriel
import pytest

# Each test has a ball of radius 0.5 at (1, 0, 0), which is turned a quarter about z, and whose
# mass is 0.3 along its own x.


def assert_marked(scene, world=0):
    camera = oriel.Camera.orthographic((1, 0, 3), (1, 0, 0), 1, (200, 200), world=world)
    frame = scene.capture(camera, "color", layers=["default", "group0", "debug"])
    red, green, blue = np.moveaxis(frame.color[..., :3].astype(int), -1, 0)
    rows, columns = np.nonzero((red > 150) & (green > 150) & (blue < 80))
    assert (columns.mean(), rows.mean()) == pytest.approx((99.5, 39.5), abs=1)
    rows, columns = np.nonzero((red > 150) & (green < red - 80))
    assert columns.mean() == pytest.approx(99.5, abs=1)
    assert 79 <= rows.min() <= 84


def test_mujoco_marks_show_through_their_body(scene):
    mujoco = pytest.importorskip("mujoco")
    model = mujoco.MjModel.from_xml_string(
        """<mujoco><statistic meansize=".1"/><worldbody><body><freejoint/>
        <inertial pos=".3 0 0" mass="1" diaginertia="1 1 1"/><geom size=".5" rgba=".2 .2 .2 1"/>
        </body></worldbody></mujoco>"""
    )
    datas = [mujoco.MjData(model) for _ in range(2)]
    datas[1].qpos = (1, 0, 0, 1, 0, 0, 1)
    for data in datas:
        mujoco.mj_forward(model, data)
    mirror = oriel.mujoco.Mirror(model, scene, frames=True)
    mirror.sync(datas)
    assert_marked(scene, world=1)
    mirror.remove()


def test_pybullet_marks_show_through_their_body(scene):
    p = pytest.importorskip("pybullet")
    client = p.connect(p.DIRECT)
    try:
        mirror = oriel.pybullet.Mirror(client, scene, frames=True)
        ball = p.createVisualShape(p.GEOM_SPHERE, 0.5, rgbaColor=(0.2, 0.2, 0.2, 1))
        p.createMultiBody(1, -1, ball, (1, 0, 0), (0, 0, 0.5**0.5, 0.5**0.5), (0.3, 0, 0))
        mirror.sync()
        assert_marked(scene)
        mirror.remove()
    finally:
        p.disconnect(client)
