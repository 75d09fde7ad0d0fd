"""Supersampling, temporal anti-aliasing and motion blur."""

import numpy as np
import oriel
import pytest

from effect_scenes import DARK, brightness, centroid, glowing, on, overhead, watch

ABOVE = overhead(48, (160, 48))
SLOPE = 0.11
# The share of each pixel that lies left of a line through the middle.
COVERED = np.clip(80 + (np.arange(48)[:, None] - 23.5) * SLOPE - np.arange(160), 0, 1)
SQUARE = np.array([(-6, -6, 0), (6, -6, 0), (6, 6, 0), (-6, 6, 0)], np.float32)


def add_slanted_edge(scene, radiance=0.1):
    corners = [(-200, -50, 0), (50 * SLOPE, -50, 0), (-50 * SLOPE, 50, 0), (-200, 50, 0)]
    mesh = oriel.Mesh(corners, [(0, 1, 2), (0, 2, 3)])
    scene.set(DARK)
    scene.add("edge", mesh, material=glowing(scene, radiance))
    scene.commit()


def add_square(scene, **options):
    scene.set(DARK)
    mesh = oriel.Mesh(SQUARE, [(0, 1, 2), (0, 2, 3)])
    return scene.add("square", mesh, material=glowing(scene, 1), **options)


def edge_error(image):
    return np.sqrt(np.mean((image / 0.1 - COVERED) ** 2))


def frame_of(view, step):
    while (frame := view.next(timeout=60)).step < step:
        pass
    return frame.linear[..., 0]


@pytest.mark.parametrize(
    "settings", [on("supersampling", samples=32), on("taa", sharpness=0)], ids=str
)
def test_a_capture_nears_the_true_coverage(scene, settings):
    add_slanted_edge(scene)
    assert edge_error(brightness(scene, settings, ABOVE)) < 0.2 * edge_error(
        brightness(scene, {}, ABOVE)
    )


@pytest.mark.parametrize(
    ("fields", "smooth"),
    [
        ({}, True),
        ({"current_weight": 1}, False),
        ({"method": "simple", "current_weight": 1}, True),
        ({"method": "simple", "blend": 0}, False),
    ],
    ids=str,
)
def test_a_still_view_converges_and_then_rests(scene, fields, smooth):
    add_slanted_edge(scene)
    plain = edge_error(brightness(scene, {}, ABOVE))
    with watch(scene, ABOVE, on("taa", sharpness=0, **fields)) as view:
        while (frame := view.next(timeout=60)).sequence < 17:
            pass
        assert (edge_error(frame.linear[..., 0]) < 0.45 * plain) == smooth
        assert view.next(timeout=0.3) is None


@pytest.mark.parametrize("method", ["reprojected", "simple"])
def test_taa_leaves_no_trail_behind_a_fast_body(scene, method):
    square = add_square(scene)
    with watch(scene, ABOVE, on("taa", method=method)) as view:
        for x in range(-60, 61, 20):
            square.set_poses((x, 0, 0))
            image = frame_of(view, scene.commit(time=x + 60))
    assert image[:, :132].max() == 0 and image[20:28, 136:144].min() > 0.99


@pytest.mark.parametrize("mover", ["body", "vertices", "camera"])
def test_reprojection_keeps_moving_stripes_crisp(scene, mover):
    """Stripes move by their width at each step, so a past that is not followed is inverted."""
    stripes = np.tile(np.repeat([[255], [0]], 16, axis=0), (6, 1, 1)).reshape(1, -1, 1)
    texture = scene.add_texture(np.tile(stripes, (2, 1, 3)).astype(np.uint8))
    paint = scene.add_material("paint", shading_model="unlit", base_color_texture=texture)
    mesh = oriel.Mesh(2 * SQUARE, [(0, 1, 2), (0, 2, 3)], uv=[(0, 0), (1, 0), (1, 1), (0, 1)])
    card = scene.add("card", mesh, material=paint)
    card.set_vertices(2 * SQUARE)
    scene.set(DARK)
    with watch(scene, ABOVE, on("taa", jitter=0, sharpness=0)) as view:
        for x in range(0, 15, 2):
            if mover == "body":
                card.set_poses((x, 0, 0))
            elif mover == "vertices":
                card.set_vertices(2 * SQUARE + np.float32([x, 0, 0]))
            else:
                asked = view.set_camera(
                    oriel.Camera.orthographic((-x, 0, 20), (-x, 0, 0), 48, (160, 48))
                )
                while view.next(timeout=60).stream.input < asked:
                    pass
            image = frame_of(view, scene.commit(time=x))
    assert np.abs(image[24, 86:102] - np.tile([1, 1, 0, 0], 4)).max() < 0.1


def smear(scene, **fields):
    """The row through the square, under an exposure of 0.5 s."""
    return brightness(scene, on("motion_blur", shutter=0.5, **fields), ABOVE)[24]


# A box 12 wide, swept over 8 pixels.
SWEPT = np.clip((10 - np.abs(np.arange(160) - 79.5)) / 8, 0, 1)


@pytest.mark.parametrize("mover", ["body", "parent", "vertices"])
def test_a_body_is_smeared_over_the_way_that_it_goes_in_the_exposure(scene, mover):
    carrier = scene.add("carrier")
    square = add_square(scene, parent=carrier)
    scene.add("still", oriel.Plane((4, 4)), material=glowing(scene, 0.5), xyz=(50, 0, 0))
    for time, x in ((1, -32), (3, 0)):
        if mover == "vertices":
            square.set_vertices(SQUARE + np.float32([x, 0, 0]))
        else:
            (square if mover == "body" else carrier).set_poses((x, 0, 0))
        scene.commit(time=time)
        scene.flush()
    row = smear(scene)
    assert row[:120] == pytest.approx(SWEPT[:120], abs=0.08)
    assert row[126:134].tolist() == [0, 0, 0.5, 0.5, 0.5, 0.5, 0, 0]


def test_a_camera_on_a_moving_body_smears_the_world_and_not_the_body(scene):
    add_square(scene)
    rig = scene.add("rig", oriel.Plane((4, 4)), material=glowing(scene, 0.5), xyz=(-32, 15, 0))
    scene.commit(time=1)
    scene.flush()
    rig.set_poses((0, 15, 0))
    scene.commit(time=3)
    camera = oriel.Camera.orthographic((0, -15, 20), (0, -15, 0), 48, (160, 48), parent="rig")
    image = brightness(scene, on("motion_blur", shutter=0.5), camera)
    assert image[24] == pytest.approx(SWEPT, abs=0.08)
    assert image[9, 76:84] == pytest.approx([0, 0, 0.5, 0.5, 0.5, 0.5, 0, 0], abs=0.01)


@pytest.mark.parametrize("jump", ["teleport", "cut", "backwards"])
def test_nothing_is_smeared_across_a_jump(scene, jump):
    square = add_square(scene, xyz=(-32, 0, 0))
    scene.commit(time=1)
    scene.flush()
    square.set_poses((0, 0, 0), teleport=[jump == "teleport"])
    scene.commit(time=0 if jump == "backwards" else 3, cut=jump == "cut")
    assert smear(scene).tolist() == brightness(scene, {}, ABOVE)[24].tolist()


def test_a_rider_has_the_motion_and_the_jumps_of_its_own_carrier(scene):
    carrier = scene.add("carrier", xyz=[(-32, 15, 0), (-32, 0, 0)])
    add_square(scene, parent=carrier, parent_instance=1)
    scene.add("jumper", oriel.Plane((4, 4)), glowing(scene, 0.5), parent=carrier, parent_instance=0)
    scene.commit(time=1)
    scene.flush()
    carrier.set_poses([(0, 15, 0), (0, 0, 0)], teleport=[True, False])
    scene.commit(time=3)
    image = brightness(scene, on("motion_blur", shutter=0.5), ABOVE)
    assert image[24] == pytest.approx(SWEPT, abs=0.08)
    assert image[9, 76:84] == pytest.approx([0, 0, 0.5, 0.5, 0.5, 0.5, 0, 0], abs=0.01)


def test_directional_blur_is_centred_and_as_long_as_its_vector(scene):
    add_square(scene)
    assert smear(scene, direction=(0.1, 0), strength=0.5) == pytest.approx(SWEPT, abs=0.05)
    image = brightness(scene, on("motion_blur", direction=(0.05, 0.2)), ABOVE)
    assert centroid(image) == pytest.approx((79.5, 23.5), abs=0.05)
    assert image.sum() == pytest.approx(144, rel=0.01)


def test_under_motion_blur_the_last_step_is_never_merged_into_those_before(scene):
    square = add_square(scene)
    scene.set(on("motion_blur"))
    for step in range(-300, 1):
        square.set_poses((16 * step if step >= -1 else 70, 0, 0))
        scene.commit(time=300 + step)
    assert smear(scene) == pytest.approx(SWEPT, abs=0.08)


def test_a_plant_is_smeared_as_far_as_the_wind_has_moved_it(scene):
    leaf = scene.add_material(
        "leaf", shading_model="unlit", base_color=(1, 1, 1), foliage_type="trunk", wind_tip=1
    )
    corners = [(-0.1, 0, 0), (0.1, 0, 0), (0.1, 0, 1), (-0.1, 0, 1)]
    scene.add("stem", oriel.Mesh(corners, [(0, 1, 2), (0, 2, 3)]), material=leaf)
    scene.set(DARK | on("wind", speed=10, gusts=1, flutter=0, direction=(1, 0, 0)))
    camera = oriel.Camera.orthographic((0.3, -5, 0.5), (0.3, 0, 0.5), 0.5, (256, 96))
    places = []
    for time in (0.5, 1.5):
        scene.commit(time=time)
        sharp = brightness(scene, {}, camera)[8:9]
        places.append(centroid(sharp)[0])
    way = abs(places[1] - places[0])
    smeared = brightness(scene, on("motion_blur", shutter=1), camera)[8]
    assert 5 < way < 32 and (smeared > 0).sum() - sharp.sum() == pytest.approx(way, rel=0.3)
