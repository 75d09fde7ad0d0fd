"""The Python client of the Oriel render daemon.

Open a scene with `connect` or `local`, add nodes, then set their poses and `commit` each step.
`Scene.capture` gives exact pictures, and `Scene.view` live ones. Units are metres and seconds,
Z is up, and colours are linear.
"""

import importlib as _importlib
import typing as _typing

from ._oriel import (
    GUEST,
    Arrows,
    Axes,
    Box,
    Button,
    Camera,
    Capsule,
    ChartPatch,
    Cone,
    Contacts,
    Cylinder,
    Drag,
    Ellipsoid,
    Environments,
    Error,
    Frame,
    Framing,
    Frusta,
    Future,
    GrassPatch,
    Grid,
    HeightMap,
    Labels,
    Light,
    Lines,
    Material,
    Materials,
    Mesh,
    Model,
    Node,
    Pick,
    Plane,
    Points,
    Scene,
    ShadingPath,
    Shape,
    Slider,
    Sphere,
    StreamInfo,
    Texture,
    Toggle,
    Trails,
    View,
    __version__,
    color_map,
    connect,
    local,
    luminance_histogram,
    measure_chart,
    point_cloud,
    predict_color,
    read_cube,
    shading_path,
)

if _typing.TYPE_CHECKING:
    from . import mujoco as mujoco
    from . import pybullet as pybullet

__all__ = [
    "GUEST",
    "Arrows",
    "Axes",
    "Box",
    "Button",
    "Camera",
    "Capsule",
    "ChartPatch",
    "Cone",
    "Contacts",
    "Cylinder",
    "Drag",
    "Ellipsoid",
    "Environments",
    "Error",
    "Frame",
    "Framing",
    "Frusta",
    "Future",
    "GrassPatch",
    "Grid",
    "HeightMap",
    "Labels",
    "Light",
    "Lines",
    "Material",
    "Materials",
    "Mesh",
    "Model",
    "Node",
    "Pick",
    "Plane",
    "Points",
    "Scene",
    "ShadingPath",
    "Shape",
    "Slider",
    "Sphere",
    "StreamInfo",
    "Texture",
    "Toggle",
    "Trails",
    "View",
    "__version__",
    "color_map",
    "connect",
    "local",
    "luminance_histogram",
    "measure_chart",
    "point_cloud",
    "predict_color",
    "read_cube",
    "shading_path",
]

# Type checkers would take any name for an attribute.
if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """`oriel.mujoco` and `oriel.pybullet` import their simulator when they are first used."""
        if name in ("mujoco", "pybullet"):
            return _importlib.import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
