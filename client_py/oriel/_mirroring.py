"""What the simulators' adapters share."""

import time
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._oriel import Error, Scene

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]

# The irradiance of all lights together. With the sky, it leaves white just short of burning out.
FULL_LIGHT = 2.9
# The sky is greyer than the default, so that a simulator's colours stay what its user knows, and
# the ground darker, so that plain shapes look round.
DAYLIGHT = {
    "environment.sky_color": (0.35, 0.37, 0.41),
    "environment.ground_color": (0.13, 0.125, 0.12),
}
PALE_BACKGROUND = {"background.intensity": 2.4}


def error(code: str, path: str, reason: str) -> Error:
    made = Error(f"{path}: {reason}")
    made.code, made.path, made.reason = code, path, reason
    return made


def valid_name(name: str) -> str:
    """A simulator's name, as part of a node's."""
    return "".join(letter if letter.isprintable() else "_" for letter in name[:200])


def linear(rgba: ArrayLike) -> Floats:
    """Simulators give colours as a screen shows them. A fourth component, alpha, stays."""
    color: Floats = np.clip(np.asarray(rgba, np.float32), 0, 1)
    rgb = color[..., :3]
    rgb[...] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return color.clip(0, 1)


def unit(vectors: Floats) -> Floats:
    """A vector of no length stays so."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return np.asarray(vectors / np.maximum(lengths, 1e-30))


def _outer_product_weights() -> Floats:
    """4 q q^T - 1 is linear in the entries of q's rotation matrix (Shepperd 1978)."""
    weights = np.zeros((3, 3, 4, 4))
    for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        weights[i, i] = np.diag([1, *(2 * np.eye(3)[i] - 1)])
        weights[k, j, [0, i + 1], [i + 1, 0]] = 1
        weights[j, k, [0, i + 1], [i + 1, 0]] = -1
        weights[i, j, [i + 1, j + 1], [j + 1, i + 1]] = 1
        weights[j, i, [i + 1, j + 1], [j + 1, i + 1]] = 1
    return weights.reshape(9, 16).astype(np.float32)


_WEIGHTS = _outer_product_weights()


def quaternions(matrices: Floats) -> Floats:
    """(N, 4) w, x, y, z, not of unit length, from rotation matrices in any leading shape."""
    with np.errstate(invalid="ignore", over="ignore"):  # a diverged pose stays one
        products = matrices.reshape(-1, 9).astype(np.float32, copy=False) @ _WEIGHTS
    diagonal = products[:, ::5]
    diagonal += 1
    # Every row is a multiple of q, and the largest is the most exact.
    rows = diagonal.argmax(axis=1) + np.arange(0, 4 * len(products), 4)
    return np.asarray(products.reshape(-1, 4).take(rows, axis=0))


def rotate(wxyz: Floats, vectors: Floats) -> Floats:
    twice = 2 * np.cross(wxyz[..., 1:], vectors)
    return np.asarray(vectors + wxyz[..., :1] * twice + np.cross(wxyz[..., 1:], twice))


def turn_z_to(directions: Floats) -> Floats:
    """Quaternions w, x, y, z, not of unit length, that lay the Z axis along these vectors."""
    x, y, z = np.moveaxis(unit(directions), -1, 0)
    opposite = z < -1 + 1e-9
    return np.stack([1 + z, np.where(opposite, 1, -y), x, np.zeros_like(x)], axis=-1)


def wait_for_step(scene: Scene, show: Callable[[], None]) -> None:
    """Returns when viewers let the simulation take a step. Steps may have gone unshown, so a pause
    begins with `show`."""
    if scene.should_step():
        return
    show()
    while not scene.should_step():
        time.sleep(0.01)


def spring(mass: float, stretch: Floats, velocity: Floats, stiffness: float = 100) -> Floats:
    """The force that pulls a held point to the pointer, critically damped."""
    return np.asarray(mass * (stiffness * stretch - 2 * np.sqrt(stiffness) * velocity))
