"""A client knows its daemon's limits, and refuses at the call that would pass one."""

import numpy as np
import oriel
import pytest

from harness import DEADLINE, Daemon, raises, wait_until

LIMITS = (
    "message_size=64K,nodes=4,node_depth=2,instances=9000,materials=1,lights=1,mesh_vertices=3,"
    "mesh_faces=2,texture_side=150,image_side=150,cameras=2,picture_size=64K"
)


@pytest.fixture(scope="module")
def daemon():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ORIEL_LIMITS", LIMITS)
        owner = oriel.local()
    with owner:
        yield owner.address


def camera(width=1, height=1):
    return oriel.Camera.look_at((-4, 0, 0), (0, 0, 0), size=(width, height))


def mesh(vertices, faces):
    return oriel.Mesh(np.zeros((vertices, 3)), np.zeros((faces, 3), int))


def painted(scene, *size):
    texture = scene.add_texture(np.zeros((*size, 3), np.uint8))
    scene.add_material("paint", base_color_texture=texture)


# For each limit, a call at its value and one past it.
CALLS = {
    "nodes": (lambda s: [s.add(name) for name in "abcd"], lambda s: s.add("e")),
    "node_depth": (lambda s: s.add("b", parent=s.add("a")), lambda s: s.add("c", parent="b")),
    "instances": (lambda s: s.add("a", count=9000), lambda s: s.add("b")),
    "materials": (lambda s: s.add_material("a"), lambda s: s.add_material("b")),
    "lights": (lambda s: s.add_light("a", "point"), lambda s: s.add_light("b", "point")),
    "mesh_vertices": (lambda s: s.add("a", mesh(3, 1)), lambda s: s.add("b", mesh(4, 1))),
    "mesh_faces": (lambda s: s.add("a", mesh(1, 2)), lambda s: s.add("b", mesh(1, 3))),
    "texture_side": (lambda s: painted(s, 1, 150), lambda s: painted(s, 1, 151)),
    "message_size": (
        lambda s: s.add("a", count=5000, xyz=np.zeros((5000, 3), np.float32)),
        lambda s: s.add("b", count=3000, xyz=np.zeros((3000, 3))),
    ),
    "image_side": (
        lambda s: s.capture(camera(150), "depth"),
        lambda s: s.capture_async(camera(151), "depth"),
    ),
    "cameras": (
        lambda s: s.capture([camera()] * 2, "depth"),
        lambda s: s.capture_async([camera()] * 3, "depth"),
    ),
    "picture_size": (
        lambda s: s.capture(camera(128, 128), "depth"),
        lambda s: s.capture_async(camera(129, 128), "depth"),
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_call_that_passes_a_limit_raises_and_the_scene_goes_on(scene, name):
    at, past = CALLS[name]
    at(scene)
    with raises("limit_exceeded", f"--limit {name}=", f"ORIEL_LIMITS={name}="):
        past(scene)
    scene.commit()
    scene.flush()
    assert scene.status()["steps_refused"] == 0


def test_a_view_keeps_its_camera_if_the_new_one_is_too_large(scene):
    with scene.view(camera(150), "depth") as view:
        with raises("limit_exceeded", "image_side"):
            view.set_camera(camera(151))
        assert view.next(DEADLINE).depth.shape == (1, 150)


def test_a_step_that_is_too_large_only_as_a_whole_is_refused_and_costs_no_connection(scene):
    far = np.full((4000, 3), 9, np.float32)
    scene.add("ball", oriel.Sphere(1))
    halves = [scene.add(name, count=len(far), xyz=far) for name in "ab"]
    with raises("limit_exceeded", "--limit message_size="):
        scene.commit()
        scene.flush()
    halves[0].remove()
    assert scene.capture(camera(), "depth").depth[0, 0] == pytest.approx(3)
    assert scene.statistics()["reconnects"] == 0


def test_a_limit_that_was_raised_by_a_restart_holds_for_a_running_producer(tmp_path):
    with Daemon(tmp_path, ["--limit=nodes=1"]) as first, oriel.connect(first.address) as scene:
        scene.add("a")
        with raises("limit_exceeded", "nodes"):
            scene.add("b")
        first.stop()
        with Daemon(tmp_path, ["--limit=nodes=2"], port=first.port):
            wait_until(lambda: scene.statistics()["reconnects"] == 1)
            scene.add("b")
            scene.commit()
            assert scene.status()["scenes"][0]["nodes"] == 2
