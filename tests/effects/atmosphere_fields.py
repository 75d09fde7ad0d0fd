"""What the atmosphere's groups and fields need in order to show in test_effect_table.py's yard."""

DATED = {"sky.sun_from": "date", "sky.month": 3}
NIGHT = {"sun.direction": (0.3, 0.5, 0.8)}
STARRY = NIGHT | {"tone.exposure": 100, "sky.haze": 0}
# Low and small, so that they are in the picture and their shadows are in the yard.
LOW = {"clouds.altitude": 30, "clouds.thickness": 20, "clouds.size": 30, "clouds.coverage": 0.6}
GROUND_FOG = {"fog.ground_visibility": 10}
LOW_SUN = {"sun.direction": (0.2, -1, -0.06), "tone.exposure": 0.3}

CONTEXT = {
    **dict.fromkeys(
        [f"sky.{field}" for field in ("month", "day", "hour", "utc_offset", "time_scale")], DATED
    ),
    **dict.fromkeys([f"sky.{field}" for field in ("latitude", "longitude", "north")], DATED),
    "sky.year": DATED | {"sky.hour": 23},
    "sky.adaptation": NIGHT,
    "sky.moon_color": NIGHT,
    "sky.stars": STARRY,
    "sky.seed": STARRY,
    "clouds": LOW,
    "fog.height": GROUND_FOG,
    "fog.falloff": GROUND_FOG,
    "volumetric_fog.resolution": LOW_SUN | {"volumetric_fog.visibility": 10, "tone.exposure": 3},
    "light_shafts": LOW_SUN,
}
VALUES = {
    "sky.hour": [6, 12],
    "sky.longitude": [0, 90],
    "sky.north": [0, 90],
    "clouds.altitude": [-1e5, 30],
    "clouds.resolution": [16, 64],
    "clouds.steps": [4, 32],
    "fog.visibility": [0, 10],
    "fog.ground_visibility": [0, 10],
    "volumetric_fog.visibility": [0, 10],
    "volumetric_fog.steps": [8, 32],
}
# The yard has no lights. test_fog.py has some.
ELSEWHERE = {"volumetric_fog.light_strength"}
