"""Labels, legends and grids, which are drawn over the finished picture."""

import json

import numpy as np
import oriel
import pytest

from optics import CHANNELS, MODELS, aim, assert_same_bytes
from solids import EYE, TARGET
from srgb import to_bytes

LAYERS = ["default", "debug"]
GREY = {"background.mode": "color", "background.color": (0.2, 0.2, 0.2), "tone.curve": "none"}
# Twenty pixels a metre, with the origin at pixel (60, 60).
ABOVE = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 6.05, (121, 121))
CENTRED = {"text_place": "center"}
RED = (1, 0, 0)


def show(scene, cameras, settings=None):
    return scene.capture(cameras, CHANNELS, settings, layers=LAYERS)


def redness(frame):
    return (frame.color[..., 0].astype(float) - frame.color[..., 1]).clip(0) / 255


def box_of(mask):
    """The least and the greatest x and y."""
    where = np.argwhere(mask)[:, ::-1]
    return where.min(axis=0), where.max(axis=0)


@pytest.mark.parametrize("name", ["look_at", "orthographic", "skewed", "barrel", "wide_fisheye"])
def test_a_label_stands_on_its_point_at_one_size(scene, name):
    scene.set(GREY)
    model, pixels = MODELS[name], np.array([(25.0, 20), (100, 85)])
    origins, directions = model.rays(aim(EYE, TARGET), pixels)
    xyz = origins + directions * [[2], [30]]
    scene.add("text", oriel.Labels(xyz, "H"), color=RED, style={**CENTRED, "text_size": 20})
    ink = redness(show(scene, model.camera(EYE, TARGET)))
    near, far = (ink[y - 14 : y + 15, x - 14 : x + 15] for x, y in pixels.astype(int))
    np.testing.assert_array_equal(near, far)
    assert ink.sum() == pytest.approx(2 * near.sum())
    low, high = box_of(near > 0.5)
    np.testing.assert_allclose((low + high) / 2, 14, atol=1)
    # DejaVu Sans has capitals of 1493 units in an em of 2048.
    assert high[1] - low[1] + 1 == pytest.approx(20 * 1493 / 2048, abs=1)


def test_annotations_are_on_the_debug_layer_and_change_only_colour(scene):
    scene.add("ball", oriel.Sphere(1))
    plain = show(scene, ABOVE)
    scene.add("text", oriel.Labels((0, 0, 1), "ball"))
    scene.add("grid", oriel.Grid())
    assert_same_bytes(scene.capture(ABOVE, CHANNELS), plain)
    frame = show(scene, ABOVE)
    assert_same_bytes(frame, plain, CHANNELS[1:])
    assert (frame.color != plain.color).any()


@pytest.mark.parametrize("ink", [None, (0, 0, 0)])
@pytest.mark.parametrize("background", [0, 1])
def test_text_is_legible_on_black_and_on_white(scene, ink, background):
    scene.set({**GREY, "background.color": 3 * [background]})
    scene.add("text", oriel.Labels((0, 0, 0), "Hill"), color=ink)
    grey = show(scene, ABOVE).color[..., 0]
    assert min((grey < 50).sum(), (grey > 205).sum()) > 25


def test_the_number_of_labels_may_change(scene):
    scene.set(GREY)
    labels = scene.add("text", oriel.Labels((0, 0, 0), "a"), color=RED)
    one = redness(show(scene, ABOVE)).sum()
    for count in (3, 0, 5):
        labels.set(np.c_[np.arange(count) - 2, np.zeros((count, 2))], count * ["a"])
        assert redness(show(scene, ABOVE)).sum() == pytest.approx(count * one)
    labels.set(texts=["aa", "", "a\na", "", "a"])
    assert redness(show(scene, ABOVE)).sum() == pytest.approx(5 * one, rel=0.05)
    with pytest.raises(oriel.Error, match="there are 2; expected one for each of 5"):
        labels.set(texts=["a", "b"])
    with pytest.raises(oriel.Error, match="control character"):
        labels.set(texts="a\0b")
    labels.set([(0, 0, 0), (np.nan, 0, 0)], "a")
    assert redness(show(scene, ABOVE)).sum() == pytest.approx(one)


def test_unicode_has_its_own_glyphs(scene):
    labels = scene.add("text", oriel.Labels((0, 0, 0), "?"))
    pictures = set()
    # The last is not in the font.
    for text in ["", "?", "é", "e", "Ж", "ω", "→", "😀", "\U0010fff0"]:
        labels.set(texts=text)
        pictures.add(show(scene, ABOVE).color.tobytes())
    assert len(pictures) == 9


def test_a_label_rides_its_body_which_does_not_hide_it(scene):
    scene.set(GREY)
    balls = scene.add("balls", oriel.Sphere(0.8), xyz=[(-2, 0, 0), (0, 0, 0)])
    style = {**CENTRED, "text_occluded": True}
    text = scene.add("text", oriel.Labels(texts=["H", "H"]), parent=balls, color=RED, style=style)
    scene.add("roof", oriel.Box((2, 2, 0.1)), xyz=(2, 0, 3))

    def columns():
        return sorted(set(np.round(np.argwhere(redness(show(scene, ABOVE)) > 0.5)[:, 1] / 20)))

    assert columns() == [1, 3]
    balls.set_poses([(2, 0, 0), (-1, 0, 0)])
    assert columns() == [2]
    text.set_style(text_occluded=False)
    assert columns() == [2, 5]


def test_of_overlapping_labels_the_nearest_is_on_top_or_alone(scene):
    scene.set(GREY)
    rng = np.random.default_rng(3)
    xyz = np.r_[rng.uniform((-3, -3, -5), (3, 3, 0), (5000, 3)), [(0, 0, 1)]]
    colors = np.r_[np.full((5000, 3), (0, 1, 0)), [RED]]
    labels = scene.add("text", oriel.Labels(xyz[-1], "near"), color=RED)
    alone = redness(show(scene, ABOVE))
    labels.set(xyz, [*map(str, range(5000)), "near"], colors=colors)
    crowded = show(scene, ABOVE)
    assert (redness(crowded)[alone == 1] == 1).all()
    labels.set_style(text_declutter=True)
    tidy = show(scene, ABOVE)
    assert 0.02 < (tidy.color[..., 1] > 200).mean() < (crowded.color[..., 1] > 200).mean() / 1.5


def test_a_scene_file_holds_labels_and_grids(scene, tmp_path):
    xyz, texts = [[-1, 0, 0], [1, 0, 0]], ["θ→λ", "two\nlines"]
    nodes = {
        "text": {"shape": "labels", "xyz": xyz, "texts": texts},
        "grid": {"shape": "grid", "style": {"grid_size": 2}},
    }
    (tmp_path / "notes.json").write_text(json.dumps({"nodes": nodes}))
    places = [(0, y, 0) for y in (-2, 0, 2)]
    copies = scene.load(tmp_path / "notes.json", xyz=places)
    loaded = show(scene, ABOVE)
    copies.remove()
    scene.add("text", oriel.Labels([np.add(a, b) for a in places for b in xyz], 3 * texts))
    scene.add("grid", oriel.Grid(size=2), xyz=places)
    assert_same_bytes(show(scene, ABOVE), loaded)


def annotate(scene, origin=(0, 0, 0)):
    root = scene.add("root", xyz=np.array(origin, float))
    scene.add("floor", oriel.Plane((8, 8)), parent=root)
    xyz = [(-1, 0, 0.5), (1, 0, 0.5)]
    balls = scene.add("balls", oriel.Sphere(0.5), xyz=xyz, parent=root, world=[0, 1])
    balls.set_scalars([1, 2])
    balls.set_style(legend=True, text_size=8)
    scene.add("names", oriel.Labels(texts=["zero", "one"]), parent=balls, style={"text_size": 14})
    scene.add("grid", oriel.Grid(), parent=root)
    return root


def test_a_batch_of_worlds_gives_what_each_camera_gives_alone(scene):
    annotate(scene)
    cameras = [MODELS["look_at"].camera(EYE, TARGET, world=world) for world in (0, 1, 2)]
    frames = show(scene, cameras)
    for camera, frame in zip(cameras, frames, strict=True):
        assert_same_bytes(show(scene, camera), frame)
    scene.node("balls").remove()
    assert_same_bytes(show(scene, cameras[2]), frames[2])
    assert (frames[0].color != frames[1].color).any()


def test_far_from_the_origin_the_picture_is_the_same(scene):
    root, far = annotate(scene), np.array([4e6, 6e6, 0])
    near = show(scene, MODELS["look_at"].camera(EYE, TARGET)).color
    root.set_poses(far)
    moved = show(scene, MODELS["look_at"].camera(EYE + far, TARGET + far)).color
    assert (np.abs(near.astype(int) - moved).max(axis=-1) > 2).mean() < 0.002


def test_they_follow_an_effect_that_moves_pixels(scene):
    scene.set({**GREY, "lens_distortion.enabled": True, "lens_distortion.strength": 0.8})
    ball = scene.add("ball", oriel.Sphere(0.17), xyz=(1, 0.6, 0), color=RED)

    def middle():
        return np.mean(box_of(redness(scene.capture(ABOVE, layers=LAYERS)) > 0.2), axis=0)

    moved = middle()
    assert np.linalg.norm(moved - (80, 48)) > 10
    ball.set_style(exact_color=True)
    np.testing.assert_allclose(middle(), moved, atol=1)
    ball.remove()
    scene.add("text", oriel.Labels((1, 0.6, 0), "H"), color=RED, style=CENTRED)
    np.testing.assert_allclose(middle(), moved, atol=1.5)


def test_a_label_and_a_grid_cross_the_seam_between_strips(scene):
    # At eight samples a pixel, this is cut at row 164.
    scene.set({**GREY, "msaa.samples": 8})
    camera = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 9.05, (8193, 181))
    scene.add("text", oriel.Labels([(0, -3.7, 0), (0, 1.3, 0)], "Seam"), style=CENTRED)
    scene.add("grid", oriel.Grid(spacing=0.5), color=RED)
    color = scene.capture(camera, layers=LAYERS).color[:, 4060:4130].astype(int)
    assert color[154:175].max() == 255
    assert np.abs(color[154:175] - color[54:75]).max() <= 1


def test_on_a_transparent_background_they_bring_their_own_alpha(scene):
    scene.add("text", oriel.Labels((0, 0, 0), "H"), color=RED)
    scene.add("grid", oriel.Grid(spacing=1, size=4))
    clear = show(scene, ABOVE, {"background.mode": "transparent"}).color
    white = show(scene, ABOVE, {**GREY, "background.color": (1, 1, 1)}).color
    alpha = clear[..., 3:] / 255
    np.testing.assert_allclose(clear[..., :3] * alpha + 255 * (1 - alpha), white, atol=1.5)
    assert alpha[0, 0] == 0
    assert alpha.max() == 1


@pytest.mark.parametrize("name", ["look_at", "barrel"])
@pytest.mark.parametrize("samples", [1, 8])
def test_grid_lines_lie_on_multiples_of_the_spacing_and_under_bodies(scene, name, samples):
    scene.set({"msaa.samples": samples})
    model = MODELS[name]
    scene.add("grid", oriel.Grid(spacing=1, size=4), color=RED)
    scene.add("floor", oriel.Plane((50, 50)), color=(0.2, 0.2, 0.2))
    box = scene.add("box", oriel.Box((0.8, 0.8, 0.02)), xyz=(1, -1, 0.01), color=(0.2, 0.2, 0.2))
    scene.set({"sun.color": (1, 1, 1), "environment.intensity": 0})
    frame = show(scene, model.camera(EYE, TARGET))

    def ground(pixels):
        origins, directions = model.rays(aim(EYE, TARGET), pixels)
        return (origins - directions * origins[..., 2:] / directions[..., 2:])[..., :2]

    at = ground(model.pixels())
    steps = [ground(model.pixels() + step) - at for step in np.eye(2)]
    gap = (np.abs(at - at.round()) / np.hypot(*steps)).min(axis=-1)
    large = np.hypot(*steps).max(axis=-1) < 0.1
    on_box = np.abs(at - (1, -1)).max(axis=-1)
    inside = np.abs(at).max(axis=-1) < 2
    red = redness(frame)
    on_line = inside & large & (on_box > 0.55) & (gap < 0.3)
    assert on_line.sum() > 50
    assert red[on_line].min() > 0.08
    assert red[inside & (gap > 1.1)].max() < 0.01
    assert red[np.abs(at).max(axis=-1) > 2.4].max() < 0.01
    assert red[(frame.id == box.ids[0]) & (on_box < 0.3)].max() < 0.01


@pytest.mark.parametrize("metres", [0.6, 6, 6000])
def test_a_grid_adapts_to_distance_without_moire(scene, metres):
    scene.set(GREY)
    scene.add("grid", oriel.Grid(spacing=0.01), color=RED)
    camera = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), metres * 121 / 120, (121, 121))
    row = redness(show(scene, camera))[70]
    # Lines two pixels apart are gone, and those 20 apart are all there is.
    np.testing.assert_array_equal(np.flatnonzero(row > 0.02), np.arange(0, 121, 20))
    assert row[60] > 1.3 * row[40]


def bars_in(frame, end):
    """The columns and the rows of each bar that runs from blue up to `end`."""
    feet = np.argwhere((frame.color == (0, 0, 255)).all(axis=-1))
    heads = np.argwhere((frame.color == end).all(axis=-1))
    return feet[:, 1].min(), feet[:, 1].max(), heads[:, 0].min(), feet[:, 0].max()


def test_a_legend_shows_the_bytes_that_an_exact_field_does(scene):
    scene.set({**GREY, "tone.curve": "aces"})
    style = {"color_map_image": oriel.color_map([(0.0, 0, 1), RED]), "scalar_range": (0, 10)}
    balls = scene.add("balls", oriel.Sphere(0.4), count=3, xyz=[(-2, y, 0) for y in (1, 0, -1)])
    balls.set_style(legend=True, exact_color=True, **style)
    without = show(scene, ABOVE)
    assert (without.color[:, 60:] == without.color[0, 0]).all()

    balls.set_scalars([10, 5, 0])
    frame = show(scene, ABOVE)
    np.testing.assert_array_equal(
        frame.color[[40, 60, 80], 20], [(255, 0, 0), (188, 0, 188), (0, 0, 255)]
    )
    frame.color[:, :40] = 0
    left, right, head, foot = bars_in(frame, (255, 0, 0))
    up = np.linspace(1, 0, foot - head + 1)
    linear = np.column_stack([up, 0 * up, 1 - up])
    np.testing.assert_allclose(frame.color[head : foot + 1, left], to_bytes(linear), atol=0.51)
    ticks = np.flatnonzero((frame.color[:, right + 3] == 255).all(axis=-1))
    ticks = ticks[ticks >= head]
    np.testing.assert_allclose(ticks, [head, (head + foot) / 2, foot], atol=0.5)


def test_legends_stack_and_equal_ones_are_drawn_once(scene):
    camera = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 6, (200, 320))
    style = {"legend": True, "color_map_image": oriel.color_map([(0.0, 0, 1), RED])}
    counts = []
    for number, title in enumerate("abbc"):
        node = scene.add(str(number), oriel.Points([(90, 0, 0), (91, 0, 0)]), style=style)
        node.set_scalars([0, 1])
        node.set_style(legend_title=title)
        heads = (show(scene, camera).color == (255, 0, 0)).all(axis=-1)
        counts.append((heads[:, 1:] & ~heads[:, :-1]).sum())
    assert counts == [1, 2, 2, 3]
