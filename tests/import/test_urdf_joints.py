"""Where a URDF's joints put its links, against matrices multiplied out here."""

import numpy as np
import oriel
import pytest

from mesh_inputs import robot, shape, words, write

RADIUS = 0.05
# name, type, parent link, and what it mimics: (joint, multiplier, offset). Its child has its name.
JOINTS = [
    ("tip", "revolute", "slide", ("finger", 0.5, 0.1)),
    ("turn", "revolute", "base", None),
    ("mount", "fixed", "turn", None),
    ("slide", "prismatic", "mount", None),
    ("finger", "revolute", "slide", ("turn", -2, 0.3)),
    ("wheel", "continuous", "free", None),
    ("free", "floating", "base", None),
    ("flat", "planar", "wheel", None),
]


def motion(axis=(1, 0, 0), angle=0, shift=(0, 0, 0)):
    cross = np.cross(np.eye(3), axis)
    matrix = np.eye(4)
    matrix[:3, :3] += np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    matrix[:3, 3] = shift
    return matrix


class Arm:
    def __init__(self, seed):
        random = np.random.default_rng(seed)
        self.joints = {name: rest for name, *rest in JOINTS}
        # A joint's xyz, rpy and axis, and the place of the ball that marks its child.
        sizes = np.array([[1], [3], [2], [1]])
        self.numbers = {name: sizes * random.uniform(-1, 1, (4, 3)) for name in self.joints}

    def urdf(self):
        lines = ['<link name="base"/>']
        for name, (kind, parent, mimic) in self.joints.items():
            xyz, rpy, axis, ball = self.numbers[name]
            follows = '<mimic joint="{}" multiplier="{}" offset="{}"/>'
            visual = shape(f'<sphere radius="{RADIUS}"/>', ball)
            lines.append(
                f'<joint name="{name}" type="{kind}"><parent link="{parent}"/>'
                f'<child link="{name}"/><origin xyz="{words(xyz)}" rpy="{words(rpy)}"/>'
                f'<axis xyz="{words(axis)}"/><limit lower="-9" upper="9"/>'
                f"{follows.format(*mimic) if mimic else ''}</joint>"
                f'<link name="{name}">{visual}</link>'
            )
        return robot(*lines)

    def value(self, name, angles):
        if mimic := self.joints[name][2]:
            return mimic[1] * self.value(mimic[0], angles) + mimic[2]
        return angles.get(name, 0)

    def pose(self, name, angles):
        if name == "base":
            return np.eye(4)
        kind, parent, _ = self.joints[name]
        xyz, (roll, pitch, yaw), axis, _ = self.numbers[name]
        axis, value = axis / np.linalg.norm(axis), self.value(name, angles)
        origin = motion((0, 0, 1), yaw, xyz) @ motion((0, 1, 0), pitch) @ motion((1, 0, 0), roll)
        own = motion(shift=value * axis) if kind == "prismatic" else motion(axis, value)
        return self.pose(parent, angles) @ origin @ own

    def assert_at(self, scene, model, angles):
        """Looks at each ball's top from just above where it should be."""
        for name in self.joints:
            centre = (self.pose(name, angles) @ [*self.numbers[name][3], 1])[:3]
            camera = oriel.Camera.orthographic(centre + np.array([0, 0, 0.1]), centre, 0.01, (3, 3))
            frame = scene.capture(camera, channels=("depth", "id", "normal"))
            assert frame.id[1, 1] == model.link(name).ids[0], name
            assert frame.depth[1, 1] == pytest.approx(0.1 - RADIUS, abs=1e-4), name
            assert frame.normal[1, 1] == pytest.approx([0, 0, 1], abs=0.01), name


@pytest.mark.parametrize("seed", range(3))
def test_links_are_where_the_matrices_put_them(tmp_path, scene, seed):
    arm = Arm(seed)
    model = scene.load(write(tmp_path / "arm.urdf", arm.urdf()))
    assert list(model.joint_names) == ["turn", "slide", "wheel"]
    arm.assert_at(scene, model, {})

    angles = {"turn": 0.7, "slide": -0.4, "wheel": 20.0}
    model.set_joints(angles)
    arm.assert_at(scene, model, angles)

    model.set_joints(np.array([-1.1, 0.2, 0.5]))
    arm.assert_at(scene, model, {"turn": -1.1, "slide": 0.2, "wheel": 0.5})


def test_a_floating_link_keeps_the_pose_that_it_is_given(tmp_path, scene):
    arm = Arm(0)
    model = scene.load(write(tmp_path / "arm.urdf", arm.urdf()))
    model.link("free").set_poses([1, 2, 3], wxyz=[np.cos(0.25), 0, 0, np.sin(0.25)])
    model.set_joints({"wheel": 1})
    arm.numbers["free"][:2] = (1, 2, 3), (0, 0, 0.5)
    arm.assert_at(scene, model, {"wheel": 1})
