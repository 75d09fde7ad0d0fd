from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Final, Generic, Literal, Self, TypeAlias, TypeVar, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._fields import LightFields, MaterialFields, SettingsFields, StyleFields

_T_co = TypeVar("_T_co", covariant=True)
_Path: TypeAlias = str | PathLike[str]
_Names: TypeAlias = str | Iterable[str]
_Settings: TypeAlias = SettingsFields | Mapping[str, object]
_Style: TypeAlias = StyleFields | Mapping[str, object]
_Encoding: TypeAlias = Literal["raw", "zstd", "jpeg"]

__version__: str
GUEST: Final[str]

class Error(Exception):
    code: str
    path: str
    reason: str

class Shape: ...

class Box(Shape):
    def __init__(self, size: ArrayLike) -> None: ...

class Sphere(Shape):
    def __init__(self, radius: float) -> None: ...

class Ellipsoid(Shape):
    def __init__(self, radii: ArrayLike) -> None: ...

class Capsule(Shape):
    def __init__(self, radius: float, length: float) -> None: ...

class Cylinder(Shape):
    def __init__(self, radius: float, length: float) -> None: ...

class Cone(Shape):
    def __init__(self, radius: float, length: float) -> None: ...

class Plane(Shape):
    def __init__(self, size: ArrayLike) -> None: ...

class Mesh(Shape):
    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        normals: ArrayLike | None = None,
        uv: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        *,
        uv1: ArrayLike | None = None,
        uv2: ArrayLike | None = None,
        uv3: ArrayLike | None = None,
        tangents: ArrayLike | None = None,
        material_ids: ArrayLike | None = None,
    ) -> None: ...

class GrassPatch(Shape):
    def __init__(
        self, size: ArrayLike, blades: int, height: float = 0.3, width: float = 0.012, seed: int = 0
    ) -> None: ...

class Points(Shape):
    def __init__(self, xyz: ArrayLike, radius: ArrayLike | None = None) -> None: ...

class Lines(Shape):
    def __init__(
        self, starts: ArrayLike, ends: ArrayLike, width: ArrayLike | None = None
    ) -> None: ...

class Arrows(Shape):
    def __init__(
        self,
        origins: ArrayLike,
        vectors: ArrayLike,
        width: ArrayLike | None = None,
        scale: float = 1,
    ) -> None: ...

class Contacts(Shape):
    def __init__(
        self,
        xyz: ArrayLike,
        forces: ArrayLike | None = None,
        width: ArrayLike | None = None,
        scale: float = 0.01,
    ) -> None: ...

class Axes(Shape):
    def __init__(
        self,
        xyz: ArrayLike | None = None,
        *,
        wxyz: ArrayLike | None = None,
        xyzw: ArrayLike | None = None,
        size: ArrayLike | None = None,
        width: ArrayLike | None = None,
    ) -> None: ...

class Trails(Shape):
    def __init__(
        self, xyz: ArrayLike | None = None, length: int = 100, width: ArrayLike | None = None
    ) -> None: ...

class Frusta(Shape):
    def __init__(
        self,
        cameras: Camera | Iterable[Camera],
        depth: ArrayLike | None = None,
        width: ArrayLike | None = None,
    ) -> None: ...

class HeightMap(Shape):
    def __init__(
        self,
        heights: ArrayLike,
        size: ArrayLike,
        color_map: Literal["viridis", "turbo", "coolwarm"] | None = None,
    ) -> None: ...

class Labels(Shape):
    @overload
    def __init__(self, xyz: ArrayLike, texts: _Names) -> None: ...
    @overload
    def __init__(self, *, texts: _Names) -> None: ...

class Grid(Shape):
    def __init__(self, spacing: float | None = None, size: float | None = None) -> None: ...

class Texture: ...

def color_map(colors: ArrayLike) -> Texture: ...

class Node:
    @property
    def name(self) -> str: ...
    @property
    def count(self) -> int: ...
    @property
    def ids(self) -> NDArray[np.uint32]: ...
    def set_poses(
        self,
        xyz: ArrayLike | None = None,
        *,
        wxyz: ArrayLike | None = None,
        xyzw: ArrayLike | None = None,
        teleport: ArrayLike | None = None,
    ) -> None: ...
    def set_colors(self, colors: ArrayLike) -> None: ...
    def set_scales(self, scales: ArrayLike) -> None: ...
    def set_vertices(self, vertices: ArrayLike) -> None: ...
    def set_style(self, **fields: Unpack[StyleFields]) -> None: ...
    def set_texts(self, texts: _Names) -> None: ...
    def set_scalars(self, scalars: ArrayLike | None) -> None: ...
    def set(
        self,
        *arrays: ArrayLike | Camera | Iterable[Camera],
        cameras: Camera | Iterable[Camera] | None = None,
        texts: _Names | None = None,
        row: int | None = None,
        column: int | None = None,
        **named: ArrayLike | None,
    ) -> None: ...
    def remove(self) -> None: ...

class Model(Node):
    @property
    def joint_names(self) -> list[str]: ...
    @property
    def link_names(self) -> list[str]: ...
    @property
    def camera_names(self) -> list[str]: ...
    @property
    def variants(self) -> list[str]: ...
    @property
    def report(self) -> dict[str, list[str]]: ...
    def set_joints(
        self, angles: Mapping[str, ArrayLike] | ArrayLike, names: _Names | None = None
    ) -> None: ...
    def set_colors(self, colors: ArrayLike) -> None: ...
    def remove(self) -> None: ...
    def link(self, name: str) -> Node: ...
    def node(self, name: str) -> Node: ...

class Material:
    @property
    def name(self) -> str: ...
    def set(self, **fields: Unpack[MaterialFields]) -> None: ...
    def fields(self) -> dict[str, Any]: ...
    def remove(self) -> None: ...

class Materials:
    @staticmethod
    def pbr(color: ArrayLike, metallic: float = 0.0, roughness: float = 0.5) -> dict[str, Any]: ...
    @staticmethod
    def unlit(color: ArrayLike) -> dict[str, Any]: ...
    @staticmethod
    def simple(color: ArrayLike) -> dict[str, Any]: ...
    @staticmethod
    def foliage(color: ArrayLike = (0.12, 0.3, 0.06), type: str = "leaf") -> dict[str, Any]: ...
    @staticmethod
    def ground() -> dict[str, Any]: ...
    @staticmethod
    def glass(
        thickness: float = 0.0,
        tint: ArrayLike = (1, 1, 1),
        attenuation_distance: float = 1.0,
        roughness: float = 0.0,
        ior: float = 1.5,
    ) -> dict[str, Any]: ...
    @staticmethod
    def metal(name: str, roughness: float = 0.3) -> dict[str, Any]: ...
    @staticmethod
    def plastic(color: ArrayLike, name: str = "abs", roughness: float = 0.35) -> dict[str, Any]: ...
    @staticmethod
    def rubber(color: ArrayLike = (0.023, 0.023, 0.023)) -> dict[str, Any]: ...
    @staticmethod
    def cast_finish() -> dict[str, Any]: ...

class Environments:
    @staticmethod
    def studio() -> dict[str, Any]: ...
    @staticmethod
    def uniform(radiance: ArrayLike = (1, 1, 1)) -> dict[str, Any]: ...

class ShadingPath:
    @property
    def shading(self) -> Literal["unlit", "simple", "core", "layered"]: ...
    @property
    def coverage(self) -> Literal["opaque", "masked", "blended"]: ...
    @property
    def transmissive(self) -> bool: ...
    @property
    def unused_textures(self) -> tuple[str, ...]: ...

def shading_path(material: Material | Mapping[str, object]) -> ShadingPath: ...
def predict_color(
    material: Material | Mapping[str, object],
    xyz: ArrayLike,
    normals: ArrayLike,
    eye: ArrayLike,
    settings: _Settings | None = None,
    lights: Iterable[Mapping[str, object]] = (),
    tangents: ArrayLike | None = None,
) -> NDArray[np.float32]: ...

class Light:
    @property
    def name(self) -> str: ...
    def set(self, **fields: Unpack[LightFields]) -> None: ...
    def remove(self) -> None: ...

class Camera:
    @staticmethod
    def look_at(
        eye: ArrayLike,
        target: ArrayLike,
        fov: float = 45,
        size: ArrayLike = (1280, 720),
        up: ArrayLike = (0, 0, 1),
        *,
        near: float | None = None,
        far: float | None = None,
        parent: Node | str | None = None,
        world: int | None = None,
    ) -> Camera: ...
    @staticmethod
    def orthographic(
        eye: ArrayLike,
        target: ArrayLike,
        height: float,
        size: ArrayLike = (1280, 720),
        up: ArrayLike = (0, 0, 1),
        *,
        near: float | None = None,
        far: float | None = None,
        parent: Node | str | None = None,
        world: int | None = None,
    ) -> Camera: ...
    @staticmethod
    def from_intrinsics(
        K: ArrayLike,
        size: ArrayLike,
        world_from_camera: ArrayLike | None = None,
        distortion: ArrayLike | None = None,
        *,
        near: float | None = None,
        far: float | None = None,
        parent: Node | str | None = None,
        world: int | None = None,
    ) -> Camera: ...
    @staticmethod
    def fisheye(
        K: ArrayLike,
        size: ArrayLike,
        world_from_camera: ArrayLike | None = None,
        distortion: ArrayLike | None = None,
        *,
        near: float | None = None,
        far: float | None = None,
        parent: Node | str | None = None,
        world: int | None = None,
    ) -> Camera: ...
    @property
    def projection(self) -> Literal["pinhole", "orthographic", "fisheye"]: ...
    @property
    def size(self) -> tuple[int, int]: ...
    @property
    def K(self) -> NDArray[np.float64]: ...
    @property
    def world_from_camera(self) -> NDArray[np.float64]: ...
    @property
    def distortion(self) -> NDArray[np.float64]: ...
    @property
    def near(self) -> float: ...
    @property
    def far(self) -> float: ...
    @property
    def parent(self) -> str | None: ...
    @property
    def world(self) -> int: ...

class Framing:
    def __init__(
        self,
        size: ArrayLike = (1280, 720),
        fov: float = 45,
        eye: ArrayLike | None = None,
        target: ArrayLike | None = None,
        world: int = 0,
        camera: str | None = None,
    ) -> None: ...

class StreamInfo:
    @property
    def input(self) -> int: ...
    @property
    def key(self) -> bool: ...
    @property
    def refined(self) -> bool: ...
    @property
    def provisional(self) -> bool: ...
    @property
    def viewers(self) -> int: ...
    @property
    def render_ms(self) -> float: ...
    @property
    def encode_ms(self) -> float: ...
    @property
    def round_trip_ms(self) -> float: ...
    @property
    def bit_rate(self) -> float: ...

class Frame:
    @property
    def color(self) -> NDArray[np.uint8]: ...
    @property
    def linear(self) -> NDArray[np.float32]: ...
    @property
    def depth(self) -> NDArray[np.float32]: ...
    @property
    def id(self) -> NDArray[np.uint32]: ...
    @property
    def label(self) -> NDArray[np.uint32]: ...
    @property
    def normal(self) -> NDArray[np.float32]: ...
    @property
    def step(self) -> int: ...
    @property
    def time(self) -> float: ...
    @property
    def episode(self) -> int: ...
    @property
    def camera(self) -> Camera: ...
    @property
    def K(self) -> NDArray[np.float64]: ...
    @property
    def world_from_camera(self) -> NDArray[np.float64]: ...
    @property
    def sequence(self) -> int: ...
    @property
    def dropped(self) -> int: ...
    @property
    def stream(self) -> StreamInfo: ...
    @property
    def encoded_bytes(self) -> int: ...
    @property
    def diverged(self) -> list[str]: ...
    def save(self, path: _Path) -> list[Path]: ...

class Future(Generic[_T_co]):
    def done(self) -> bool: ...
    def result(self, timeout: float | None = None) -> _T_co: ...

class View:
    def next(self, timeout: float | None = None) -> Frame | None: ...
    def set_camera(self, camera: Camera) -> int: ...
    def set(self, settings: _Settings) -> int: ...
    def close(self) -> None: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> Frame: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

class Button:
    @property
    def name(self) -> str: ...
    def presses(self) -> int: ...
    def remove(self) -> None: ...

class Toggle:
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> bool: ...
    def set(self, value: bool) -> None: ...
    def remove(self) -> None: ...

class Slider:
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> float: ...
    def set(self, value: float) -> None: ...
    def remove(self) -> None: ...

class Pick:
    @property
    def id(self) -> int: ...
    @property
    def node(self) -> str: ...
    @property
    def index(self) -> int: ...
    @property
    def point(self) -> tuple[float, float, float]: ...
    @property
    def normal(self) -> tuple[float, float, float]: ...

class Drag:
    @property
    def id(self) -> int: ...
    @property
    def node(self) -> str: ...
    @property
    def index(self) -> int: ...
    @property
    def point(self) -> tuple[float, float, float]: ...
    @property
    def local(self) -> tuple[float, float, float]: ...
    @property
    def target(self) -> tuple[float, float, float]: ...

class Scene:
    def add(
        self,
        name: str,
        shape: Shape | None = None,
        material: Material | str | None = None,
        color: ArrayLike | None = None,
        count: int | None = None,
        xyz: ArrayLike | None = None,
        wxyz: ArrayLike | None = None,
        xyzw: ArrayLike | None = None,
        scale: ArrayLike | None = None,
        parent: Node | str | None = None,
        layer: str | None = None,
        label: int | None = None,
        world: ArrayLike | None = None,
        *,
        style: _Style | None = None,
        scalars: ArrayLike | None = None,
    ) -> Node: ...
    def add_material(self, name: str, **fields: Unpack[MaterialFields]) -> Material: ...
    def add_light(
        self,
        name: str,
        kind: Literal["point", "spot", "directional", "rectangle", "disc", "probe"],
        **fields: object,
    ) -> Light: ...
    def add_texture(self, pixels: ArrayLike) -> Texture: ...
    def set(self, settings: _Settings) -> None: ...
    def add_environment(self, image: _Path | ArrayLike) -> Texture: ...
    def set_environment(self, image: _Path | ArrayLike | Texture | None) -> Texture | None: ...
    def load(
        self,
        path: _Path,
        packages: Mapping[str, _Path] | None = None,
        count: int | None = None,
        world: ArrayLike | None = None,
        *,
        name: str | None = None,
        unit: float | None = None,
        up: Literal["x", "y", "z"] | None = None,
        variant: str | None = None,
        xyz: ArrayLike | None = None,
        wxyz: ArrayLike | None = None,
        xyzw: ArrayLike | None = None,
        scale: ArrayLike | None = None,
        parent: Node | str | None = None,
        material: Material | str | None = None,
        color: ArrayLike | None = None,
        layer: str | None = None,
        label: int | None = None,
        progress: Callable[[str, float], object] | None = None,
        style: _Style | None = None,
    ) -> Model: ...
    def node(self, name: str) -> Node: ...
    def commit(self, time: float | None = None, cut: bool = False) -> int: ...
    def flush(self) -> None: ...
    @overload
    def capture(
        self,
        cameras: Camera | Framing | str | None = None,
        channels: _Names = ("color",),
        settings: _Settings | None = None,
        layers: _Names | None = None,
        *,
        encoding: _Encoding = "raw",
        jpeg_quality: int = 85,
    ) -> Frame: ...
    @overload
    def capture(
        self,
        cameras: Iterable[Camera],
        channels: _Names = ("color",),
        settings: _Settings | None = None,
        layers: _Names | None = None,
        *,
        encoding: _Encoding = "raw",
        jpeg_quality: int = 85,
    ) -> list[Frame]: ...
    @overload
    def capture_async(
        self,
        cameras: Camera | Framing | str | None = None,
        channels: _Names = ("color",),
        settings: _Settings | None = None,
        layers: _Names | None = None,
        *,
        encoding: _Encoding = "raw",
        jpeg_quality: int = 85,
    ) -> Future[Frame]: ...
    @overload
    def capture_async(
        self,
        cameras: Iterable[Camera],
        channels: _Names = ("color",),
        settings: _Settings | None = None,
        layers: _Names | None = None,
        *,
        encoding: _Encoding = "raw",
        jpeg_quality: int = 85,
    ) -> Future[list[Frame]]: ...
    def export_povray(
        self,
        path: _Path,
        camera: Camera | Framing | str | None = None,
        settings: _Settings | None = None,
        layers: _Names | None = None,
    ) -> None: ...
    def view(
        self,
        camera: Camera | Framing | str | None = None,
        channels: _Names = ("color",),
        settings: _Settings | None = None,
        layers: _Names | None = None,
        *,
        encoding: _Encoding | Literal["h264"] = "raw",
        jpeg_quality: int = 85,
        max_fps: float | None = None,
        adaptive: bool = False,
    ) -> View: ...
    def names(self, ids: ArrayLike) -> dict[int, tuple[str, int]]: ...
    def status(self) -> dict[str, Any]: ...
    def statistics(self) -> dict[str, Any]: ...
    @property
    def address(self) -> str: ...
    @property
    def view_address(self) -> str: ...
    @property
    def url(self) -> str: ...
    @property
    def view_url(self) -> str: ...
    @property
    def paused(self) -> bool: ...
    def add_button(self, name: str) -> Button: ...
    def add_toggle(self, name: str, value: bool = False) -> Toggle: ...
    def add_slider(
        self, name: str, min: float = 0, max: float = 1, value: float | None = None, step: float = 0
    ) -> Slider: ...
    def should_step(self) -> bool: ...
    def set_paused(self, paused: bool) -> None: ...
    def picks(self) -> list[Pick]: ...
    def drag(self) -> Drag | None: ...
    def log(self, name: str, value: float, time: float | None = None) -> None: ...
    def wants_update(self) -> bool: ...
    @property
    def device(self) -> str: ...
    @property
    def software(self) -> bool: ...
    def close(self) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

def connect(
    address: str | None = None,
    scene: str | None = None,
    producer: str | None = "main",
    lossless: bool = False,
    timeout: float = 20,
) -> Scene: ...
def local(
    lossless: bool = False,
    *,
    device: str | int = "auto",
    executable: _Path | None = None,
    timeout: float = 20,
) -> Scene: ...

class Moment:
    @property
    def index(self) -> int: ...
    @property
    def step(self) -> int: ...
    @property
    def time(self) -> float: ...
    @property
    def episode(self) -> int: ...

class Recording:
    @property
    def index(self) -> int: ...
    @property
    def step(self) -> int: ...
    @property
    def time(self) -> float: ...
    @property
    def episode(self) -> int: ...
    @property
    def first(self) -> Moment: ...
    @property
    def last(self) -> Moment: ...
    @property
    def complete(self) -> bool: ...
    def seek(
        self,
        time: float | None = None,
        *,
        step: int | None = None,
        episode: int | None = None,
        index: int | None = None,
    ) -> Moment: ...
    def next(self) -> bool: ...
    @overload
    def capture(
        self,
        cameras: Camera | Framing | str | None = None,
        channels: _Names = ("color",),
        settings: _Settings | None = None,
        layers: _Names | None = None,
        *,
        encoding: _Encoding = "raw",
        jpeg_quality: int = 85,
    ) -> Frame: ...
    @overload
    def capture(
        self,
        cameras: Iterable[Camera],
        channels: _Names = ("color",),
        settings: _Settings | None = None,
        layers: _Names | None = None,
        *,
        encoding: _Encoding = "raw",
        jpeg_quality: int = 85,
    ) -> list[Frame]: ...
    @overload
    def capture_async(
        self,
        cameras: Camera | Framing | str | None = None,
        channels: _Names = ("color",),
        settings: _Settings | None = None,
        layers: _Names | None = None,
        *,
        encoding: _Encoding = "raw",
        jpeg_quality: int = 85,
    ) -> Future[Frame]: ...
    @overload
    def capture_async(
        self,
        cameras: Iterable[Camera],
        channels: _Names = ("color",),
        settings: _Settings | None = None,
        layers: _Names | None = None,
        *,
        encoding: _Encoding = "raw",
        jpeg_quality: int = 85,
    ) -> Future[list[Frame]]: ...
    def names(self, ids: ArrayLike) -> dict[int, tuple[str, int]]: ...
    def ids(self, node: str) -> NDArray[np.uint32]: ...
    def episodes(self) -> list[tuple[Moment, Moment]]: ...
    def plots(self) -> dict[str, NDArray[np.float64]]: ...
    def refresh(self) -> None: ...
    def verify(self) -> list[str]: ...
    def close(self) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Moment]: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

def record(path: _Path, *, overwrite: bool = False, timeout: float = 20) -> Scene: ...
def open(
    path: _Path, *, device: str | int = "auto", executable: _Path | None = None, timeout: float = 20
) -> Recording: ...
def point_cloud(
    frame: Frame, space: Literal["world", "camera"] = "world"
) -> NDArray[np.float64]: ...

class ChartPatch:
    @property
    def radiance(self) -> list[float]: ...
    @property
    def color(self) -> list[float] | None: ...
    @property
    def linear(self) -> list[float] | None: ...

def read_cube(path: _Path) -> Texture: ...
def measure_chart(frame: Frame) -> list[ChartPatch]: ...
def luminance_histogram(
    frame: Frame, bins: int = 64, low: float = -10, high: float = 6
) -> NDArray[np.uint32]: ...
