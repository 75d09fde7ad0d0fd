"""The marks at a robot's frames and centres of mass."""

import numpy as np
import oriel
import pytest

from harness import output_of
from mesh_inputs import binary_stl, corners, robot, shape, write

LAYERS = ["default", "debug"]
RED, GREEN, YELLOW = (0.85, 0.03, 0.03), (0.05, 0.6, 0.04), (1, 0.8, 0)
# The base hides every mark, and is 4 m long, so the axes are 0.4 m.
ARM = robot(
    '<link name="base">',
    shape('<box size="4 3 2"/>'),
    '<inertial><origin xyz="-1 -1 0"/><mass value="0"/></inertial></link>',
    '<link name="hand"><inertial><origin xyz="0.7 0.2 0"/><mass value="2"/></inertial></link>',
    '<joint name="wrist" type="continuous"><parent link="base"/><child link="hand"/>',
    '<origin xyz="1 0 0"/><axis xyz="0 0 1"/></joint>',
)


def color_at(linear, x, y):
    return tuple(linear[round(100 - 50 * y), round(100 + 50 * x)])


def from_above(scene, world=0, **options):
    camera = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 4.02, (201, 201), world=world)
    return scene.capture(camera, ("linear", "id"), **options)


def assert_marked(linear, angle):
    """With the hand turned so far."""
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    for place, color in [((0.32, 0), RED), ((0, 0.32), GREEN), ((0.7, 0.2), YELLOW)]:
        assert color_at(linear, *turn @ place + (1, 0)) == pytest.approx(color, abs=0.01)
    assert color_at(linear, 0.32, 0) == pytest.approx(RED, abs=0.01)
    # Past an arrow's tip, and where the base has no mass.
    for place in (0.44, 0), (-1, -1):
        assert color_at(linear, *place) == pytest.approx(color_at(linear, -1.5, 1), abs=0.02)


@pytest.mark.parametrize("count", [1, 2, 4])
def test_marks_follow_the_joints_and_show_through_the_robot(tmp_path, scene, count):
    path = write(tmp_path / "arm.urdf", ARM)
    model = scene.load(path, count=count, world=np.arange(count), frames=True)
    angles = np.pi / 2 * np.arange(1, count + 1)
    model.set_joints(angles[:, None])
    for world in (0, count - 1):
        assert_marked(from_above(scene, world, layers=LAYERS).linear, angles[world])


def test_a_capture_has_no_marks_and_they_take_no_ids(tmp_path, scene):
    path = write(tmp_path / "arm.urdf", ARM)
    model = scene.load(path)
    plain = from_above(scene, layers=LAYERS)
    model.remove()
    model = scene.load(path, frames=True)
    assert np.array_equal(from_above(scene).linear, plain.linear)
    alone = from_above(scene, layers=["debug"]).id
    assert set(np.unique(alone)) == {0, *model.link("base").ids, *model.link("hand").ids}


def test_marks_keep_their_look_on_a_painted_robot(tmp_path, scene):
    paint = scene.add_material("paint", base_color=(0.1, 0.1, 0.9))
    path = write(tmp_path / "arm.urdf", ARM)
    model = scene.load(path, material=paint, color=(0, 0, 1), frames=True)
    assert_marked(from_above(scene, layers=LAYERS).linear, 0)
    model.set_colors((0, 1, 1))
    model.link("hand").set_style(material=paint)
    assert_marked(from_above(scene, layers=LAYERS).linear, 0)


def test_marks_are_in_the_robots_unit(tmp_path, scene):
    text = ARM.replace("4 3 2", "400 300 200").replace("0.7 0.2 0", "70 20 0")
    path = write(tmp_path / "arm.urdf", text.replace('xyz="1 0 0"', 'xyz="100 0 0"'))
    scene.load(path, unit=0.01, frames=True)
    assert_marked(from_above(scene, layers=LAYERS).linear, 0)


def test_a_bad_inertial_matters_only_to_marks(tmp_path, scene):
    path = write(tmp_path / "arm.urdf", ARM.replace('value="2"', 'value="heavy"'))
    assert scene.load(path).link_names == ["base", "hand"]
    with pytest.raises(oriel.Error, match=r"arm\.urdf.*line 5.*heavy"):
        scene.load(path, frames=True)


def test_a_model_with_no_links_warns(tmp_path, scene):
    with pytest.warns(UserWarning, match="no links"):
        scene.load(write(tmp_path / "part.stl", binary_stl(corners())), frames=True)


def test_the_command_shows_them_unless_its_layers_leave_them_out(tmp_path):
    path, out = write(tmp_path / "arm.urdf", ARM), tmp_path / "out.npy"

    def yellow_pixels(*flags):
        view = "--size=96x96", "--preset=balanced", "--channels=linear"
        output_of("render", path, "-o", out, *view, *flags)
        return (np.abs(np.load(out) - YELLOW).max(axis=2) < 0.01).sum()

    assert yellow_pixels("--link-frames") > 0
    assert yellow_pixels("--layers=default", "--link-frames") == 0
