"""Maps give the values that their definitions say. In uniform white light, a Lambert surface shows
its base colour."""

import numpy as np
import oriel
import pytest
from numpy.testing import assert_allclose

from srgb import to_linear
from swatches import NOISE, SIDE, Swatches, flat, from_above

FURNACE = {
    "sun.enabled": False,
    "environment.sky_color": (1, 1, 1),
    "environment.ground_color": (1, 1, 1),
    "background.mode": "color",
    "background.color": (0, 0, 0),
}
MATT = {"shading_model": "lambert"}
BASE = np.array([0.5, 0.4, 0.3])
TEXEL = (150, 100, 200)
DETAIL = to_linear(TEXEL)
# Its linear value is x, from 0 at the left to 1 at the right.
RAMP = np.linspace(0, 255, 256).astype(np.uint8)[None]


@pytest.fixture
def swatches(scene):
    scene.set(FURNACE)
    return Swatches(scene)


def middles(frames):
    return {key: frame.linear[SIDE // 2, SIDE // 2] for key, frame in frames.items()}


def test_colours_are_combined_as_stated(swatches):
    detail = {"detail_color_texture": flat(*TEXEL)}
    layers = {"splat_red_texture": flat(255, 0, 0), "splat_blue_texture": flat(0, 0, 255)}
    glow = {"emissive": (0.2, 0.2, 0.2), "emissive_texture": flat(*TEXEL)}
    cases = {
        "soft_multiply": (detail, BASE * DETAIL / to_linear(128)),
        "mix": (detail | {"detail_blend_mode": "mix"}, DETAIL),
        "add": (detail | {"detail_blend_mode": "add"}, BASE + DETAIL),
        "subtract": (detail | {"detail_blend_mode": "subtract"}, np.maximum(BASE - DETAIL, 0)),
        "multiply": (detail | {"detail_blend_mode": "multiply"}, BASE * DETAIL),
        "mask and strength": (
            detail
            | {
                "detail_blend_mode": "mix",
                "detail_mask_texture": flat(102, 0, 0),
                "detail_strength": 0.5,
            },
            0.8 * BASE + 0.2 * DETAIL,
        ),
        "blend": ({"blend_texture": flat(*TEXEL, 153)}, BASE * (0.4 + 0.6 * DETAIL)),
        "splat": (layers | {"splat_texture": flat(51, 0, 102)}, 0.4 * BASE + (0.2, 0, 0.4)),
        "splat over 1": (layers | {"splat_texture": flat(255, 0, 255)}, (0.5, 0, 0.5)),
        "emission times": (glow, BASE + 0.2 * DETAIL),
        "emission plus": (glow | {"emission_operator": "add"}, BASE + 0.2 + DETAIL),
        "lightmap": (
            {"lightmap_texture": flat(*TEXEL), "lightmap_intensity": 2},
            BASE * (1 + 2 * DETAIL),
        ),
        "unlit lightmap": (
            {"lightmap_texture": flat(*TEXEL), "shading_model": "unlit"},
            BASE * DETAIL,
        ),
    }
    for name, (fields, _) in cases.items():
        swatches.add(name, MATT | {"base_color": tuple(BASE)} | fields)
    for name, seen in middles(swatches.shoot()).items():
        assert_allclose(seen, cases[name][1], atol=2e-3, err_msg=name)


def test_packed_maps_equal_separate_ones(swatches):
    metal = {"base_color": (0.9, 0.6, 0.2), "metallic": 1, "roughness": 1}
    channels = {"occlusion": 0, "roughness": 1, "metallic": 2}
    apart = {
        f"{name}_texture": {"image": NOISE[..., i], "channel": "r"} for name, i in channels.items()
    }
    swatches.add("apart", metal | apart)
    swatches.add("orm", metal | {"orm_texture": NOISE})
    swatches.add("two", metal | {"metallic_roughness_texture": NOISE, "occlusion_texture": NOISE})
    frames = swatches.shoot()
    assert frames["apart"].linear.std() > 0.05
    assert_allclose(frames["orm"].linear, frames["apart"].linear, atol=1e-5)
    assert_allclose(frames["two"].linear, frames["apart"].linear, atol=1e-5)


def test_normals_of_each_kind_turn_the_light(swatches):
    """Under radiance 1 + x, a white Lambert surface shows 1 + 2/3 of its normal's x."""
    sky = {"environment.sky_color": (2, 2, 2), "environment.ground_color": (0, 0, 0)}
    right, top = flat(204, 128, 230), flat(128, 204, 230)
    slope = (76 / 127) / (230 / 127.5 - 1)
    cases = {
        "normal": ({"normal_texture": right}, slope),
        "bent": ({"bent_normal_texture": right}, slope),
        "detail adds": ({"normal_texture": right, "detail_normal_texture": right}, 2 * slope),
        "splat": ({"splat_texture": flat(0, 255, 0), "splat_green_normal_texture": right}, slope),
        "triplanar": ({"normal_texture": right, "mapping": "triplanar"}, slope),
        "turned": ({"normal_texture": {"image": top, "rotation": 90}}, slope),
        "directx": (
            {"normal_texture": {"image": top, "rotation": 90}, "normal_convention": "directx"},
            -slope,
        ),
    }
    for name, (fields, _) in cases.items():
        swatches.add(name, MATT | fields)
    for name, seen in middles(swatches.shoot(settings=sky | {"environment.up": (1, 0, 0)})).items():
        assert_allclose(
            seen, 1 + 2 / 3 * np.sin(np.arctan(cases[name][1])), atol=3e-3, err_msg=name
        )


def test_parallax_shows_the_point_where_the_ray_meets_the_relief(swatches):
    shows_u = MATT | {"occlusion_texture": RAMP, "parallax_depth": 0.4}
    for height in (255, 102, 0):
        swatches.add(height, shows_u | {"height_texture": flat(height, 0, 0)})
    swatches.add("slope", shows_u | {"height_texture": RAMP})

    def slanted(world):
        return oriel.Camera.orthographic((-3, 0, 3), (0, 0, 0), 0.1, (1, 1), world=world)

    seen = {key: frame.linear[0, 0, 0] for key, frame in swatches.shoot(slanted).items()}
    # At 45 degrees a ray slides as far as it sinks, and the card is 2 m wide.
    for height in (255, 102, 0):
        assert seen[height] == pytest.approx(0.5 + 0.2 * (1 - height / 255), abs=4e-3)
    assert seen["slope"] == pytest.approx(0.7 / 1.2, abs=4e-3)


def test_triplanar_maps_follow_the_instance_or_the_world(swatches):
    painted = MATT | {"base_color_texture": NOISE}
    far = np.array([4e6 + 0.25, 6e6, 0])
    # A UV is a metre, and u is x.
    swatches.add("uv", MATT | {"base_color_texture": {"image": NOISE, "scale": (2, 2)}})
    swatches.add("model", painted | {"mapping": "triplanar"}, xyz=far)
    swatches.add("world", painted | {"mapping": "world_triplanar"}, xyz=far)

    def over_the_card(world):
        at = far * (world > 0)
        return oriel.Camera.orthographic(
            np.add(at, (0, 0, 4)), at, 2, (SIDE, SIDE), (0, 1, 0), world=world
        )

    frames = swatches.shoot(over_the_card)
    assert_allclose(frames["model"].linear, frames["uv"].linear, atol=5e-3)
    assert_allclose(frames["world"].linear, np.roll(frames["uv"].linear, -SIDE // 8, 1), atol=5e-3)


def test_a_distance_field_has_an_edge_of_one_pixel_and_a_sharp_corner(swatches):
    inside = 0.5 + (4 - (np.arange(8) + 0.5)) / 8
    x, y = np.meshgrid(inside, inside)
    # The median of x, y and 0 is the lesser of the two.
    field = {"image": np.dstack([x, y, 0 * x]), "wrap_u": "clamp", "wrap_v": "clamp"}
    swatches.add("corner", MATT | {"base_color_texture": field, "msdf": True, "msdf_range": 8})
    seen = swatches.shoot(lambda world: from_above(world, 64))["corner"].linear[..., 0]
    expected = np.zeros((64, 64))
    expected[:32, :32] = 1
    assert_allclose(seen, expected, atol=0.05)


def test_a_finish_moves_with_its_instance_and_fades_when_it_is_too_fine(swatches):
    grey = MATT | {"base_color": (0.5, 0.5, 0.5), "finish_color": 0.5}
    swatches.add("here", grey | {"finish_size": 0.8})
    swatches.add("moved", grey | {"finish_size": 0.8}, xyz=(0, 0, 1), wxyz=(1, 0, 0, 1))
    swatches.add("fine", grey | {"finish_size": 0.01})
    frames = swatches.shoot()
    here = frames["here"].linear
    assert here.std() > 0.02
    assert np.abs(here - 0.5).max() <= 0.25
    assert_allclose(frames["moved"].linear, np.rot90(here), atol=1e-4)
    assert_allclose(frames["fine"].linear, 0.5, atol=1e-4)


def test_sunlight_from_behind_passes_a_wall_and_fades_in_a_body(swatches):
    below = {"sun.enabled": True, "sun.direction": (0, 0, 1), "sun.intensity": np.pi}
    below |= {"sun.color": (1, 1, 1), "environment.intensity": 0}
    thin = MATT | {"base_color": tuple(BASE), "two_sided_lighting": True}
    swatches.add("opaque", MATT)
    swatches.add("thin", thin)
    swatches.add("shaded", thin)
    swatches.add("shaded", MATT, xyz=(0, 0, -1))
    wax = MATT | {"backlight": (1, 1, 1), "subsurface_depth": 0.5}
    swatches.add("slab", wax, oriel.Box((2, 2, 1)))
    # The largest body casts no shadow if nothing lies behind it.
    swatches.scene.add("ceiling", swatches.shape, xyz=(0, 0, 9), scale=5)
    seen = middles(swatches.shoot(lambda world: from_above(world, 8 * SIDE), below))
    assert_allclose(seen["opaque"], 0, atol=1e-6)
    assert_allclose(seen["thin"], 0.55 * BASE, atol=1e-3)
    assert_allclose(seen["shaded"], 0, atol=1e-6)
    assert_allclose(seen["slab"], np.exp(-2), rtol=0.06)
