"""Where a MuJoCo model's shadows and reflections fall, against similar triangles."""

import numpy as np
import oriel
import pytest

mujoco = pytest.importorskip("mujoco")

VISUAL = '<visual><quality offsamples="0"/><headlight active="0"/></visual>'
UNLIT = {"sun.enabled": False, "environment.intensity": 0}


def centre_of(pixels):
    """In the picture, as (column, row)."""
    assert pixels.any()
    return np.argwhere(pixels).mean(axis=0)[::-1]


@pytest.mark.parametrize(
    ("casts", "more", "shadows"),
    [
        (("true", "true"), 0, [(1, 0), (0, -1)]),
        (("true", "false"), 0, [(1, 0)]),
        (("false", "false"), 0, []),
        (("false", "true"), 3, [(0, -0.5)]),  # among many, the main one is parallel
    ],
)
def test_each_light_casts_a_shadow_if_it_is_told_to(scene, casts, more, shadows):
    # The tile is half way up to the lights, so a shadow is as far to its other side.
    model = mujoco.MjModel.from_xml_string(
        f"""<mujoco>{VISUAL}<worldbody><geom type="plane" size="0 0 1"/>
        <geom type="box" size=".1 .1 .001" pos="0 0 1"/>
        <light pos="-1 0 2" dir="1 0 -1" exponent="0" cutoff="60" castshadow="{casts[0]}"/>
        <light pos="0 1 2" dir="0 -1 -2" exponent="0" cutoff="60" castshadow="{casts[1]}"/>
        {'<light pos="0 0 9" diffuse=".01 .01 .01" castshadow="false"/>' * more}
        </worldbody></mujoco>"""
    )
    oriel.mujoco.Mirror(model, scene)
    above = oriel.Camera.orthographic((0, 0, 5), (0, 0, 0), 3.2, (64, 64))
    shaded, clear = (
        scene.capture(above, "linear", {"shadows.enabled": on}).linear[..., 0]
        for on in (True, False)
    )
    dark = shaded < 0.9 * clear
    x, y = np.meshgrid((np.arange(64) - 31.5) / 20, (31.5 - np.arange(64)) / 20)
    half = 0.1 if more else 0.2
    for at_x, at_y in shadows:
        away = np.maximum(abs(x - at_x), abs(y - at_y))
        assert dark[away < half - 0.05].all()
        dark &= away > half + 0.05
    assert not dark.any()


@pytest.mark.parametrize(
    "floor",
    ['type="plane" size="0 0 1" pos="0 0 -.5"', 'type="box" size="5 5 .25" pos="0 0 -.75"'],
    ids=["plane", "box"],
)
def test_a_reflective_floor_mirrors_what_is_above_it(scene, floor):
    model = mujoco.MjModel.from_xml_string(
        f"""<mujoco>{VISUAL}<asset><material name="glow" rgba="1 0 0 1" emission="1"/>
        <material name="shiny" rgba="0 0 0 1" specular="0" reflectance=".1"/></asset><worldbody>
        <geom type="plane" size="1 1 1" pos="0 9 3" euler="90 0 0" material="shiny"/>
        <geom {floor} material="shiny"/><geom size=".2" material="glow"/>
        <camera name="eye" pos="0 -4 0" xyaxes="1 0 0 0 0 1" fovy="53.13"/>
        </worldbody></mujoco>"""
    )

    def redness(**options):
        mirror = oriel.mujoco.Mirror(model, scene, **options)
        light = scene.capture(mirror.camera("eye", (64, 64)), "linear", UNLIT).linear
        mirror.remove()
        return light[..., 0] - light[..., 1]

    # The ball's image is 1 m below it and 4 m away, and the focal length is 64 pixels.
    red = redness(reflections=True)
    assert centre_of(red[40:] > 0.05) == pytest.approx((31.5, 31.5 + 16 - 40), abs=0.5)
    assert red[47, 31] == pytest.approx(0.1, rel=0.1)
    assert redness(reflections=False)[40:].max() < 0.01
    assert (redness()[47, 31] < 0.01) == scene.software
    scene.commit()


def test_a_reflective_floor_is_recorded_to_a_file(tmp_path):
    model = mujoco.MjModel.from_xml_string(
        """<mujoco><asset><material name="shiny" reflectance=".1"/></asset><worldbody>
        <geom name="floor" type="plane" size="1 1 1" material="shiny"/></worldbody></mujoco>"""
    )
    with oriel.record(tmp_path / "run.oriel") as scene:
        oriel.mujoco.Mirror(model, scene).sync(mujoco.MjData(model))
    with oriel.open(tmp_path / "run.oriel") as recording:
        assert len(recording.ids("mujoco/floor")) == 1
