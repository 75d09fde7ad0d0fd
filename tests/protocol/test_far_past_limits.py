"""Input far past the default limits is refused in little memory, and well before the deadline."""

import contextlib
import itertools
import json
import os
import re
import resource
import socket
import struct
import subprocess
import zlib
from pathlib import Path

import oriel
import pytest
import websocket

from harness import DEADLINE, ORIEL, SANITIZER, Daemon, output_of, raises, run, wait_until
from raw_client import CHUNK, HEADER, PACKET, Client, Refused, generate, new, step, upload, wire

MEGABYTE = 10**6
HUGE = 2**32 - 1
DEEP = 200_000
BALL = {"shape": "sphere", "radius": 1}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    generate(tmp_path_factory.mktemp("wire"))
    with Daemon(tmp_path_factory.mktemp("far")) as daemon:
        yield daemon


def peak_of(pid):
    return 1024 * int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


@pytest.fixture
def client(served, request):
    """Of a daemon whose peak memory may rise by only 64 MB, and which must go on serving."""
    before = peak_of(served.process.pid)
    with contextlib.closing(Client(served.address, scene=request.node.name)) as client:
        yield client
    with contextlib.closing(Client(served.address)) as other:
        other.ask(new("QueryStatus"))
    assert SANITIZER or peak_of(served.process.pid) - before < 64 * MEGABYTE


def capture(width, height, count=1):
    camera = new("Camera", width=width, height=height, intrinsics=[9, 0, 0, 0, 9, 0, 0, 0, 1])
    return new("Capture", picture=new("Picture", cameras=[camera] * count, channels=1))


CLAIMS = {
    "image_side": lambda: capture(HUGE, HUGE),
    "cameras": lambda: capture(1, 1, 40_000),
    "picture_size": lambda: capture(16384, 16384, 100),
    "texture_side": lambda: upload(new("Texture", width=HUGE, height=HUGE)),
    "instances": lambda: step(new("AddNode", name="n", count=HUGE)),
    "node_depth": lambda: step(
        *(new("AddNode", name=str(i), parent=str(i - 1) if i else None) for i in range(5000))
    ),
    "outside": lambda: upload(new("Mesh", vertices=new("Bulk", offset=0, size=12 << 50))),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_request_that_claims_a_huge_size(client, name):
    with pytest.raises(Refused, match=name):
        client.ask(CLAIMS[name]())


def test_ten_times_too_many_views(client):
    camera = new("Camera", width=1, height=1, intrinsics=[9, 0, 0, 0, 9, 0, 0, 0, 1])
    picture = new("Picture", cameras=[camera], channels=4)
    refusals = []
    for number in range(1, 2561):
        try:
            client.ask(new("SetView", view=number, picture=picture))
        except Refused as refusal:
            refusals.append(str(refusal))
    assert len(refusals) == 2560 - 256
    assert "--limit views=" in refusals[0]


def test_ten_times_too_many_scenes_and_connections_that_never_log_in(tmp_path):
    limits = "scenes=50,connections=50,handshake_time=2s"
    with Daemon(tmp_path, ORIEL_LIMITS=limits) as daemon, contextlib.ExitStack() as stack:
        first = stack.enter_context(oriel.connect(daemon.address))
        first.status()
        before, made = peak_of(daemon.process.pid), 0
        for number in range(500):
            stack.enter_context(socket.create_connection(("127.0.0.1", daemon.port), DEADLINE))
            with (
                contextlib.suppress(oriel.Error),
                oriel.connect(daemon.address, str(number)) as one,
            ):
                one.add("ball", oriel.Sphere(1))
                one.commit()
                made += 1
        assert made == 49
        wait_until(lambda: first.status()["connections"] == 1)
        assert SANITIZER or peak_of(daemon.process.pid) - before < 64 * MEGABYTE


def test_ten_times_too_many_shader_variants(tmp_path):
    """Each set of looks is a shader of its own, and llvmpipe keeps a megabyte for each."""
    looks = ("vignette", "film_grain", "letterbox", "posterize", "scanlines", "thermal", "dither")
    camera = oriel.Camera.look_at((4, 0, 0), (0, 0, 0), size=(9, 9))
    with (
        Daemon(tmp_path, ORIEL_LIMITS="shader_variants=12", ORIEL_LOG_SHADERS="1") as daemon,
        oriel.connect(daemon.address) as scene,
    ):
        scene.add("ball", oriel.Sphere(1))
        first = scene.capture(camera).color
        before = peak_of(daemon.process.pid)
        for switches in itertools.product((False, True), repeat=len(looks)):
            settings = {f"{look}.enabled": on for look, on in zip(looks, switches, strict=True)}
            scene.capture(camera, settings=settings)
        assert (scene.capture(camera).color == first).all()
        assert daemon.log.read_text().count("linked in") > 120
        assert SANITIZER or peak_of(daemon.process.pid) - before < 64 * MEGABYTE


@pytest.mark.parametrize("magic", [PACKET, CHUNK])
def test_a_header_that_claims_a_huge_size(client, magic):
    client.socket.sendall(HEADER.pack(magic, 8, 1 << 60))
    with pytest.raises(Refused, match="message_size"):
        client.receive()


def test_a_header_within_the_limit_takes_memory_only_as_its_message_comes(client):
    client.socket.sendall(HEADER.pack(PACKET, 8, 1 << 30) + bytes(1000))
    client.socket.shutdown(1)
    with pytest.raises(Refused, match="in the middle"):
        client.receive()


def test_a_message_that_refers_to_the_same_bytes_again_and_again(client):
    rows = new("Instances", xyz=client.bulk(bytes(12 * 100_000)))
    nodes = (new("AddNode", name=str(i), count=100_000, instances=rows) for i in range(500))
    with pytest.raises(Refused, match="16 times its own size") as caught:
        client.ask(step(*nodes))
    assert caught.value.code == wire("ErrorCode").limit_exceeded


@pytest.mark.usefixtures("client")
def test_a_page_that_nests_deep_or_claims_a_huge_frame(served):
    address = f"ws://127.0.0.1:{served.port}/ws"
    peer = websocket.create_connection(address, timeout=DEADLINE, http_no_proxy=["*"])
    with contextlib.closing(peer):
        peer.send(json.dumps({"type": "hello", "token": served.address.partition("token=")[2]}))
        peer.send("[" * DEEP)
        while (answer := json.loads(peer.recv()))["type"] != "error":
            pass
        assert "32" in answer["reason"]
        peer.sock.sendall(struct.pack(">BBQI", 0x81, 0xFF, 1 << 60, 0))
        while (frame := peer.recv_frame()).opcode != websocket.ABNF.OPCODE_CLOSE:
            pass
        assert frame.data[:2] == (1009).to_bytes(2, "big")


def capped(*words, **variables):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (256 * MEGABYTE,) * 2)

    return subprocess.run(
        [ORIEL, *words],
        preexec_fn=None if SANITIZER else cap,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=DEADLINE,
        check=False,
    )


def refusal(*words, **variables):
    result = capped(*words, **variables)
    assert result.returncode == 1, result
    return result.stderr


def png_of_zeros(side):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress(bytes(side * (1 + side // 8)), 1))
    return b"\x89PNG\r\n\x1a\n" + head + rows + chunk(b"IEND", b"")


def nested(tag_name):
    return f"<{tag_name}>" * DEEP + f"</{tag_name}>" * DEEP


def chain(length):
    nodes = {str(i): BALL | ({"parent": str(i - 1)} if i else {}) for i in range(length)}
    return json.dumps({"nodes": nodes})


FILES = {
    "deep.json": (lambda: '{"nodes":' + "[" * DEEP, "32"),
    "chain.json": (lambda: chain(20_000), "node_depth"),
    "many.json": (lambda: json.dumps({"nodes": {"n": BALL | {"count": HUGE}}}), "instances"),
    "deep.urdf": (lambda: f'<robot name="r">{nested("link")}</robot>', "512"),
    "deep.dae": (lambda: f"<COLLADA>{nested('node')}</COLLADA>", "512"),
    "deep.xml": (lambda: nested("material"), "512"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_nests_deep_or_claims_much(tmp_path, name):
    content, complaint = FILES[name]
    (tmp_path / name).write_text(content())
    assert complaint in refusal("info", tmp_path / name).replace(str(tmp_path), "")


def recording_of_zeros(path, size, claim):
    """One step, whose record is a zstd frame of so many zeros; see docs/recording-format.md."""
    block = 128 << 10
    run = (block << 3 | 2).to_bytes(3, "little") + b"\0"
    frame = b"\x28\xb5\x2f\xfd\x00\x58" + run * (size // block) + b"\x01\0\0"
    start = b"\x89ORIEL\r\n" + struct.pack("<I", 1)
    rest = struct.pack(
        "<4I6Q", zlib.crc32(frame), len(frame), 3, 1, 16, 16, len(frame), claim, 0, 0
    )
    rest += struct.pack("<QQdQQ", 0, 0, 0, 1, 1)
    page = b"\x8fORG" + struct.pack("<I", zlib.crc32(rest)) + rest + frame
    path.write_bytes(start + struct.pack("<I", zlib.crc32(start)) + page)
    return path


def test_a_recording_that_decompresses_to_gigabytes_or_claims_to(tmp_path):
    bomb = recording_of_zeros(tmp_path / "bomb.oriel", 4 << 30, 4 << 30)
    assert "--limit record_size=" in refusal("info", bomb, ORIEL_LIMITS="record_size=128M")
    liar = recording_of_zeros(tmp_path / "liar.oriel", 1 << 20, 1 << 30)
    assert "does not decompress" in refusal("info", liar)
    modest = recording_of_zeros(tmp_path / "modest.oriel", 4 << 30, 1 << 20)
    assert "does not decompress" in refusal("info", modest)


def test_a_record_at_the_limit_is_read_and_one_past_it_is_an_error(tmp_path, monkeypatch):
    path = tmp_path / "run.oriel"
    with oriel.record(path) as scene:
        scene.add("cloud", count=10_000, xyz=[(i, 0, 0) for i in range(10_000)])
        scene.commit()
    pages = [found.start() for found in re.finditer(b"\x8fORG", path.read_bytes())]
    largest = max(struct.unpack_from("<Q", path.read_bytes(), at + 48)[0] for at in pages)
    monkeypatch.setenv("ORIEL_LIMITS", f"record_size={largest}")
    assert json.loads(output_of("info", path, "--json"))["warnings"] == []
    monkeypatch.setenv("ORIEL_LIMITS", f"record_size={largest - 1}")
    with raises("limit_exceeded", "record_size"):
        oriel.open(path)
    monkeypatch.delenv("ORIEL_LIMITS")
    result = run("replay", path, "--listen=127.0.0.1:0", f"--limit=record_size={largest - 1}")
    assert "record_size" in result.stderr


def test_an_image_that_decompresses_to_gigabytes(tmp_path):
    (tmp_path / "bomb.png").write_bytes(png_of_zeros(20_000))
    (tmp_path / "a.mtl").write_text("newmtl m\nmap_Kd bomb.png\n")
    triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
    (tmp_path / "a.obj").write_text("mtllib a.mtl\n" + triangle)
    assert "limit of 16384" in capped("info", tmp_path / "a.obj").stderr
