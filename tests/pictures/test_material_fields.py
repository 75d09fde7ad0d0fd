"""Every field of a material changes a picture."""

import itertools

import numpy as np
import oriel
import pytest

from swatches import NOISE, RANDOM, Swatches
from test_fields import declared

FAINT = {"base_color": (1, 1, 1, 0.7)}
DARK = {"base_color": (0.02, 0.02, 0.02)}
GLASS = {"transmission": 1, "roughness": 0, "thickness": 0.3}
BRUSHED = {"metallic": 1, "roughness": 0.3, "anisotropy": 1}
FILM = {"metallic": 1, "base_color": (0.3, 0.3, 0.3), "iridescence": 1}
COAT = DARK | {"clearcoat": 1, "clearcoat_roughness": 0.4}
VELVET = DARK | {"sheen_color": (1, 1, 1), "sheen_roughness": 0.5}
TOON = {"shading_model": "toon"}
WAX = {"subsurface_depth": 5}
PAINTED = {"base_color_texture": NOISE}
BUMPY = {"normal_texture": NOISE}
DEEP = PAINTED | {"height_texture": NOISE, "parallax_depth": 0.3}
DETAILED = {"base_color": (0.5, 0.4, 0.3), "detail_color_texture": NOISE}
NEAR = {"distance_fade_range": (3, 6)}
LEAF = {"foliage_type": "leaf"}
SPLAT = {"splat_texture": NOISE}
LAYERS = SPLAT | {f"splat_{name}_texture": NOISE for name in ("red", "green", "blue")}

# For each field: values that must all look different, and the other fields that it needs to show.
FIELDS = {
    "shading_model": (["standard", "unlit", "lambert", "toon", "simple"], {}),
    "diffuse_mode": (["lambert", "burley", "lambert_wrap", "toon"], {"roughness": 1}),
    "specular_mode": (["ggx", "schlick_ggx", "toon", "disabled"], {"metallic": 0.5}),
    "toon_bands": ([1, 2, 5], TOON),
    "toon_softness": ([0.01, 0.3], TOON),
    "base_color": ([(1, 1, 1), (1, 0, 0), (1, 0, 0, 0.5)], {}),
    "metallic": ([0, 0.5, 1], {}),
    "roughness": ([0.1, 0.5, 1], {}),
    "emissive": ([(0, 0, 0), (0.5, 0, 0)], {}),
    "emission_operator": (["multiply", "add"], {"emissive_texture": NOISE, "emissive": (0, 0, 0)}),
    "ior": ([1, 1.5, 3], {}),
    "alpha_mode": (["opaque", "mask", "blend", "hash"], FAINT | {"alpha_cutoff": 0.8}),
    "alpha_cutoff": ([0.6, 0.8], FAINT | {"alpha_mode": "mask"}),
    "alpha_to_coverage": ([False, True], FAINT | {"alpha_mode": "mask"}),
    "sides": (["front", "both", "back"], FAINT),
    "normal_scale": ([(1, 1), (0, 1), (1, 0)], BUMPY),
    "normal_convention": (["opengl", "directx"], BUMPY),
    "occlusion": ([0.2, 1], {}),
    "occlusion_strength": ([0.2, 1], {"occlusion_texture": NOISE}),
    "specular": ([0, 1], DARK),
    "specular_color": ([(1, 1, 1), (9, 1, 1)], DARK),
    "clearcoat": ([0, 1], DARK),
    "clearcoat_roughness": ([0.1, 0.6], COAT),
    "clearcoat_normal_scale": ([(0, 0), (1, 1)], COAT | {"clearcoat_normal_texture": NOISE}),
    "sheen_color": ([(0, 0, 0), (1, 0, 0)], VELVET),
    "sheen_roughness": ([0.2, 0.8], VELVET),
    "transmission": ([0, 0.5, 1], {}),
    "thickness": ([0, 0.3], GLASS),
    "refraction": ([0, 1], GLASS),
    "attenuation_color": ([(1, 1, 1), (1, 0.1, 0.1)], GLASS),
    "attenuation_distance": ([0.1, 1], GLASS | {"attenuation_color": (1, 0.1, 0.1)}),
    "anisotropy": ([0, 1], BRUSHED),
    "anisotropy_rotation": ([0, 90], BRUSHED),
    "iridescence": ([0, 1], FILM),
    "iridescence_ior": ([1.3, 2], FILM),
    "iridescence_thickness": ([(100, 300), (100, 400)], FILM),
    "subsurface": ([0, 1], {}),
    "subsurface_color": ([(1, 0, 0), (0, 0, 1)], {"subsurface": 1}),
    "subsurface_depth": ([0.01, 5], {"backlight": (1, 1, 1)}),
    "transmittance": ([(0, 0, 0), (1, 0, 0)], WAX),
    "backlight": ([(0, 0, 0), (1, 0, 0)], WAX),
    "two_sided_lighting": ([False, True], {}),
    "back_diffuse": ([0.1, 1], {"two_sided_lighting": True}),
    "thin_transmission": ([0, 1], {}),
    "thin_transmission_color": ([(1, 0, 0), (0, 1, 0)], {"thin_transmission": 1}),
    "rim": ([0, 1], {}),
    "rim_tint": ([0, 1], DARK | {"rim": 1}),
    "rim_power": ([1, 5], {"rim": 1}),
    "mapping": (["uv", "triplanar", "world_triplanar"], PAINTED),
    "triplanar_sharpness": ([1, 30], PAINTED | {"mapping": "triplanar"}),
    "parallax_depth": ([0, 0.3], DEEP),
    "parallax_steps": ([1, 16], DEEP),
    "msdf": ([False, True], PAINTED),
    "msdf_range": ([0.5, 8], PAINTED | {"msdf": True}),
    "texture_blend": ([0.3, 1], {"blend_texture": NOISE}),
    "splat_roughness": ([(1, 1, 1), (0.3, 1, 1), (1, 0.3, 1), (1, 1, 0.3)], LAYERS),
    "detail_blend_mode": (["soft_multiply", "mix", "add", "subtract", "multiply"], DETAILED),
    "detail_strength": ([0.3, 1], DETAILED),
    "detail_normal_scale": ([(0, 0), (1, 1)], {"detail_normal_texture": NOISE}),
    "lightmap_intensity": ([1, 2], {"lightmap_texture": NOISE}),
    "finish_size": ([0.3, 0.6], {"finish_color": 1}),
    "finish_roughness": ([0, 1], {"finish_size": 0.5, "metallic": 1}),
    "finish_color": ([0, 1], {"finish_size": 0.5}),
    "finish_bump": ([0, 1], {"finish_size": 0.5}),
    "blend_mode": (["mix", "add", "subtract", "multiply", "premultiplied"], FAINT),
    "depth_test": (["enabled", "disabled", "inverted"], {}),
    "depth_write": ([True, False], {}),
    "depth_offset": ([0, 2], {}),
    "render_priority": ([0, 1], FAINT),
    "stencil_mode": (["disabled", "outline", "xray", "custom"], {"stencil_compare": "equal"}),
    "stencil_color": ([(1, 0, 0), (0, 1, 0), (0, 1, 0, 0.3)], {"stencil_mode": "xray"}),
    "outline_width": ([1, 3], {"stencil_mode": "outline"}),
    "stencil_reference": ([0, 2], {"stencil_mode": "custom", "stencil_compare": "equal"}),
    "stencil_compare": (["always", "less", "greater"], {"stencil_mode": "custom"}),
    "billboard": (["disabled", "enabled", "fixed_z", "particles"], PAINTED),
    "distance_fade": (["disabled", "pixel_alpha", "pixel_dither", "object_dither"], NEAR),
    "distance_fade_range": ([(3, 5), (5, 3)], {"distance_fade": "pixel_alpha"}),
    "proximity_fade": ([0, 5], {}),
    "next_pass": (["", "veil"], {}),
    "foliage_type": (["none", "leaf"], {}),
    "wind_strength": ([0, 1, 4], LEAF),
    "wind_stiffness": ([1, 10], LEAF),
    "wind_axis": (["x", "y", "z"], LEAF),
    "wind_root": ([-1, 0], LEAF),
    "wind_tip": ([1, 3], LEAF),
    "wind_flutter": ([0, 4], LEAF),
}
# What each slot's image needs to show.
SLOTS = {
    "base_color": {},
    "opacity": {},
    "occlusion": {},
    "roughness": {},
    "metallic": {"metallic": 1},
    "metallic_roughness": {},
    "orm": {},
    "normal": {},
    "emissive": {"emissive": (1, 1, 1)},
    "specular": DARK | {"ior": 3},
    "specular_color": DARK | {"ior": 3},
    "clearcoat": COAT,
    "clearcoat_roughness": COAT,
    "clearcoat_normal": COAT,
    "sheen_color": VELVET,
    "sheen_roughness": VELVET,
    "transmission": GLASS,
    "thickness": GLASS | {"attenuation_color": (1, 0.1, 0.1)},
    "anisotropy": BRUSHED,
    "iridescence": FILM,
    "iridescence_thickness": FILM,
    "bent_normal": {},
    "refraction": {"refraction": 1},
    "subsurface": {"subsurface": 1},
    "transmittance": WAX | {"transmittance": (1, 1, 1)},
    "backlight": WAX | {"backlight": (1, 1, 1)},
    "rim": {"rim": 1},
    "height": DEEP,
    "lightmap": {},
    "blend": {},
    "detail_mask": DETAILED,
    "detail_color": {},
    "detail_normal": {},
    "splat": LAYERS,
    **{
        f"splat_{name}{kind}": SPLAT
        for name in ("red", "green", "blue")
        for kind in ("", "_normal")
    },
}
FIELDS |= {f"{slot}_texture": ([None, RANDOM], needs) for slot, needs in SLOTS.items()}
# Every slot has these, and one piece of code reads them.
SLOT_FIELDS = {
    "uv_set": ([0, 1], {}),
    "scale": ([(1, 1), (2, 1), (1, 2)], {}),
    "rotation": ([0, 30], {}),
    "offset": ([(0, 0), (0.3, 0), (0, 0.3)], {}),
    "wrap_u": (["repeat", "clamp", "mirror"], {"scale": (3, 3)}),
    "wrap_v": (["repeat", "clamp", "mirror"], {"scale": (3, 3)}),
    "filter": (["linear", "nearest"], {}),
    "mipmaps": ([True, False], {"scale": (30, 30)}),
    "anisotropic": ([True, False], {"scale": (30, 1)}),
    "channel": (["r", "g", "b", "a"], {}),
}
for name, (values, needs) in SLOT_FIELDS.items():
    FIELDS[f"opacity_texture.{name}"] = (
        values,
        {f"opacity_texture.{key}": value for key, value in (needs | {"image": RANDOM}).items()},
    )


def test_every_field_has_a_row():
    # tests/povray has those of POV-Ray, and test_traced_glass.py those of dielectrics.
    drawn = {
        name
        for name in declared("MaterialFields")
        if not name.startswith(("povray.", "dielectric_"))
    }
    # And test_weather.py these.
    drawn -= {"weather_response", "wet_response", "snow_response", "weather_mask_texture"}
    assert drawn == {name for name in FIELDS if "." not in name}
    assert declared("TextureSlotFields") == {"image", *SLOT_FIELDS}


def ball():
    u, v = np.meshgrid(np.linspace(0, 1, 17), np.linspace(0, 1, 9))
    turn, ring = 2 * np.pi * u, np.sin(np.pi * v)
    points = np.dstack([ring * np.cos(turn), ring * np.sin(turn), np.cos(np.pi * v)]).reshape(-1, 3)
    corners = np.arange(9 * 17).reshape(9, 17)[:-1, :-1].reshape(-1, 1)
    faces = np.add(corners, [0, 17, 18, 0, 18, 1]).reshape(-1, 3)
    uv = np.dstack([u, v]).reshape(-1, 2)
    return oriel.Mesh(points, faces, normals=points, uv=uv, uv1=uv[:, ::-1])


def camera_of(world):
    return oriel.Camera.look_at((0, -4, 2), (0, 0, 0), 35, (32, 32), world=world)


@pytest.fixture(scope="module")
def pictures(daemon):
    with oriel.connect(daemon, scene="material fields") as scene:
        scene.set({"sun.direction": (1, 0.3, -0.5), "tone.exposure": 0.7})
        scene.set({"msaa.samples": 2, "wind.enabled": True, "textures.unit_limit": 16})
        scene.set({"refraction.enabled": True})
        # A lamp has no shadows, so it also lights the ball's near side from behind.
        scene.add_light("lamp", "point", position=(0, 4, -0.5), intensity=10)
        swatches = Swatches(scene, ball())
        rug = scene.add_material("rug", base_color_texture=scene.add_texture(NOISE))
        scene.add("rug", swatches.shape, rug, xyz=(0, 2, -1.05), scale=(5, 5, 0.01))
        # In front, a post hides a part of the ball, and a veil marks another with 2.
        scene.add("post", swatches.shape, rug, xyz=(0.5, -1.3, 0.6), scale=(0.15, 0.05, 1))
        marks = {"stencil_mode": "custom", "stencil_reference": 2}
        veil = scene.add_material("veil", base_color=(0, 0.3, 1, 0.5), **marks)
        scene.add("veil", swatches.shape, veil, xyz=(0, -1.3, 0.2), scale=(1, 0.05, 0.15))
        for name, (values, needs) in FIELDS.items():
            for index, value in enumerate(values):
                fields = {"base_color": (0.7, 0.4, 0.2)} | needs | {name: value}
                swatches.add((name, index), fields, wxyz=(1, 0, 0, 0.3))
        frames = swatches.shoot(camera_of, channels=("color",))
        return {key: frame.color.astype(int) for key, frame in frames.items()}


@pytest.mark.parametrize("name", FIELDS)
def test_a_field_changes_the_picture(pictures, name):
    for first, second in itertools.combinations(range(len(FIELDS[name][0])), 2):
        changed = np.abs(pictures[name, first] - pictures[name, second]).max(axis=2) > 1
        assert changed.sum() >= 10, f"its values {first} and {second} look alike"


@pytest.mark.parametrize("name", ["roughness", "subsurface", "rim", "finish_bump", "toon_bands"])
def test_a_factor_out_of_range_is_refused_by_name(scene, name):
    with pytest.raises(oriel.Error, match=name) as refusal:
        scene.add_material("paint", **{name: 17})
    assert refusal.value.code == "out_of_range"
