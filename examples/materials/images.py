"""Textures for the gallery, made from formulas. Each is (H, W) or (H, W, C), from 0 to 1."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Image = NDArray[np.float64]
SIDE = 256
U, V = np.meshgrid(*[(np.arange(SIDE) + 0.5) / SIDE] * 2)


def noise(waves: float, seed: int) -> Image:
    """It tiles, with about so many waves a side."""
    frequencies = np.hypot(*np.meshgrid(*[np.fft.fftfreq(SIDE, 1 / SIDE)] * 2))
    white = np.fft.fft2(np.random.default_rng(seed).normal(size=(SIDE, SIDE)))
    field = np.fft.ifft2(white / (1 + (frequencies / waves) ** 3)).real
    return np.asarray(np.clip(0.5 + 0.2 * (field - field.mean()) / field.std(), 0, 1))


def ramp(values: Image, low: float, high: float) -> Image:
    return np.asarray(np.clip((values - low) / (high - low), 0, 1))


def between(first: ArrayLike, second: ArrayLike, share: Image) -> Image:
    return np.asarray(
        np.multiply(first, 1 - share[..., None]) + np.multiply(second, share[..., None])
    )


def normals(height: Image, depth: float) -> Image:
    """`depth` is that of black, in sides of the image."""
    down, right = ((np.roll(height, -1, axis) - np.roll(height, 1, axis)) for axis in (0, 1))
    tilted = np.dstack([-right, down, np.full_like(height, 2 / (depth * SIDE))])
    return np.asarray(0.5 + 0.5 * tilted / np.linalg.norm(tilted, axis=2, keepdims=True))


def brick_heights() -> Image:
    row = 6 * V
    column = 3 * U + np.floor(row) / 2
    to_joint = np.minimum(0.5 - np.abs(row % 1 - 0.5), 1 - np.abs(2 * (column % 1) - 1))
    return ramp(to_joint, 0.05, 0.16) * (0.9 + 0.1 * noise(20, 1))


def bricks() -> Image:
    clay = between((0.55, 0.24, 0.16), (0.78, 0.45, 0.3), noise(5, 2))
    return between((0.72, 0.7, 0.66), clay, ramp(brick_heights(), 0.1, 0.4))


def checks(count: int = 8) -> Image:
    return between((0.9, 0.88, 0.82), (0.2, 0.4, 0.7), (U * count // 1 + V * count // 1) % 2)


def glow() -> Image:
    """White, with an alpha that falls off from the middle."""
    alpha = ramp(np.hypot(U - 0.5, V - 0.5), 0.5, 0.1) ** 2
    return np.dstack([np.ones((SIDE, SIDE, 3)), alpha])


def leaf() -> Image:
    half_width = 0.3 * np.sin(np.pi * V**1.3)
    ribs = np.cos(45 * (V + 1.2 * np.abs(U - 0.5))) ** 16 * 0.5
    veins = np.maximum(ribs, ramp(np.abs(U - 0.5), 0.015, 0.005))
    inside = ramp(half_width - np.abs(U - 0.5), -0.005, 0.005)
    return np.dstack([between((0.36, 0.56, 0.2), (0.62, 0.74, 0.36), veins), inside])


def triangle_distances(side: int, spread: float) -> Image:
    """A multi-channel distance field, in which each channel knows two of a triangle's edges."""
    x, y = np.meshgrid(*[np.arange(side) + 0.5 - side / 2] * 2)
    angles = np.radians([90, 210, 330])
    edges = (
        0.25 * side - x[..., None] * np.cos(angles) - (y[..., None] - 0.1 * side) * np.sin(angles)
    )
    return np.asarray(np.clip(0.5 + np.minimum(edges, np.roll(edges, 1, 2)) / spread, 0, 1))
