"""Draw states give the values that their definitions say, through either rasteriser."""

import operator

import numpy as np
import oriel
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from swatches import SIDE, Swatches, card, flat

unlit = oriel.Materials.unlit
WALL = np.array([0.5, 0.4, 0.3])
INK = np.array([0.2, 0.6, 0.8])
GREEN = np.array([0.0, 1.0, 0.0])
COMPARISONS = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less": operator.lt,
    "less_or_equal": operator.le,
    "greater": operator.gt,
    "greater_or_equal": operator.ge,
}


def ink(alpha=1, **fields):
    return unlit((*INK, alpha)) | fields


def half_over(top, under):
    return (top + under) / 2


XRAY = {"stencil_mode": "xray", "stencil_color": (0, 1, 0, 0.5)}
MARK = {"stencil_mode": "custom", "stencil_reference": 5}
FADE = {"distance_fade": "pixel_alpha"}
# Cards by their height over a wall at 0, what shows, and the height that the depth channel has.
CASES = {
    "mix": ([(1, ink(0.25))], 0.75 * WALL + 0.25 * INK, 0),
    "add": ([(1, ink(0.75, blend_mode="add"))], WALL + 0.75 * INK, 0),
    "subtract": ([(1, ink(0.5, blend_mode="subtract"))], np.maximum(WALL - INK / 2, 0), 0),
    "multiply": ([(1, ink(0.5, blend_mode="multiply"))], half_over(WALL * INK, WALL), 0),
    "premultiplied": ([(1, ink(0.75, blend_mode="premultiplied"))], WALL / 4 + INK, 1),
    "premultiplied and clear": ([(1, ink(0, blend_mode="premultiplied"))], WALL + INK, 0),
    "hidden": ([(-1, ink())], WALL, 0),
    "no depth test": ([(-1, ink(depth_test="disabled"))], INK, 0),
    "inverted, behind": ([(-1, ink(depth_test="inverted"))], INK, 0),
    "inverted, in front": ([(1, ink(depth_test="inverted", depth_write=False))], WALL, 0),
    "no depth write": ([(1, ink(depth_write=False))], INK, 0),
    "offset enough": ([(-0.1, ink(depth_offset=0.2))], INK, 0),
    "offset too little": ([(-0.3, ink(depth_offset=0.2))], WALL, 0),
    "by depth": (
        [(2, ink(0.5)), (1, unlit((*GREEN, 0.5)))],
        half_over(INK, half_over(GREEN, WALL)),
        2,
    ),
    "by priority": (
        [(2, ink(0.5, render_priority=-1)), (1, unlit((*GREEN, 0.5)))],
        half_over(GREEN, half_over(INK, WALL)),
        2,
    ),
    "xray in sight": ([(1, ink(**XRAY))], INK, 1),
    "xray, once": ([(-1, ink(**XRAY)), (-2, ink(**XRAY))], half_over(GREEN, WALL), 0),
    "xray behind its like": ([(1, ink(**XRAY)), (-1, ink(**XRAY))], INK, 1),
    "back seen from the front": ([(1, ink(sides="back"))], WALL, 0),
    "faded half way": ([(1, ink(**FADE, distance_fade_range=(2, 4)))], half_over(INK, WALL), None),
    "faded out nearby": ([(1, ink(**FADE, distance_fade_range=(5, 4)))], WALL, 0),
    "proximity": ([(1, ink(proximity_fade=2))], half_over(INK, WALL), 1),
    "next pass": ([(1, ink(next_pass="tint"))], half_over(GREEN, INK) + WALL, 1),
    **{
        (name, reference): (
            [
                (2, ink(0, **MARK)),
                (1, ink(**MARK | {"stencil_reference": reference, "stencil_compare": name})),
            ],
            INK if holds(reference, 5) else WALL,
            1,
        )
        for name, holds in COMPARISONS.items()
        for reference in (4, 5, 6)
    },
}


@pytest.fixture(params=["hardware", "compute"])
def swatches(scene, request):
    scene.set({"geometry.rasterizer": request.param, "sun.enabled": False})
    scene.set({"background.mode": "color", "background.color": (0, 0, 0)})
    return Swatches(scene)


def middle(world):
    return oriel.Camera.orthographic(
        (0.01, 0, 4), (0.01, 0, 0), 0.1, (1, 1), (0, 1, 0), world=world
    )


def test_surfaces_are_put_together_as_stated(swatches):
    scene = swatches.scene
    scene.add("wall", swatches.shape, scene.add_material("wall", **unlit(WALL)))
    scene.add_material("glow", **unlit(WALL), blend_mode="add")
    tint = scene.add_material("tint", **unlit((*GREEN, 0.5)), next_pass="glow")
    for name, (cards, _, _) in CASES.items():
        for height, fields in cards:
            swatches.add(name, fields, xyz=(0, 0, height))
    for name, frame in swatches.shoot(middle, channels=("linear", "depth")).items():
        _, color, height = CASES[name]
        assert_allclose(frame.linear[0, 0], color, atol=1e-3, err_msg=str(name))
        assert height is None or frame.depth[0, 0] == pytest.approx(4 - height), name

    # A pass follows the material that it names, and a ring of passes ends.
    camera = middle(swatches.worlds["next pass"])
    tint.set(base_color=(*WALL, 0.5), next_pass="tint")
    assert_allclose(
        scene.capture(camera, "linear").linear[0, 0], WALL + (INK - WALL) / 8, atol=1e-3
    )
    with pytest.raises(oriel.Error, match="next_pass"):
        tint.set(next_pass="varnish")


def test_hashes_coverage_and_dithers_keep_their_share_of_samples(swatches):
    white = unlit((1, 1, 1))
    faint = unlit((1, 1, 1, 0.3))
    swatches.add("hash", faint | {"alpha_mode": "hash"})
    swatches.add("moved", faint | {"alpha_mode": "hash"}, xyz=(4 / SIDE, 0, 0))
    swatches.add("coverage", faint | {"alpha_mode": "mask", "alpha_to_coverage": True})
    swatches.add(
        "dither", white | {"distance_fade": "object_dither", "distance_fade_range": (3, 5)}
    )
    seen = {name: frame.linear[..., 0] for name, frame in swatches.shoot().items()}
    assert set(np.unique(seen["hash"])) == {0, 1}
    assert seen["hash"].mean() == pytest.approx(0.3, abs=0.05)
    assert_array_equal(seen["moved"][:, 2:], seen["hash"][:, :-2])
    assert seen["dither"].mean() == pytest.approx(0.5, abs=0.02)
    assert_array_equal(seen["coverage"], 0)
    assert_allclose(swatches.shoot(settings={"msaa.samples": 4})["coverage"].linear, 0.25)


def test_billboards_face_every_camera(swatches):
    shapes = {"mesh": card(), "plane": oriel.Plane((2, 2))}
    for name, shape in shapes.items():
        swatches.add(name, {"billboard": "enabled"}, shape, scale=(0.5, 0.25, 1), wxyz=(1, 2, 3, 4))
    swatches.add("rolled", {"billboard": "particles"}, scale=(0.5, 0.25, 1), wxyz=(1, 0, 0, 1))
    swatches.add("upright", {"billboard": "fixed_z"}, shapes["plane"], scale=(0.5, 1, 1))
    # From 60 degrees above the horizon, what stands upright is half as high.
    sizes = {"mesh": (8, 16), "plane": (8, 16), "rolled": (16, 8), "upright": (16, 16)}
    for eye in [(2, 0, 2 * 3**0.5), (-1.2, 1.6, 2 * 3**0.5)]:
        frames = swatches.shoot(
            lambda world, eye=eye: oriel.Camera.orthographic(
                eye, (0, 0, 0), 2, (SIDE, SIDE), world=world
            ),
            channels=("id",),
        )
        for name, (rows, columns) in sizes.items():
            expected = np.pad(
                np.ones((rows, columns), bool), [[(SIDE - rows) // 2], [(SIDE - columns) // 2]]
            )
            assert_array_equal(frames[name].id != 0, expected, name)


def test_a_billboard_does_not_stand_in_its_own_shadow(scene):
    scene.add("ground", oriel.Plane((20, 20)), xyz=(0, 0, -1))
    sign = scene.add("sign", oriel.Plane((1, 1)), scene.add_material("sign", billboard="fixed_z"))
    camera = oriel.Camera.look_at((0, -4, 3), (0, 0, 0), size=(64, 64))
    lit, shadowed = (
        scene.capture(camera, ("linear", "id"), {"shadows.enabled": on}) for on in (False, True)
    )
    on_sign = lit.id == sign.ids[0]
    assert_allclose(shadowed.linear[on_sign], lit.linear[on_sign], atol=1e-4)
    assert (shadowed.linear[~on_sign] < 0.7 * lit.linear[~on_sign]).sum() > 30


def test_an_outline_has_its_width_and_colour(scene):
    scene.set({"background.mode": "color", "background.color": (0, 0, 0)})
    swatches = Swatches(scene)
    outlined = unlit((0, 0, 0)) | {"stencil_mode": "outline", "stencil_color": (0, 1, 0)}
    swatches.add("square", outlined | {"outline_width": 3}, scale=0.5)
    row = swatches.shoot(channels=("color",))["square"].color[SIDE // 2]
    assert_array_equal(np.flatnonzero(row[:, 1]), [5, 6, 7, 24, 25, 26])
    assert_array_equal(row[5], (0, 255, 0))
    scene.set({"debug.view": "normal"})
    row = swatches.shoot(channels=("color",))["square"].color[SIDE // 2]
    assert_array_equal(np.flatnonzero(row[:, 1]), np.arange(8, 24))


def test_each_triangle_takes_the_material_of_its_id(swatches):
    scene = swatches.scene
    corners = np.array([(0, -1, 0), (0.5, -1, 0), (0.5, 1, 0), (0, 1, 0)])
    strips = oriel.Mesh(
        np.concatenate([np.add(corners, (x, 0, 0)) for x in (-1, -0.5, 0, 0.5)]),
        np.add(4 * np.arange(4)[:, None], [0, 1, 2, 0, 2, 3]).reshape(-1, 3),
        material_ids=np.repeat([7, 0, 3, 7], 4),
    )
    green = scene.add_material("green", **unlit(GREEN))
    veil = scene.add_material(
        "veil", **unlit((1, 1, 1)), opacity_texture=scene.add_texture(flat(51, 0, 0))
    )
    node = swatches.add("strips", ink(), strips, style={"remap": {7: green, 3: veil}})

    def seen():
        return swatches.shoot()["strips"].linear[0, 4::8]

    assert_allclose(seen(), [GREEN, INK, [0.2] * 3, GREEN], atol=1e-3)
    green.set(base_color=WALL)
    node.set_poses((0, 0, 1))
    assert_allclose(seen(), [WALL, INK, [0.2] * 3, WALL], atol=1e-3)
    with pytest.raises(oriel.Error, match="material_ids"):
        card(material_ids=[0, 0, 0, 70000])
