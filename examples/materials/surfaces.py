"""The sheets that show shading and textures."""

from typing import Any

import images
import numpy as np
import oriel
from oriel import Materials
from sheet import BALL, CARD, UPRIGHT, Sheet

ORANGE = {"base_color": (0.8, 0.25, 0.06), "roughness": 0.4}
SKIN = {"base_color": (0.8, 0.52, 0.4), "roughness": 0.5}
BLOCK = oriel.Box((0.8, 0.8, 0.8))
TURNED: dict[str, Any] = {"xyz": (0, 0, 0.4), "wxyz": (1, 0, 0, 0.25)}


def factories(sheet: Sheet) -> None:
    sheet.scene.set(oriel.Environments.studio())
    for name in ("gold", "copper", "iron"):
        sheet.show(name, Materials.metal(name))
    sheet.show("plastic", Materials.plastic((0.05, 0.2, 0.7)))
    sheet.show("rubber", Materials.rubber())
    sheet.show("glass", Materials.glass(0.8, (0.5, 0.9, 0.7)))
    sheet.beside({"base_color_texture": images.checks()}, CARD, (0, 0.5, 0.005), scale=(1.1, 3, 1))
    sheet.show("iron, cast_finish", Materials.metal("iron", 0.5) | Materials.cast_finish())


def models(sheet: Sheet) -> None:
    for model in ("standard", "simple", "lambert", "toon", "unlit"):
        sheet.show(model, ORANGE | {"shading_model": model})
    sheet.show("toon, 4 bands", ORANGE | {"shading_model": "toon", "toon_bands": 4})
    sheet.show("rim", {"base_color": (0.05, 0.06, 0.25), "rim": 1, "rim_tint": 0.2})


def modes(sheet: Sheet) -> None:
    sheet.scene.set({"environment.intensity": 0.3})
    for mode in ("burley", "lambert_wrap", "toon"):
        sheet.show(f"diffuse {mode}", ORANGE | {"diffuse_mode": mode, "roughness": 0.9})
    for mode in ("ggx", "schlick_ggx", "toon", "disabled"):
        sheet.show(mode, ORANGE | {"specular_mode": mode})


def scattering(sheet: Sheet) -> None:
    sheet.scene.set({"sun.direction": (0.45, -0.8, -0.4), "environment.intensity": 0.35})
    sheet.show("none", SKIN)
    sheet.show("subsurface", SKIN | {"subsurface": 1, "subsurface_depth": 2})
    sheet.show("transmittance", SKIN | {"transmittance": (1, 0.25, 0.08), "subsurface_depth": 0.4})
    sheet.show("backlight", SKIN | {"backlight": (1, 0.6, 0.15), "subsurface_depth": 1})
    leaf = {"base_color_texture": images.leaf(), "alpha_mode": "mask"}
    through = {"thin_transmission": 1, "thin_transmission_color": (0.8, 1, 0.3)}
    sheet.show("a leaf", leaf, CARD, wxyz=UPRIGHT)
    sheet.show("two_sided_lighting", leaf | {"two_sided_lighting": True}, CARD, wxyz=UPRIGHT)
    sheet.show("thin_transmission", leaf | through, CARD, wxyz=UPRIGHT)


def maps(sheet: Sheet) -> None:
    heights = images.brick_heights()
    wall = {"base_color_texture": images.bricks(), "roughness": 0.8}
    bumpy = wall | {"normal_texture": images.normals(heights, 0.04)}
    deep = {"height_texture": heights, "parallax_depth": 0.05, "occlusion_texture": heights}
    sheet.show("base colour", wall, BLOCK, **TURNED)
    sheet.show("normal", bumpy, BLOCK, **TURNED)
    sheet.show("parallax", bumpy | deep, BLOCK, **TURNED)
    worn = images.ramp(images.noise(5, 3), 0.45, 0.55)
    orm = images.between((1, 0.9, 0), (1, 0.25, 1), worn)
    sheet.show(
        "ORM", {"base_color": (0.8, 0.5, 0.3), "metallic": 1, "roughness": 1, "orm_texture": orm}
    )
    cracks = images.ramp(np.abs(images.noise(4, 4) - 0.5), 0.04, 0)
    lava = {"base_color": (0.03, 0.03, 0.03), "emissive": (3, 0.6, 0.05)}
    sheet.show("emissive", lava | {"emissive_texture": cracks})
    lamp = images.between((0, 0, 0), (0.3, 0.8, 1), images.glow()[..., 3])
    sheet.show(
        "lightmap", wall | {"lightmap_texture": lamp, "lightmap_intensity": 5}, BLOCK, **TURNED
    )
    sign = {"base_color_texture": images.triangle_distances(16, 4), "msdf": True}
    sheet.show("MSDF of 16x16", ORANGE | sign, CARD, wxyz=UPRIGHT)


def detail(sheet: Sheet) -> None:
    grain = images.noise(12, 5)
    marks = {"base_color_texture": images.checks(4), "detail_color_texture": grain}
    for mode in ("soft_multiply", "mix", "add", "subtract", "multiply"):
        sheet.show(mode, marks | {"detail_blend_mode": mode, "detail_strength": 0.8})
    dents = {"image": images.normals(grain, 0.04), "scale": (2, 1)}
    sheet.show("detail normal", ORANGE | {"detail_normal_texture": dents})
    stripes = (images.U * 10 // 1) % 2
    sheet.show(
        "detail mask", ORANGE | {"detail_normal_texture": dents, "detail_mask_texture": stripes}
    )


def mapping(sheet: Sheet) -> None:
    checks = {"base_color_texture": images.checks(6)}
    sheet.show("uv", checks, BALL)
    sheet.show("triplanar", checks | {"mapping": "triplanar"}, BALL)
    sheet.show("triplanar, turned", checks | {"mapping": "triplanar"}, BLOCK, **TURNED)
    sheet.show("world_triplanar", checks | {"mapping": "world_triplanar"}, BLOCK, **TURNED)
    grain = images.noise(25, 6)
    grass = images.between((0.2, 0.35, 0.1), (0.45, 0.6, 0.2), grain)
    moss = np.dstack([grass, images.ramp(images.noise(4, 7), 0.45, 0.6)])
    sheet.show(
        "texture blend",
        {"base_color_texture": images.bricks(), "blend_texture": moss},
        BLOCK,
        **TURNED,
    )

    heights = 0.9 * np.exp(-9 * ((images.U - 0.5) ** 2 + (images.V - 0.5) ** 2))
    heights *= 0.7 + 0.5 * images.noise(3, 8)
    snow = images.ramp(heights + 0.1 * grain, 0.66, 0.72)
    rock = images.ramp(heights + 0.1 * grain, 0.3, 0.4) - snow
    terrain = {
        "mapping": "triplanar",
        "roughness": 0.9,
        "base_color_texture": grass,
        "splat_texture": np.dstack([rock, snow, 0 * snow])[::-1],
        "splat_red_texture": images.between((0.3, 0.27, 0.25), (0.6, 0.55, 0.5), grain),
        "splat_red_normal_texture": images.normals(grain, 0.02),
        "splat_green_texture": np.full((1, 1), 0.95),
    }
    sheet.show("splatting", terrain, oriel.HeightMap(heights[::4, ::4], (1.1, 1.1)), (0, 0, 0))
    rough = {"finish_size": 0.04, "finish_roughness": 0.3, "finish_color": 0.4, "finish_bump": 0.4}
    sheet.show("surface finish", ORANGE | rough, BLOCK, **TURNED)
