"""Live views through a real daemon. Nothing here depends on speed."""

import numpy as np
import oriel
import pytest

from harness import DEADLINE


def camera(turn=0.0, size=(97, 65)):
    return oriel.Camera.look_at((4 * np.cos(turn), 4 * np.sin(turn), 2), (0, 0, 0), size=size)


def error(frame, exact):
    return np.abs(frame.color.astype(int) - exact.color).mean()


def take(view, until):
    while True:
        frame = view.next(DEADLINE)
        assert frame is not None
        if until(frame):
            return frame


@pytest.fixture
def ball(scene):
    scene.add("floor", oriel.Plane(size=(6, 6)), color=(0.1, 0.5, 0.2))
    node = scene.add("ball", oriel.Sphere(radius=0.8), color=(0.9, 0.1, 0.1))
    scene.commit()
    return node


def move(scene, ball, height):
    ball.set_poses((0, 0, height))
    return scene.commit()


@pytest.mark.parametrize("encoding", ["h264", "jpeg"])
def test_frames_show_each_input_as_a_capture_does(scene, ball, encoding):
    with scene.view(camera(), encoding=encoding, channels=("color", "id")) as view:
        assert view.next(DEADLINE).stream.key
        for turn in (0.1, 0.2, 2.0):
            number = view.set_camera(camera(turn))
            frame = view.next(DEADLINE)
            exact = scene.capture(camera(turn), channels=("color", "id"))
            assert (frame.stream.input, frame.stream.key) == (number, encoding == "jpeg")
            assert error(frame, exact) < 4
            assert np.array_equal(frame.id, exact.id)
            assert frame.encoded_bytes < exact.color.nbytes / 4

        view.set_camera(camera(size=(48, 80)))
        frame = view.next(DEADLINE)
        assert frame.stream.key
        assert error(frame, scene.capture(camera(size=(48, 80)))) < 4


def test_frames_that_a_slow_reader_skips_are_still_decoded(scene, ball):
    with scene.view(camera(), encoding="h264") as view:
        view.next(DEADLINE)
        for height in np.linspace(0.1, 1, 6):
            step = move(scene, ball, height)
            exact = scene.capture(camera())
        frame = take(view, lambda frame: frame.step == step)
        assert not frame.stream.key
        assert frame.dropped > 0
        assert error(frame, exact) < 4


def test_a_frame_that_stood_in_for_a_new_shader_is_drawn_again_unasked(scene, ball):
    settings = {"tone.curve": "reinhard", "tone.transfer": "gamma", "shadows.smooth": False}
    with scene.view(camera()) as view:
        view.next(DEADLINE)
        view.set(settings)
        assert view.next(DEADLINE).stream.provisional
        frame = take(view, lambda frame: not frame.stream.provisional)
    assert error(frame, scene.capture(camera(), settings=settings)) == 0


def test_a_capture_cannot_be_video(scene):
    with pytest.raises(oriel.Error, match="h264 is for views"):
        scene.capture(camera(), encoding="h264")


@pytest.mark.parametrize("encoding", ["h264", "raw"])
def test_an_adaptive_view_refines_once_and_then_rests(scene, ball, encoding):
    with scene.view(camera(), encoding=encoding, adaptive=True) as view:
        moving = view.next(DEADLINE)
        assert not moving.stream.refined
        refined = take(view, lambda frame: frame.stream.refined)
        smooth = scene.capture(camera(), settings={"msaa.samples": 4})
        assert error(refined, smooth) < min(error(moving, smooth), 2)
        assert view.next(0.4) is None

        # The video goes on from before the refinement.
        step = move(scene, ball, 0.5)
        frame = take(view, lambda frame: frame.step == step)
        assert frame.stream.key == (encoding == "raw")
        assert frame.stream.bit_rate > 0
        assert error(frame, scene.capture(camera())) < 5


def test_a_refinement_keeps_the_samples_that_the_user_chose(scene, ball):
    settings = {"msaa.samples": 1}
    with scene.view(camera(), settings=settings, adaptive=True) as view:
        refined = take(view, lambda frame: frame.stream.refined)
    assert error(refined, scene.capture(camera(), settings=settings)) == 0


def test_a_cpu_starts_a_large_view_small_and_ends_it_whole(scene, ball):
    if not scene.software:
        pytest.skip("a GPU starts at the full size")
    large = camera(size=(1001, 601))
    with scene.view(large, encoding="h264", adaptive=True) as view:
        first = view.next(DEADLINE)
        assert first.color.shape[1] < 900
        assert first.K[0, 0] / first.color.shape[1] == pytest.approx(large.K[0, 0] / 1001)
        assert take(view, lambda frame: frame.stream.refined).color.shape == (601, 1001, 3)


@pytest.mark.parametrize("encoding", ["h264", "jpeg", "raw"])
def test_identical_views_share_frames_and_shed_a_frozen_member(scene, ball, encoding):
    def check(views, height):
        step = move(scene, ball, height)
        frames = [take(view, lambda frame: frame.step == step) for view in views]
        exact = scene.capture(camera())
        assert all(error(frame, exact) < 4 for frame in frames)
        return [frame.stream for frame in frames]

    with oriel.connect(scene.view_address) as other:
        first = scene.view(camera(), encoding=encoding)
        check([first], 0.1)
        late = other.view(camera(), encoding=encoding)
        assert late.next(DEADLINE).stream.key
        check([first, late], 0.2)
        before = scene.status()["frames_shared"]
        streams = check([first, late], 0.3)
        assert [(s.viewers, s.key) for s in streams] == [(2, encoding != "h264")] * 2
        assert scene.status()["frames_shared"] == before + 1

        # `late` takes nothing, and `first` neither waits nor needs a key frame.
        for height in np.linspace(0.3, 1, 24):
            (stream,) = check([first], height)
            assert stream.key == (encoding != "h264")
        assert stream.viewers == 1
        check([first, late], 0)


def test_a_viewer_who_looks_elsewhere_leaves_the_others_their_picture(scene, ball):
    stays, leaves = (scene.view(camera(), encoding="h264") for _ in range(2))
    number = leaves.set_camera(camera(2))
    step = move(scene, ball, 1)
    frame = take(leaves, lambda frame: (frame.stream.input, frame.step) == (number, step))
    assert error(frame, scene.capture(camera(2))) < 4
    assert error(take(stays, lambda frame: frame.step == step), scene.capture(camera())) < 4

    # Once it has looked the same way for a while, they share again.
    leaves.set_camera(camera())
    for height in np.tile((0.0, 1.0), 500):
        step = move(scene, ball, height)
        frames = [take(view, lambda frame, at=step: frame.step == at) for view in (stays, leaves)]
        if frames[1].stream.viewers == 2:
            break
        leaves.next(0.1)
    assert frames[1].stream.viewers == 2
    assert error(frames[1], scene.capture(camera())) < 4
