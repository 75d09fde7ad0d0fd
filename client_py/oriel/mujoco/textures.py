"""MuJoCo's cube maps, which Oriel does not have, as flat images."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._mirroring import Floats, Ints, linear, unit
from .meshes import Triangles, face_normals, rows

Pixels = NDArray[np.uint8]

# For each face of an OpenGL cube map, in order: the axes along its s and t, and through it.
_FACE_AXES = np.array(
    [
        [(0, 0, -1), (0, -1, 0), (1, 0, 0)],
        [(0, 0, 1), (0, -1, 0), (-1, 0, 0)],
        [(1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, -1, 0), (0, 0, -1)],
    ],
    np.float32,
)


def pixels_of(model: Any, texture: int) -> Pixels:
    shape = model.tex_height[texture], model.tex_width[texture], model.tex_nchannel[texture]
    pixels: Pixels = rows(model.tex_data, model.tex_adr[texture], np.prod(shape)).reshape(shape)
    return pixels if shape[2] >= 3 else pixels[..., [0, 0, 0]]


def _face_of(directions: Floats) -> Ints:
    return np.asarray((directions @ _FACE_AXES[:, 2].T).argmax(axis=-1))


def _on_face(face: Ints, directions: Floats) -> Floats:
    """From -1 to 1 within the face."""
    local = np.einsum("...ij,...j->...i", _FACE_AXES[face], directions)
    return np.asarray(local[..., :2] / np.maximum(local[..., 2:], 1e-12))


def _sample(cube: Pixels, directions: Floats) -> Pixels:
    """Bilinear. A cube is its six faces from the top down, or one face for all."""
    side = cube.shape[1]
    directions = directions.astype(np.float32)
    face = _face_of(directions)
    at = ((_on_face(face, directions) + 1) * (side / 2) - 0.5).clip(0, side - 1)
    low = at.astype(np.int32)
    high = np.minimum(low + 1, side - 1)
    share = (at - low).astype(np.float32)[..., None]
    top = face * side if len(cube) > side else 0
    upper, lower = (
        cube[top + y, low[..., 0]] * (1 - share[..., 0, :])
        + cube[top + y, high[..., 0]] * share[..., 0, :]
        for y in (low[..., 1], high[..., 1])
    )
    return np.asarray(upper + (lower - upper) * share[..., 1, :] + 0.5).astype(np.uint8)


def _around(
    cube: Pixels, widest: int, profile: Callable[[Floats], tuple[Floats, Floats]]
) -> Floats:
    """Directions for an image whose u runs about Z from -X. `profile` gives radius and z for v."""
    width = int(np.clip(8 * cube.shape[1], 256, widest))
    angles = ((np.arange(width) + 0.5) / width - 0.5) * 2 * np.pi
    radius, z = profile((np.arange(width // 2)[:, None] + 0.5) / (width // 2))
    return np.stack(np.broadcast_arrays(radius * np.cos(angles), radius * np.sin(angles), z), -1)


def _meridian(v: Floats) -> tuple[Floats, Floats]:
    return np.sin(np.pi * v), np.cos(np.pi * v)


def sky_image(cube: Pixels, widest: int) -> Floats:
    """Equirectangular radiance. A skybox has Y up, and an environment's u runs clockwise."""
    directions = _around(cube, widest, _meridian)[..., [0, 2, 1]]
    # A table, since there are millions of pixels.
    levels = linear(np.arange(256)[:, None] / 255)[:, 0]
    shown = levels[_sample(cube, directions)[..., :3]]
    # The default tone curve takes a surface's 4% of reflection off, which a sky does not have.
    least = shown.min(axis=-1, keepdims=True).clip(max=0.04)
    return np.asarray(shown + 0.4 * np.sqrt(least) - least)


def ellipsoid_image(cube: Pixels, weights: Floats) -> Pixels:
    """For the UVs of Oriel's ellipsoid. `weights` scale the unit sphere before the look-up."""
    return _sample(cube, _around(cube, 512, _meridian) * weights)


def capsule_height(z: Floats, stretch: float) -> Floats:
    """MuJoCo textures a capsule as if its side ran from -1 to 1, between caps of radius 1."""
    side = z.clip(-stretch, stretch)
    return np.asarray(z - side + side / max(stretch, 1e-12))


def capsule_image(cube: Pixels, weights: Floats, stretch: float) -> Pixels:
    def profile(v: Floats) -> tuple[Floats, Floats]:
        z = (1 - 2 * v) * (1 + stretch)
        return np.sqrt(1 - (np.abs(z) - stretch).clip(0) ** 2), capsule_height(z, stretch)

    return _sample(cube, _around(cube, 512, profile) * weights)


def _margin(side: int) -> int:
    """Texels by which a face of the atlas goes on past its edges, for triangles that cross them."""
    return -(-side // 16)


def atlas_image(cube: Pixels) -> Pixels:
    """The six faces from the top down, each with its margin."""
    while cube.shape[1] > 2048:  # six of them must fit in one texture
        side = cube.shape[1] // 2 * 2
        cube = cube.reshape(-1, cube.shape[1], *cube.shape[1:])[:, :side:2, :side:2]
        cube = cube.reshape(-1, *cube.shape[2:])
    side = cube.shape[1]
    margin = _margin(side)
    steps = (np.arange(-margin, side + margin, dtype=np.float32) + 0.5) * 2 / side - 1
    s, t = np.meshgrid(steps, steps)
    outside = np.maximum(np.abs(s), np.abs(t)) > 1
    local = np.column_stack([s[outside], t[outside], np.ones_like(s[outside])])
    faces = np.broadcast_to(cube.reshape(-1, side, side, cube.shape[2]), (6, side, *cube.shape[1:]))
    atlas = np.pad(faces, [(0, 0), (margin, margin), (margin, margin), (0, 0)])
    atlas[:, outside] = _sample(cube, local @ _FACE_AXES)
    return atlas.reshape(-1, *atlas.shape[2:])


def wrap_in_atlas(mesh: Triangles, directions: Floats, side: int) -> Triangles:
    """Gives UVs in the atlas, from a direction for each vertex. A cube map is a perspective
    projection, so triangles are quartered until it is nearly linear across each."""
    if mesh.normals is None:
        normals = np.repeat(unit(face_normals(mesh.vertices, mesh.faces))[:, None], 3, axis=1)
    else:
        normals = mesh.normals[mesh.faces]
    open_ = np.concatenate([mesh.vertices[mesh.faces], normals, directions[mesh.faces]], axis=2)
    reach = 1 + 2 * _margin(side) / side
    finished = []
    for rounds_left in range(5, -1, -1):
        face = _face_of(open_[..., 6:].mean(axis=1))[:, None]
        at = _on_face(face, open_[..., 6:])
        middles = (open_ + np.roll(open_, -1, axis=1)) / 2
        bend = _on_face(face, middles[..., 6:]) - (at + np.roll(at, -1, axis=1)) / 2
        fits = (np.abs(at) < reach).all(axis=(1, 2)) & (np.abs(bend) < 0.01).all(axis=(1, 2))
        fits |= rounds_left == 0
        uv = at.clip(-reach, reach) / (2 * reach) + 0.5
        uv[..., 1] = (uv[..., 1] + face) / 6
        finished.append(np.concatenate([open_[..., :6], uv], axis=2)[fits])
        six = np.concatenate([open_, middles], axis=1)[~fits]
        open_ = six[:, [0, 3, 5, 1, 4, 3, 2, 5, 4, 3, 4, 5]].reshape(-1, 3, 9)
    corners = np.concatenate(finished).reshape(-1, 8)
    faces = np.arange(len(corners)).reshape(-1, 3)
    return Triangles(corners[:, :3], faces, corners[:, 3:6], corners[:, 6:])
