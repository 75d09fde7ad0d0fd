"""Hills, a dirt track, plants, and a shed on a concrete pad."""

import numpy as np
import oriel
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
SIDE = 120.0
PAD = (-3.6, 4.6)
SPLAT_SIZE = 1024


def noise(size: int, smoothness: float, seed: int) -> Array:
    """A square that tiles, with a mean of 0 and a deviation of 1."""
    waves = np.hypot(*np.meshgrid(np.fft.fftfreq(size), np.fft.fftfreq(size)))
    white = np.fft.fft2(np.random.default_rng(seed).normal(size=(size, size)))
    field = np.fft.ifft2(white / (waves + 2 / size) ** smoothness).real
    return np.asarray((field - field.mean()) / field.std())


def ramp(x: ArrayLike, low: float, high: float) -> Array:
    t = np.clip((np.asarray(x) - low) / (high - low), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def track_x(y: ArrayLike) -> Array:
    return np.asarray(0.6 - 5 * (1 - np.cos(np.asarray(y) / 14)))


def from_bare_ground(x: Array, y: Array) -> Array:
    """The distance from the track and the pad, which is negative on them."""
    pad = np.maximum(abs(x - PAD[0]) - 2.6, abs(y - PAD[1]) - 2.2)
    return np.asarray(np.minimum(abs(x - track_x(y)) - 1.9, pad))


def height(x: Array, y: Array) -> Array:
    rolling = 1.2 + np.sin(0.11 * x + 2) * np.cos(0.09 * y) + 0.25 * np.sin(0.37 * x + 0.23 * y)
    rim = 1 - ramp(np.maximum(abs(x), abs(y)), 45, 60)
    return np.asarray(1.5 * rolling * ramp(from_bare_ground(x, y), 0.5, 14) * rim)


def mottled(scene: oriel.Scene, dark: ArrayLike, light: ArrayLike, seed: int) -> oriel.Texture:
    share = ramp(noise(512, 0.9, seed), -2.2, 2.2)[..., None]
    return scene.add_texture((1 - share) * np.asarray(dark) + share * np.asarray(light))


def bumps(scene: oriel.Scene, heights: Array) -> oriel.Texture:
    down, right = np.gradient(heights)
    normals = np.dstack([-right, down, np.ones_like(heights)])
    return scene.add_texture(0.5 + 0.5 * normals / np.linalg.norm(normals, axis=2, keepdims=True))


def add_terrain(scene: oriel.Scene) -> None:
    x, y = np.meshgrid(*[np.linspace(-SIDE / 2, SIDE / 2, SPLAT_SIZE)] * 2)
    dirt = 1 - ramp(from_bare_ground(x, y) + 0.2 * noise(SPLAT_SIZE, 0.7, 1), -0.3, 0.4)
    tile = (0.3, 0.3)
    soil = scene.add_material(
        "soil",
        mapping="world_triplanar",
        roughness=0.95,
        base_color_texture={
            "image": mottled(scene, (0.2, 0.25, 0.1), (0.4, 0.45, 0.2), 2),
            "scale": tile,
        },
        splat_texture=scene.add_texture(np.dstack([dirt[::-1], 0 * dirt, 0 * dirt])),
        splat_red_texture={
            "image": mottled(scene, (0.4, 0.35, 0.28), (0.6, 0.54, 0.45), 3),
            "scale": tile,
        },
        splat_red_normal_texture={"image": bumps(scene, 0.5 * noise(512, 1.1, 4)), "scale": tile},
    )
    x, y = np.meshgrid(*[np.linspace(-SIDE / 2, SIDE / 2, 161)] * 2)
    scene.add("terrain", oriel.HeightMap(height(x, y), (SIDE, SIDE)), soil)

    x, y = np.meshgrid(*[np.linspace(-1500, 1500, 128)] * 2)
    hills = ramp(np.hypot(x, y), 90, 900) * (75 + 22 * noise(128, 2.2, 5)) - 0.05
    scene.add("hills", oriel.HeightMap(hills, (3000, 3000)), color=(0.06, 0.1, 0.035))


def spruce(rng: np.random.Generator) -> oriel.Mesh:
    """A crown 1 high, of drooping boughs that carry sprays of needles."""
    count = 1500
    rise = 1 - np.sqrt(rng.uniform(size=count))
    tier = np.round(rise * 15) / 15
    turn = 2 * np.pi * (rng.integers(9, size=count) / 9 + 5.6 * tier) + rng.normal(0, 0.12, count)
    along = rng.uniform(0.05, 1, count) ** 0.6
    reach = 0.23 * (1.02 - tier) * along
    side = turn + rng.normal(0, 0.7, count)
    root = np.c_[reach * np.cos(turn), reach * np.sin(turn), 0.16 + 0.84 * tier - 0.3 * reach]
    size = 0.05 * (1.3 - 0.8 * tier)[:, None]
    ahead = size * np.c_[np.cos(side), np.sin(side), rng.uniform(-0.7, 0, count)]
    across = 0.22 * size * np.c_[-np.sin(side), np.cos(side), rng.normal(0, 0.5, count)]
    corners = np.stack([root + across, root - across, root + ahead], axis=1)
    shade = np.repeat((0.4 + 0.6 * along) * rng.uniform(0.7, 1, count), 3)
    faces = np.arange(3 * count).reshape(-1, 3)
    return oriel.Mesh(corners.reshape(-1, 3), faces, colors=np.outer(shade, (1, 1, 1)))


def scatter(rng: np.random.Generator, count: int, reach: float, clear: float) -> Array:
    x, y = rng.uniform(-reach, reach, (2, count))
    return np.asarray(np.c_[x, y, height(x, y)][from_bare_ground(x, y) > clear])


def turns(rng: np.random.Generator, count: int) -> Array:
    angles = rng.uniform(0, np.pi, count)
    return np.asarray(np.c_[np.cos(angles), 0 * angles, 0 * angles, np.sin(angles)])


def add_plants(scene: oriel.Scene) -> None:
    rng = np.random.default_rng(7)
    places = scatter(rng, 420, 56, 3.5)
    places = places[(np.hypot(*places[:, :2].T) > 15) & (places[:, 1] > 0)]
    sizes = np.outer(rng.uniform(4, 8.5, len(places)), (1, 1, 1))
    trees = scene.add("trees", xyz=places, wxyz=turns(rng, len(places)), scale=sizes)
    needles = oriel.Materials.foliage((0.06, 0.14, 0.05)) | {"wind_stiffness": 6}
    scene.add("crowns", spruce(rng), scene.add_material("needles", **needles), parent=trees)
    bark = scene.add_material("bark", base_color=(0.1, 0.07, 0.05), roughness=0.9)
    scene.add("trunks", oriel.Cone(0.02, 0.8), bark, xyz=(0, 0, 0.38), parent=trees)

    places = np.r_[scatter(rng, 2600, 11, 0.25), scatter(rng, 2500, 28, 0.4)]
    blades = oriel.Materials.foliage((0.24, 0.36, 0.08), "grass") | {"wind_tip": 0.32}
    scene.add(
        "grass",
        oriel.GrassPatch((0.7, 0.7), 60, height=0.32),
        scene.add_material("blades", **blades),
        color=rng.uniform((0.7, 0.8, 0.6), 1, (len(places), 3)),
        xyz=places,
        wxyz=turns(rng, len(places)),
    )
    places = scatter(rng, 260, 20, -0.3)
    stone = scene.add_material(
        "stone", base_color=(0.3, 0.29, 0.27), roughness=0.8, finish_color=0.4, finish_bump=0.5
    )
    sizes = rng.uniform(0.6, 1, (len(places), 3)) * rng.uniform(0.2, 0.65, (len(places), 1)) ** 2
    scene.add("stones", oriel.Ellipsoid((1.3, 1, 0.7)), stone, xyz=places, scale=sizes)


def add_shed(scene: oriel.Scene) -> None:
    shed = scene.add("shed", xyz=(*PAD, 0))
    concrete = scene.add_material(
        "concrete", base_color=(0.42, 0.41, 0.39), roughness=0.85, finish_color=0.12
    )
    scene.add("pad", oriel.Box((5, 4.2, 0.08)), concrete, parent=shed)
    wood = scene.add_material(
        "wood", base_color=(0.27, 0.16, 0.09), roughness=0.8, finish_color=0.25
    )
    posts = [(x, y, 1.15) for x in (-1.9, 1.3) for y in (-1.3, 1.5)]
    scene.add("posts", oriel.Box((0.12, 0.12, 2.3)), wood, xyz=posts, parent=shed)
    planks = [(-0.3, 1.58, 0.16 + 0.2 * i) for i in range(11)]
    scene.add("planks", oriel.Box((3.3, 0.03, 0.19)), wood, xyz=planks, parent=shed)
    crates = [(-1.3, 1, 0.34), (-0.62, 1.05, 0.34), (-1, 1, 0.95)]
    scene.add(
        "crates", oriel.Box((0.6, 0.6, 0.6)), color=(0.5, 0.36, 0.18), xyz=crates, parent=shed
    )
    sheet = scene.add_material("sheet", base_color=(0.35, 0.07, 0.05), roughness=0.5)
    middles = [(-1.25, 0.1, 2.55), (0.65, 0.1, 2.55)]
    slopes = [(1, 0, -0.17, 0), (1, 0, 0.17, 0)]
    scene.add("roof", oriel.Box((2.05, 3.5, 0.06)), sheet, xyz=middles, wxyz=slopes, parent=shed)


def add_markings(scene: oriel.Scene) -> None:
    """Decals: worn paint on the pad, glowing arrows, and the prints of tyres."""
    u, v = np.meshgrid(*[np.linspace(-1, 1, 256)] * 2)
    white = np.ones((256, 256, 3))
    border = (np.maximum(abs(u), abs(v)) > 0.82) & (np.sin(22 * (u + v)) > -0.1)
    worn = scene.add_texture(np.dstack([white, border * ramp(noise(256, 0.8, 8), -2, -1)]))
    paint = scene.add_material("paint", base_color=(0.85, 0.6, 0.03), base_color_texture=worn)
    scene.add("bay", oriel.Decal((2.4, 2.4, 0.1)), paint, xyz=(PAD[0] + 0.1, PAD[1] - 0.6, 0.04))

    arrow = scene.add_texture(np.dstack([white, (abs(v - abs(u) + 0.4) < 0.25) & (abs(u) < 0.9)]))
    glow = scene.add_material("glow", base_color_texture=arrow, emissive=(0.05, 0.9, 0.6))
    places = [(PAD[0] + 1.9, PAD[1] - 1.6 + 0.45 * i, 0.04) for i in range(4)]
    scene.add("arrows", oriel.Decal((0.4, 0.4, 0.1)), glow, xyz=places)

    print_depth = ramp(-abs(u), -0.95, -0.6)
    lugs = print_depth * ramp(np.sin(4 * np.pi * v + 4 * abs(u)), -0.6, 0.6)
    rut = scene.add_material(
        "rut",
        base_color=(0.09, 0.07, 0.05),
        roughness=0.9,
        base_color_texture=scene.add_texture(np.dstack([white, 0.3 * print_depth + 0.4 * lugs])),
        normal_texture=bumps(scene, -12 * lugs),
    )
    y = np.repeat(np.arange(0.2, 40, 0.4), 2)
    lean = -np.arctan((track_x(y + 0.01) - track_x(y)) / 0.01)
    scene.add(
        "ruts",
        oriel.Decal((0.2, 0.4, 0.2)),
        rut,
        xyz=np.c_[track_x(y) + np.resize([-0.52, 0.52], len(y)), y, 0 * y],
        wxyz=np.c_[np.cos(lean / 2), 0 * y, 0 * y, np.sin(lean / 2)],
    )


def add_land(scene: oriel.Scene) -> None:
    add_terrain(scene)
    add_plants(scene)
    add_shed(scene)
    add_markings(scene)
