"""Runs the built command, and reads its files with none of the libraries that wrote them."""

import json
import struct
import zlib
from pathlib import Path

import numpy as np

from harness import output_of, run

# Seen by FRONT, a red ball's nearest point is at the middle pixel, (32, 24), 3 m away.
BALL = {"shape": "sphere", "radius": 1, "color": [0.8, 0.02, 0.02], "label": 7}
FRONT = ("--eye", "-4,0,0", "--target", "0,0,0", "--size", "65x49")


def refusal(*words):
    """The one message of a command that must fail."""
    result = run(*words)
    assert result.returncode in (1, 2), result
    (message,) = (line for line in result.stderr.splitlines() if "ON THE CPU" not in line)
    assert message.startswith("oriel: ")
    return message


def write_scene(name, **content):
    Path(name).write_text(json.dumps(content))
    return name


def capture_array(*flags):
    output_of("capture", "-o", "array.npy", *FRONT, *flags)
    return np.load("array.npy")


def read_png_16(path):
    """Pillow drops the low byte of 16-bit colour. Knows the None and Up filters."""
    data = Path(path).read_bytes()
    width, height, bits, kind = struct.unpack_from(">IIBB", data, 16)
    assert bits == 16
    packed, at = b"", 8
    while at < len(data):
        size, tag = struct.unpack_from(">I4s", data, at)
        if tag == b"IDAT":
            packed += data[at + 8 : at + 8 + size]
        at += size + 12
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1).copy()
    assert set(rows[:, 0]) <= {0, 2}
    for y in range(1, height):
        if rows[y, 0] == 2:
            rows[y, 1:] += rows[y - 1, 1:]
    shape = {0: (height, width), 2: (height, width, 3)}[kind]
    return np.frombuffer(rows[:, 1:].tobytes(), ">u2").reshape(shape)


def _unzip_exr_block(block):
    deltas = np.frombuffer(zlib.decompress(block), np.uint8).astype(int)
    deltas[1:] -= 128
    halves = np.cumsum(deltas).astype(np.uint8).reshape(2, -1)
    return halves.T.tobytes()


def read_exr(path):
    """The channels, by name, of a scan-line file with ZIP compression and 32-bit samples."""
    data = Path(path).read_bytes()
    assert data[:5] == b"\x76\x2f\x31\x01\x02"
    attributes, at = {}, 8
    while data[at]:
        name, kind, rest = data[at:].split(b"\0", 2)
        (size,) = struct.unpack_from("<i", rest)
        attributes[name.decode()] = rest[4 : 4 + size]
        at += len(name) + len(kind) + 6 + size
    assert attributes["compression"] == b"\x03"
    _, _, right, bottom = struct.unpack("<4i", attributes["dataWindow"])
    fields, rest = [], attributes["channels"]
    while rest[0]:
        name, rest = rest.split(b"\0", 1)
        fields.append((name.decode(), {0: "<u4", 2: "<f4"}[rest[0]], (right + 1,)))
        rest = rest[16:]
    assert fields == sorted(fields)
    line, pixels = np.dtype(fields), b""
    for offset in struct.unpack_from(f"<{bottom // 16 + 1}Q", data, at + 1):
        y, size = struct.unpack_from("<2i", data, offset)
        block = data[offset + 8 : offset + 8 + size]
        is_raw = size == min(16, bottom + 1 - y) * line.itemsize
        pixels += block if is_raw else _unzip_exr_block(block)
    lines = np.frombuffer(pixels, line)
    return {name: lines[name] for name in line.names}
