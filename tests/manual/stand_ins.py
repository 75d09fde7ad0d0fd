"""Small files for those that samples read."""

import json
import re
import struct
from pathlib import Path

import oriel

from harness import ROOT

TRIANGLE = (0, 0, 0, 1, 0, 0, 0, 1, 0)
LEGS = [f"{leg}_{joint}" for leg in ("LF", "RF", "LH", "RH") for joint in ("HAA", "HFE", "KFE")]


def urdf(joints, last_link):
    """A chain of boxes."""
    links = ["base", *(f"{joint}_link" for joint in joints[:-1]), last_link]
    text = '<robot name="r"><material name="steel"><color rgba=".6 .6 .6 1"/></material>'
    for link in links:
        text += f"""<link name="{link}"><visual><geometry><box size=".1 .1 .2"/></geometry>
            <material name="steel"/></visual></link>"""
    for joint, parent, child in zip(joints, links, links[1:], strict=False):
        text += f"""<joint name="{joint}" type="continuous"><origin xyz="0 0 .2"/>
            <parent link="{parent}"/><child link="{child}"/></joint>"""
    return f"{text}</robot>".encode()


def glb():
    bounds = {"min": [0, 0, 0], "max": [1, 1, 0]}
    content = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"} | bounds
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36}],
    }
    text = json.dumps(content).encode().ljust(512)
    chunks = struct.pack("<I4s512sI4s9f", 512, b"JSON", text, 36, b"BIN", *TRIANGLE)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def record(path):
    with oriel.record(path) as scene:
        base = scene.add("base", oriel.Box(1))
        scene.add("wrist", parent=base, camera=oriel.Camera.look_at((3, 0, 1), (0, 0, 0)))
        for second in range(7):
            base.set_poses((second / 10, 0, 0))
            scene.commit(time=second)


ARM = urdf(["shoulder", "elbow", "gripper"], "gripper")
SCENE = b'{"nodes": {"crate": {"shape": "box", "size": 1}}}'
CORNERS = "".join(f"{i & 1} {i >> 1 & 1} {i >> 2}\n" for i in range(8))

# By name: the content, or a function that makes the path.
FILES = {
    "arm.urdf": ARM,
    "robot.urdf": ARM,
    "anymal.urdf": urdf(LEGS, "LF_FOOT"),
    "arm.xml": b"""<mujoco><option timestep=".1"/><worldbody><body><freejoint/><geom size=".1"/>
        <camera name="wrist" pos="0 0 1"/></body></worldbody></mujoco>""",
    "sofa.glb": glb(),
    "table.glb": glb(),
    "part.stl": struct.pack("<80xI12x9f2x", 1, *TRIANGLE),
    "studio.hdr": b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + b"\x80\x80\x80\x81" * 8,
    "film.cube": f"LUT_3D_SIZE 2\n{CORNERS}".encode(),
    "scene.json": SCENE,
    "lab.json": SCENE,
    "props.json": SCENE,
    "run.oriel": record,
    "runs/default.oriel": record,
    "src/arm_description": Path.mkdir,
    "examples": lambda path: path.symlink_to(ROOT / "examples"),
    "schemas": lambda path: path.symlink_to(ROOT / "schemas"),
}


def provide(text):
    """Makes those that the text names, in the working folder, unless it writes them itself."""
    for name, content in FILES.items():
        if re.search(rf"\b{re.escape(name)}\b", text) and f'record("{name}")' not in text:
            path = Path(name)
            path.parent.mkdir(exist_ok=True)
            if callable(content):
                content(path)
            else:
                path.write_bytes(content)
