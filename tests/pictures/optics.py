"""What a camera should see, worked out in float64 from textbook formulas and never from Oriel."""

from dataclasses import dataclass

import numpy as np
import oriel

# Every test asks for the same channels, since each other set would be another shader to compile.
CHANNELS = ("color", "linear", "depth", "id", "label", "normal")
GEOMETRY = ("depth", "id", "label", "normal")
MSAA = {"msaa.samples": 8}
DARK = {"sun.enabled": False, "environment.intensity": 0}


def shoot(scene, cameras, settings=None):
    return scene.capture(cameras, CHANNELS, settings)


def assert_same_bytes(a, b, channels=CHANNELS):
    for channel in channels:
        assert getattr(a, channel).tobytes() == getattr(b, channel).tobytes(), channel


def eroded(mask, pixels):
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(mask, pixels), (2 * pixels + 1,) * 2)
    return windows.all(axis=(2, 3))


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def turn(axis, degrees):
    """A rotation as a wxyz quaternion and, by Rodrigues' formula, as a matrix."""
    axis, angle = unit(np.array(axis, float)), np.radians(degrees)
    cross = np.cross(np.eye(3), axis)
    matrix = np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    return np.r_[np.cos(angle / 2), np.sin(angle / 2) * axis], matrix


def rigid(rotation, position):
    return np.block([[rotation, np.reshape(position, (3, 1))], [0, 0, 0, 1]])


def aim(eye, target):
    """The pose of an upright camera: x right, y down, z forward."""
    forward = unit(np.subtract(target, eye))
    right = unit(np.cross(forward, (0, 0, 1)))
    return rigid(np.column_stack([right, np.cross(forward, right), forward]), eye)


def intrinsics(fx, fy, cx, cy, skew=0):
    return np.array([[fx, skew, cx], [0, fy, cy], [0, 0, 1]], float)


@dataclass
class Model:
    """A camera's formulas. `kind` names the factory of `oriel.Camera` that should match them."""

    kind: str
    size: tuple
    K: np.ndarray
    distortion: tuple = ()

    def camera(self, eye, target, **options):
        height, fy = self.size[1], self.K[1, 1]
        if self.kind == "look_at":
            fov = np.degrees(2 * np.arctan(height / 2 / fy))
            return oriel.Camera.look_at(eye, target, fov, self.size, **options)
        if self.kind == "orthographic":
            return oriel.Camera.orthographic(eye, target, height / fy, self.size, **options)
        factory = getattr(oriel.Camera, self.kind)
        return factory(self.K, self.size, aim(eye, target), self.distortion, **options)

    def distort(self, points):
        """OpenCV's formulas, for points on the plane z = 1 or a fisheye's angles off its axis."""
        x, y = points[..., 0], points[..., 1]
        s = x * x + y * y
        k = np.r_[self.distortion, np.zeros(8)]
        if self.kind == "fisheye":
            return points * (1 + k[0] * s + k[1] * s**2 + k[2] * s**3 + k[3] * s**4)[..., None]
        k1, k2, p1, p2, k3, k4, k5, k6 = k[:8]
        radial = (1 + k1 * s + k2 * s**2 + k3 * s**3) / (1 + k4 * s + k5 * s**2 + k6 * s**3)
        dx = 2 * p1 * x * y + p2 * (s + 2 * x * x)
        dy = p1 * (s + 2 * y * y) + 2 * p2 * x * y
        return np.stack([x * radial + dx, y * radial + dy], axis=-1)

    def pixels(self):
        return np.stack(np.meshgrid(*map(np.arange, self.size)), axis=-1).astype(float)

    def rays(self, pose, pixels=None):
        """The origins and unit directions, in the world, of the rays through pixels."""
        pixels = self.pixels() if pixels is None else pixels
        seen = (pixels - self.K[:2, 2]) @ np.linalg.inv(self.K[:2, :2]).T
        ideal = seen.copy()
        for _ in range(500):
            miss = seen - self.distort(ideal)
            if np.abs(miss).max() < 1e-12:
                break
            ideal += 0.7 * miss
        else:
            raise AssertionError("this lens cannot be inverted over the whole picture")

        ones = np.ones_like(ideal[..., :1])
        origins = np.concatenate([ideal * (self.kind == "orthographic"), 0 * ones], axis=-1)
        if self.kind == "fisheye":
            angle = np.linalg.norm(ideal, axis=-1, keepdims=True)
            directions = np.concatenate([ideal * np.sinc(angle / np.pi), np.cos(angle)], axis=-1)
        else:
            directions = unit(np.concatenate([ideal - origins[..., :2], ones], axis=-1))
        return origins @ pose[:3, :3].T + pose[:3, 3], directions @ pose[:3, :3].T


MODELS = {
    "look_at": Model("look_at", (160, 120), intrinsics(130, 130, 79.5, 59.5)),
    "orthographic": Model("orthographic", (150, 101), intrinsics(30, 30, 74.5, 50)),
    "off_centre": Model("from_intrinsics", (161, 119), intrinsics(140, 115, 68.3, 71.9)),
    "skewed": Model("from_intrinsics", (160, 120), intrinsics(140, 115, 85, 50, skew=9)),
    "barrel": Model(
        "from_intrinsics",
        (160, 120),
        intrinsics(125, 118, 82.4, 56.1),
        (-0.28, 0.09, 0.004, -0.003, -0.005),
    ),
    "pincushion": Model(
        "from_intrinsics", (160, 120), intrinsics(150, 150, 77, 62), (0.2, 0.03, -0.01, 0.006)
    ),
    "rational": Model(
        "from_intrinsics",
        (160, 144),
        intrinsics(126, 126, 81.5, 83.2),
        (0.6, -0.05, 0.0004, -0.0002, -0.003, 0.94, 0.08, -0.017),
    ),
    "fisheye": Model(
        "fisheye", (160, 120), intrinsics(72, 70, 81.2, 58.7), (-0.01, 0.04, -0.02, 0.003)
    ),
    # Its corners look 127 degrees off the axis.
    "wide_fisheye": Model("fisheye", (128, 128), intrinsics(40.5, 40.5, 63.5, 63.5)),
}
