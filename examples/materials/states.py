"""The sheets that show draw states and the wind."""

import images
import numpy as np
import oriel
from oriel import Materials
from sheet import BALL, CARD, UPRIGHT, Sheet

RED = {"base_color": (0.8, 0.12, 0.06), "roughness": 0.4}
WALL = {"base_color_texture": images.checks(4)}
SMALL_BALL = oriel.Sphere(0.33)
POST = oriel.Box((0.3, 0.05, 0.95))


def before_a_wall(sheet: Sheet, caption: str, fields: dict[str, object]) -> None:
    sheet.show(caption, WALL, CARD, (0, 0.4, 0.5), wxyz=UPRIGHT)
    sheet.beside(fields, oriel.Sphere(0.38), (0, -0.1, 0.65))


def blending(sheet: Sheet) -> None:
    amber = Materials.unlit((0.7, 0.3, 0.03, 0.7))
    for mode in ("mix", "add", "subtract", "multiply", "premultiplied"):
        before_a_wall(sheet, mode, amber | {"blend_mode": mode})
    glow = RED | {"base_color_texture": images.glow()}
    sheet.show("hash", glow | {"alpha_mode": "hash"}, CARD, wxyz=UPRIGHT)
    coverage = {"alpha_mode": "mask", "alpha_to_coverage": True}
    sheet.show("alpha_to_coverage", glow | coverage, CARD, wxyz=UPRIGHT)


def order(sheet: Sheet) -> None:
    cases: dict[str, dict[str, object]] = {
        "depth disabled": {"depth_test": "disabled"},
        "depth inverted": {"depth_test": "inverted"},
        "outline": {"stencil_mode": "outline", "stencil_color": (1, 0.9, 0.1)},
        "xray": {"stencil_mode": "xray", "stencil_color": (0.05, 0.6, 1, 0.7)},
    }
    for caption, fields in cases.items():
        sheet.show(caption, RED | fields, SMALL_BALL, (0, 0, 0.4))
        sheet.beside({}, POST, (0.15, -0.4, 0.475))

    window = {"stencil_mode": "custom", "stencil_reference": 7}
    sheet.show(
        "stencil",
        window | Materials.unlit((0, 0, 0, 0.3)),
        CARD,
        (0.2, -0.6, 0.8),
        scale=0.6,
        wxyz=UPRIGHT,
    )
    sheet.beside(RED | window | {"stencil_compare": "equal"}, BALL, (0, 0, 0.5))
    sheet.show(
        "render_priority", {"base_color": (0.1, 0.3, 0.9, 0.9)}, SMALL_BALL, (-0.15, -0.4, 0.4)
    )
    sheet.beside(
        {"base_color": (0.9, 0.6, 0.1, 0.9), "render_priority": 1}, SMALL_BALL, (0.15, 0.4, 0.4)
    )
    bands = sheet.scene.add_texture(np.tile([[0.0], [1.0]], (5, 1)))
    sheet.scene.add_material(
        "bands",
        **Materials.plastic((0.9, 0.9, 0.9)),
        opacity_texture={"image": bands, "filter": "nearest"},
    )
    sheet.show("next_pass", RED | {"next_pass": "bands"})


def fading(sheet: Sheet) -> None:
    rod = oriel.Box((0.5, 1.8, 0.2))
    for mode in ("pixel_alpha", "pixel_dither"):
        fades = {"distance_fade": mode, "distance_fade_range": sheet.distances(0.9)}
        sheet.show(mode, RED | fades, rod, (0, 0.3, 0.4))
    sheet.show(
        "object_dither", RED | {"distance_fade": "object_dither", "distance_fade_range": (10, 20)}
    )
    sheet.show("proximity_fade", RED | {"proximity_fade": 1.5}, BALL, (0, 0, 0.3))
    sheet.show(
        "sides back",
        WALL | {"sides": "back"},
        oriel.Box((0.8, 0.8, 0.8)),
        (0, 0, 0.41),
        wxyz=(1, 0, 0, 0.25),
    )
    leaf = Materials.foliage((1, 1, 1)) | {
        "base_color_texture": images.leaf(),
        "alpha_mode": "mask",
    }
    for mode in ("fixed_z", "particles"):
        sheet.show(f"billboard {mode}", leaf | {"billboard": mode}, CARD, wxyz=(1, 0, 0, 0.3))


def wind(sheet: Sheet) -> None:
    sheet.scene.set(
        {"wind.enabled": True, "wind.speed": 9, "wind.gusts": 0.2, "wind.direction": (1, 0, 0)}
    )
    grass = Materials.foliage((0.2, 0.42, 0.05), "grass") | {"wind_tip": 0.8}
    patch = oriel.GrassPatch((0.5, 0.5), 150, height=0.9, width=0.025)
    cases: dict[str, dict[str, object]] = {
        "wind_strength 0": {"wind_strength": 0},
        "1": {},
        "4": {"wind_strength": 4},
        "wind_stiffness 4": {"wind_stiffness": 4},
        "wind_root 0.4": {"wind_root": 0.4, "wind_strength": 4},
        "wind_flutter 4": {"wind_flutter": 4, "wind_stiffness": 20},
    }
    for caption, fields in cases.items():
        sheet.show(caption, grass | fields, patch, (0, 0, 0))
    sheet.show("material ids", {}, beach_ball(), style={"remap": palette(sheet.scene)})


def beach_ball() -> oriel.Mesh:
    turn, fall = np.meshgrid(np.linspace(0, 2 * np.pi, 49), np.linspace(0, np.pi, 25))
    ring = np.sin(fall)
    normals = np.dstack([ring * np.cos(turn), ring * np.sin(turn), np.cos(fall)]).reshape(-1, 3)
    corners = np.arange(25 * 49).reshape(25, 49)[:-1, :-1].reshape(-1, 1)
    faces = np.add(corners, [0, 49, 50, 0, 50, 1]).reshape(-1, 3)
    return oriel.Mesh(normals / 2, faces, normals, material_ids=np.arange(25 * 49) % 49 // 4 % 3)


def palette(scene: oriel.Scene) -> dict[int, oriel.Material]:
    kinds = (Materials.metal("gold"), Materials.rubber(), Materials.plastic((0.05, 0.3, 0.8)))
    return {i: scene.add_material(f"id {i}", **fields) for i, fields in enumerate(kinds)}
