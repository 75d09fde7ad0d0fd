"""Writes small meshes and robots, and looks at what Oriel makes of them."""

import base64
import io
import itertools
import json
import resource
import struct
import subprocess
import zlib

import numpy as np
import oriel
from PIL import Image

from harness import ORIEL, SANITIZER

RED, GREEN, BLUE, WHITE = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)
QUADS = np.array(
    [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
)
TRIANGLES = QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
# From -1 to 1 in x and y, facing +Z, with the whole image on it.
SQUARE = (
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    "usemtl paint\nf 1/1 2/2 3/3 4/4\n"
)


def corners(high=(1, 2, 3), low=(0, 0, 0)):
    """Of a box, for QUADS and TRIANGLES."""
    return np.array(list(itertools.product(*zip(low, high, strict=True))), float)


def words(numbers):
    return " ".join(f"{number:.12g}" for number in np.ravel(numbers))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def png(pixels):
    """From rows of colours, or one colour, with values from 0 to 1."""
    rows = np.array(pixels, float, ndmin=3).repeat(8, 0).repeat(8, 1)
    Image.fromarray(np.round(255 * rows).astype(np.uint8)).save(file := io.BytesIO(), "png")
    return file.getvalue()


def obj(vertices, faces=QUADS):
    lines = [f"v {words(v)}" for v in vertices] + [f"f {words(np.add(f, 1))}" for f in faces]
    return "\n".join(lines) + "\n"


def painted_square(folder, material, name="square"):
    write(folder / f"{name}.mtl", f"newmtl paint\n{material}\n")
    return write(folder / f"{name}.obj", f"mtllib {name}.mtl\n{SQUARE}")


def binary_stl(vertices, faces=TRIANGLES, header=b"", count=None):
    rows = np.zeros(len(faces), [("normal", "<f4", 3), ("xyz", "<f4", (3, 3)), ("spare", "<u2")])
    rows["xyz"] = vertices[faces]
    return header.ljust(80) + struct.pack("<I", count or len(faces)) + rows.tobytes()


def text_stl(vertices, faces=TRIANGLES):
    loops = ("".join(f"  vertex {words(v)}\n" for v in vertices[face]) for face in faces)
    facets = (f"facet normal 0 0 0\n outer loop\n{loop} endloop\nendfacet\n" for loop in loops)
    return f"solid box\n{''.join(facets)}endsolid box\n"


def ply(vertices, faces=QUADS, order="<", colors=None, kind="float"):
    """`order` is "<" or ">" for binary, or None for text."""
    name = {"<": "binary_little_endian", ">": "binary_big_endian", None: "ascii"}[order]
    header = [f"ply\nformat {name} 1.0\nelement vertex {len(vertices)}"]
    header += [f"property {kind} {axis}" for axis in "xyz"]
    if colors is None:
        colors = np.zeros((len(vertices), 0))
    else:
        header += [f"property uchar {channel}" for channel in ("red", "green", "blue")]
    header += [f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"]
    faces = np.array(faces, int).reshape(len(faces), -1 if len(faces) else 3)
    lengths = np.full((len(faces), 1), faces.shape[1])
    if order is None:
        rows = [*np.hstack([vertices, colors]), *np.hstack([lengths, faces])]
        return ("\n".join(header) + "".join(words(row) + "\n" for row in rows)).encode()

    def packed(*columns):
        return np.hstack(
            [np.array(a, order + code).view(np.uint8) for a, code in columns]
        ).tobytes()

    body = packed((vertices, kind[0]), (colors, "B")) + packed((lengths, "B"), (faces, "i4"))
    return "\n".join(header).encode() + body


def dae(vertices, unit=1, up="Z_UP", color=None, nodes=None, faces=TRIANGLES):
    """`nodes` has the transforms, as XML, of each use of the mesh."""
    material = binding = ""
    if color:
        material = f"""<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
          <diffuse><color>{words(color)} 1</color></diffuse></lambert></technique></profile_COMMON>
          </effect></library_effects><library_materials><material id="m" name="paint">
          <instance_effect url="#e"/></material></library_materials>"""
        binding = """<bind_material><technique_common><instance_material symbol="s" target="#m"/>
          </technique_common></bind_material>"""
    use = f'<instance_geometry url="#g">{binding}</instance_geometry>'
    params = "".join(f'<param name="{axis}" type="float"/>' for axis in "XYZ")
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="{unit}"/><up_axis>{up}</up_axis></asset>{material}
<library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="a" count="{vertices.size}">{words(vertices)}</float_array><technique_common>
<accessor source="#a" count="{len(vertices)}" stride="3">{params}</accessor></technique_common>
</source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles material="s" count="{len(faces)}"><input semantic="VERTEX" source="#v" offset="0"/>
<p>{words(faces)}</p></triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="scene">
{"".join(f'<node id="n{i}">{node}{use}</node>' for i, node in enumerate(nodes or [""]))}
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
"""


def fbx(vertices, binary=True, centimetres=100.0, up=2, image=None, version=7400, turn=0.0):
    """A box; `image` is embedded as its colour. A record is (name, properties, *children)."""

    def name(kind):
        return f"it\0\1{kind}" if binary else f"{kind}::it"

    def setting(key, value):
        return ("P", [key, "int" if isinstance(value, int) else "double", "", "", value])

    def layer(kind, mapping, reference, *data):
        kinds = (("MappingInformationType", [mapping]), ("ReferenceInformationType", [reference]))
        return (f"LayerElement{kind}", [0], *kinds, *data)

    indices = QUADS.astype("<i4")
    indices[:, 3] = ~indices[:, 3]
    axes = {"UpAxis": up, "FrontAxis": 3 - up, "FrontAxisSign": -1 if up == 2 else 1}
    uses = [("Type", [f"LayerElement{kind}"]) for kind in ("UV", "Material")]
    geometry = (
        ("Vertices", [vertices.astype("<f8")]),
        ("PolygonVertexIndex", [indices]),
        layer("UV", "ByPolygonVertex", "Direct", ("UV", [np.full(48, 0.5)])),
        layer("Material", "AllSame", "IndexToDirect", ("Materials", [np.zeros(1, "<i4")])),
        ("Layer", [0], *(("LayerElement", [], use, ("TypedIndex", [0])) for use in uses)),
    )
    ids = [np.int64(number) for number in range(6)]
    objects = [
        ("Geometry", [ids[1], name("Geometry"), "Mesh"], *geometry),
        ("Model", [ids[2], name("Model"), "Mesh"], ("Version", [232])),
    ]
    links = [["OO", ids[2], ids[0]], ["OO", ids[1], ids[2]]]
    if image:
        file = [(key, ["C:\\inside.png"]) for key in ("FileName", "RelativeFilename")]
        rotation = ("P", ["Rotation", "Vector", "", "A", 0.0, 0.0, turn])
        objects += [
            ("Material", [ids[3], name("Material"), ""], ("ShadingModel", ["lambert"])),
            ("Texture", [ids[4], name("Texture"), ""], *file, ("Properties70", [], rotation)),
            ("Video", [ids[5], name("Video"), "Clip"], *file, ("Content", [image])),
        ]
        links += [["OO", ids[3], ids[2]], ["OP", ids[4], ids[3], "DiffuseColor"]]
        links += [["OO", ids[5], ids[4]]]
    settings = itertools.starmap(setting, (axes | {"UnitScaleFactor": centimetres}).items())
    records = [
        ("FBXHeaderExtension", [], ("FBXVersion", [version])),
        ("GlobalSettings", [], ("Properties70", [], *settings)),
        ("Objects", [], *objects),
        ("Connections", [], *(("C", link) for link in links)),
    ]
    if not binary:
        return "; FBX 7.4.0 project file\n" + "".join(map(_fbx_text, records))
    data = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version)
    return data + _fbx_list(records, len(data), "<QQQB" if version >= 7500 else "<IIIB")


def _fbx_text(record):
    def text(value):
        if isinstance(value, np.ndarray):
            return f"*{value.size} {{\na: {words(value).replace(' ', ',')}\n}}"
        if isinstance(value, bytes):
            value = base64.b64encode(value).decode()
        return f'"{value}"' if isinstance(value, str) else str(value)

    name, properties, *children = record
    block = f" {{\n{''.join(map(_fbx_text, children))}}}" if children else ""
    return f"{name}: {', '.join(map(text, properties))}{block}\n"


def _fbx_list(records, start, header):
    def packed(value):
        if isinstance(value, np.ndarray):
            data = zlib.compress(value.tobytes())
            return struct.pack("<cIII", value.dtype.char.encode(), value.size, 1, len(data)) + data
        if isinstance(value, str):
            return b"S" + packed(value.encode())[1:]
        if isinstance(value, bytes):
            return struct.pack("<cI", b"R", len(value)) + value
        tag, code = {np.int64: (b"L", "q"), int: (b"I", "i"), float: (b"D", "d")}[type(value)]
        return tag + struct.pack("<" + code, value)

    data = b""
    for name, properties, *children in records:
        values = b"".join(map(packed, properties))
        end = start + len(data) + struct.calcsize(header) + len(name) + len(values)
        below = _fbx_list(children, end, header) if children else b""
        data += struct.pack(header, end + len(below), len(properties), len(values), len(name))
        data += name.encode() + values + below
    return data + bytes(struct.calcsize(header))


def gltf(vertices, faces=TRIANGLES):
    """Red, in glTF's own axes."""
    points = vertices[faces].reshape(-1, 3).astype("<f4")
    bounds = {"min": points.min(0).tolist(), "max": points.max(0).tolist()}
    uri = "data:application/octet-stream;base64," + base64.b64encode(points).decode()
    accessor = {"bufferView": 0, "componentType": 5126, "count": len(points), "type": "VEC3"}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [
                {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}}
            ],
            "accessors": [accessor | bounds],
            "bufferViews": [{"buffer": 0, "byteLength": points.nbytes}],
            "buffers": [{"byteLength": points.nbytes, "uri": uri}],
        }
    )


def shape(geometry, xyz=(0, 0, 0), material="", rpy=(0, 0, 0), kind="visual"):
    origin = f'<origin xyz="{words(xyz)}" rpy="{words(rpy)}"/>'
    return f"<{kind}>{origin}<geometry>{geometry}</geometry>{material}</{kind}>"


def mesh(filename, scale=(1, 1, 1)):
    return f'<mesh filename="{filename}" scale="{words(scale)}"/>'


def paint(color, name="paint"):
    return f'<material name="{name}"><color rgba="{words([*color, 1][:4])}"/></material>'


def robot(*lines):
    """The first of `lines` is line 2."""
    return "\n".join(['<robot name="r">', *lines, "</robot>\n"])


def one_link(*shapes):
    return robot('<link name="base">', *shapes, "</link>")


def run_info(path, *flags, memory=None):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))

    command = [ORIEL, "info", "--json", path, *flags]
    options = {"capture_output": True, "text": True, "timeout": 300, "check": False}
    return subprocess.run(
        command, preexec_fn=limit if memory and not SANITIZER else None, **options
    )


def info(path, *flags):
    result = run_info(path, *flags)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def refusal(path, *flags):
    """The message for a file that must be refused by name, and within little memory."""
    result = run_info(path, *flags, memory=512 << 20)
    assert result.returncode == 1, result
    assert path.name in result.stderr
    assert "memory" not in result.stderr.replace(str(path.parent), "")
    assert "bad_alloc" not in result.stderr
    return result.stderr


def assert_bounds(report, high, low=(0, 0, 0)):
    bounds = report["bounds"]
    np.testing.assert_allclose([bounds["min"], bounds["max"]], [low, high], atol=1e-4, rtol=0)


class Top:
    """The scene from above, under an even white sky, in which a colour is its reflectance."""

    def __init__(self, scene, settings=None, **options):
        sky = {"environment.sky_color": WHITE, "environment.ground_color": WHITE}
        even = sky | {"environment.intensity": 1, "sun.enabled": False, "tone.exposure": 1}
        camera = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 8.1, (81, 81))
        channels = ("linear", "depth", "id", "normal")
        self.frame = scene.capture(camera, channels, settings=even | (settings or {}), **options)

    def at(self, x, y, channel="linear"):
        return getattr(self.frame, channel)[round(40 - 10 * y), round(40 + 10 * x)]

    def assert_color(self, x, y, color):
        assert self.at(x, y, "id") != 0
        # The rest is the surface's gloss.
        np.testing.assert_allclose(self.at(x, y), color, atol=0.07)
