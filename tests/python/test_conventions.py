"""What Python programs take for granted, and what must not be accepted and then ignored."""

import numpy as np
import oriel
import pytest

from harness import raises
from support import from_above


@pytest.fixture
def recorded(tmp_path):
    with oriel.record(tmp_path / "run.oriel") as scene:
        yield scene
        scene.commit()


def test_a_future_can_be_annotated_with_its_result():
    assert oriel.Future[oriel.Frame].__args__ == (oriel.Frame,)


def test_equal_cameras_are_one_key():
    assert len({from_above(), from_above(), from_above(near=1), from_above(world=1)}) == 3


def test_an_argument_of_the_wrong_type_is_named(recorded):
    with raises("invalid_argument", "lossless", "True or False"):
        oriel.local("cpu")
    with raises("invalid_argument", "cut"):
        recorded.commit(0, "yes")
    with raises("invalid_argument", "frame"):
        oriel.point_cloud(np.zeros((2, 2)))
    assert recorded.add_toggle("wind", np.True_).value


def test_a_path_with_a_null_character_names_no_other_file(tmp_path):
    (tmp_path / "notes").write_text("kept")
    with raises("invalid_argument", "null"):
        oriel.record(tmp_path / "notes\0.oriel", overwrite=True)
    assert (tmp_path / "notes").read_text() == "kept"


def test_a_node_with_no_shape_refuses_colours(recorded):
    with raises("invalid_argument", "color", "no shape"):
        recorded.add("group", color=(1, 0, 0))
    with raises("invalid_argument", "colors", "set_style"):
        recorded.add("group").set_colors((1, 0, 0))


def test_a_row_needs_its_heights(recorded):
    ground = recorded.add("ground", oriel.HeightMap(np.zeros((3, 3)), (1, 1)))
    with raises("invalid_argument", "heights"):
        ground.set(row=1)


def test_a_video_of_a_file_is_refused_at_once(recorded, tmp_path):
    with raises("invalid_argument", "no daemon"):
        recorded.video(tmp_path / "run.mp4")
