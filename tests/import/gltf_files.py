"""Writes glTF files, and reads what the importer makes of them."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

from harness import BUILD, run

PRINT_MODEL = BUILD / "tests/import/print_model"
COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}

TRIANGLE = np.float32([[0, 0, 0], [1, 0, 0], [0, 2, 3]])
# In glTF's XY plane, facing +Z, with the image upright.
QUAD = np.float32([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
QUAD_UV = np.float32([[0, 1], [1, 1], [1, 0], [0, 0]])
QUAD_FACES = np.uint16([0, 1, 2, 0, 2, 3])


def z_up(points):
    x, y, z = np.moveaxis(np.asarray(points, float), -1, 0)
    return np.stack([x, -z, y], axis=-1)


def encode_image(pixels, kind="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(np.uint8(pixels)).save(file, kind, **options)
    return file.getvalue()


def data_uri(data, kind="application/octet-stream"):
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


class Gltf(dict):
    """A document and its one buffer."""

    def __init__(self):
        super().__init__(asset={"version": "2.0"}, scene=0, scenes=[{"nodes": []}])
        self.data = b""

    def add(self, kind, **item):
        self.setdefault(kind, []).append(item)
        return len(self[kind]) - 1

    def view(self, data, **more):
        self.data += bytes(-len(self.data) % 4)
        place = {"byteOffset": len(self.data), "byteLength": len(data)}
        self.data += data
        return self.add("bufferViews", buffer=0, **place, **more)

    def describe(self, rows, **more):
        """An accessor with the shape and type of `rows`, but not their data."""
        kind = {"componentType": COMPONENT_TYPES[rows.dtype.str[1:]], "type": TYPES[rows[0].size]}
        return self.add("accessors", count=len(rows), **kind, **more)

    def accessor(self, rows, **more):
        return self.describe(rows, bufferView=self.view(rows.tobytes()), **more)

    def primitive(self, positions, indices=None, **more):
        """Upper-case keywords are attributes. An integer stands for an accessor."""

        def stored(rows):
            return rows if isinstance(rows, int) else self.accessor(rows)

        attributes = {name: stored(more.pop(name)) for name in list(more) if name.isupper()}
        if indices is not None:
            more["indices"] = stored(indices)
        return {"attributes": {"POSITION": stored(positions), **attributes}, **more}

    def node(self, *primitives, root=True, **fields):
        if primitives:
            fields["mesh"] = self.add("meshes", primitives=list(primitives))
        index = self.add("nodes", **fields)
        if root:
            self["scenes"][0]["nodes"].append(index)
        return index

    def texture(self, image, **more):
        """A textureInfo for encoded bytes or a URI."""
        source = {"uri": image} if isinstance(image, str) else {"bufferView": self.view(image)}
        return {"index": self.add("textures", source=self.add("images", **source), **more)}

    def quad(self, material, **node):
        material = self.add("materials", **material)
        return self.node(
            self.primitive(QUAD, QUAD_FACES, TEXCOORD_0=QUAD_UV, material=material), **node
        )

    def text(self, **buffer):
        buffers = [{"byteLength": len(self.data), **buffer}, *self.get("buffers", [])]
        return json.dumps({**self, "buffers": buffers}, indent=1, ensure_ascii=False)

    def save(self, path):
        if path.suffix.lower() == ".gltf":
            path.write_text(self.text(uri=data_uri(self.data)), encoding="utf-8")
            return path
        chunks = b""
        for kind, data, pad in (b"JSON", self.text().encode(), b" "), (b"BIN\0", self.data, b"\0"):
            data += pad * (-len(data) % 4)
            chunks += struct.pack("<I4s", len(data), kind) + data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return path


def matrix(xyz=(0, 0, 0), xyzw=(0, 0, 0, 1), scale=(1, 1, 1)):
    *axis, w = np.asarray(xyzw) / np.linalg.norm(xyzw)
    cross = np.cross(np.eye(3), axis)
    result = np.eye(4)
    result[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * scale
    result[:3, 3] = xyz
    return result


def moved(transform, points):
    return np.asarray(points) @ transform[:3, :3].T + transform[:3, 3]


class Imported(dict):
    def transforms(self, node):
        """To the model's frame, for each of the node's instances."""
        above = [np.eye(4)]
        if node["parent"] is not None:
            above = self.transforms(self["nodes"][node["parent"]])
        widths = {"xyz": 3, "xyzw": 4, "scales": 3}
        parts = [np.reshape(node[key], (-1, width)) for key, width in widths.items()]
        count = max(map(len, parts))
        return [above[0] @ matrix(*(part[i % len(part)] for part in parts)) for i in range(count)]

    @property
    def meshes(self):
        return [node for node in self["nodes"] if "faces" in node]

    @property
    def triangles(self):
        """(N, 3, 3), in the model's frame."""
        return np.concatenate(
            [
                moved(transform, corners(node, "vertices")).reshape(-1, 3, 3)
                for node in self.meshes
                for transform in self.transforms(node)
            ]
        )


def corners(node, values):
    """One of a mesh's arrays, or its name, with a row for each corner of each face."""
    values = node[values] if isinstance(values, str) else values
    return np.reshape(values, (len(node["vertices"]) // 3, -1))[node["faces"]]


def load(path, *options):
    result = run(path, *options, program=PRINT_MODEL)
    assert result.returncode == 0, result.stderr
    return Imported(json.loads(result.stdout))


def refusal(path, *options):
    """The one line, which starts with the file's name, of an import that must fail."""
    result = run(path, *options, program=PRINT_MODEL)
    assert result.returncode == 1, result
    (message,) = result.stderr.splitlines()
    assert message.startswith(f"{path}: ")
    return message
