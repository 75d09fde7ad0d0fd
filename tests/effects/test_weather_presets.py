"""Presets and their changes through a client. tests/protocol/weather_test.cpp has their numbers."""

import oriel
import pytest

from effect_scenes import FURNACE, brightness, matte, overhead, shoot

CAMERA = overhead(8, (16, 16))
# Only the ground's wetness shows.
BARE = FURNACE | {f"{group}.enabled": False for group in ("sky", "clouds", "fog", "rain")}
BARE |= {"tone.exposure": 1}


def test_a_preset_is_its_patch(scene):
    scene.add("ground", oriel.Plane((200, 200)))
    by_name = shoot(scene, {"weather.preset": "heavy_rain"}, CAMERA)
    assert (
        shoot(scene, oriel.weather_preset("heavy_rain"), CAMERA).color.tobytes()
        == by_name.color.tobytes()
    )
    assert shoot(scene, {}, CAMERA).color.tobytes() != by_name.color.tobytes()


def test_ground_wets_and_dries_whatever_was_drawn_before(scene):
    scene.add("ground", oriel.Plane((200, 200)), matte(scene, 0.4))
    scene.set(
        BARE | {"wetness.puddles": 0, "wetness.wetting_rate": 0.2, "wetness.drying_rate": 0.05}
    )
    scene.commit(time=1.7e9)
    scene.set_weather("rain", transition=1)
    scene.set_weather("clear", start=1.7e9 + 10)

    def at(time):
        scene.commit(time=1.7e9 + time)
        return brightness(scene, {}, CAMERA)

    drying = at(20)
    assert drying == pytest.approx(brightness(scene, {"wetness.amount": 0.5}, CAMERA), abs=1e-4)
    assert 0.24 < drying.mean() < 0.36
    assert at(0) == pytest.approx(0.4, abs=0.003)
    assert at(6) == pytest.approx(0.2, abs=0.003)
    assert at(31) == pytest.approx(0.4, abs=0.003)
    assert at(20).tobytes() == drying.tobytes()
    scene.set_weather("rain")
    assert at(31) == pytest.approx(0.2, abs=0.003)


def test_bad_changes_are_refused(scene):
    with pytest.raises(oriel.Error, match='did you mean "storm"'):
        scene.set_weather("strom", 5)
    with pytest.raises(oriel.Error, match="transition"):
        scene.set_weather("storm", -1)
    with pytest.raises(oriel.Error, match=r"weather\.changes.*storm in 5"):
        scene.set({"weather.changes": "rain at 1, storm in 5"})
