"""What docs/protocol.md says is enough to talk to a real daemon."""

import json
import mmap
import subprocess

import numpy as np
import oriel
import pytest

from harness import ORIEL
from raw_client import Client, Refused, content_hash, generate, new, upload, wire


@pytest.fixture(scope="module")
def addresses(tmp_path_factory):
    generate(tmp_path_factory.mktemp("wire"))
    command = [ORIEL, "serve", "--private", "--listen", "127.0.0.1:0"]
    # It ends when its stdin is closed.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as daemon:
        yield json.loads(daemon.stdout.readline())


@pytest.fixture
def connect(addresses, request):
    clients = []

    def open_client(address="address", **login):
        clients.append(
            Client(addresses.get(address, address), **{"scene": request.node.name} | login)
        )
        return clients[-1]

    yield open_client
    for client in clients:
        client.close()


def at(client, *xyz):
    return new("Instances", xyz=client.bulk(np.array(xyz, "<f4").tobytes()))


def cube(client, *xyz):
    half = new("Vec3", x=0.5, y=0.5, z=0.5)
    shape = wire("ShapeKind").box
    return new(
        "AddNode", name="cube", shape=shape, halfExtents=half, firstId=7, instances=at(client, *xyz)
    )


def picture(*channels, side=32, **fields):
    """From the origin, along +Z."""
    k = [side, 0, side // 2, 0, side, side // 2, 0, 0, 1]
    camera = new("Camera", width=side, height=side, intrinsics=k)
    bits = sum(1 << getattr(wire("Channel"), channel) for channel in channels)
    return new("Picture", cameras=[camera], channels=bits, **fields)


def plane(client, frames, index, dtype):
    frame = frames.Frames(0)
    side = frame.Camera().Width()
    return np.frombuffer(client.pixels(frame.Images(index)), dtype).reshape(side, side, -1)


def test_a_step_and_a_capture_that_comes_in_chunks(connect):
    client = connect(producer="raw")
    assert client.step(cube(client, 0, 0, 3), time=0.25) == 1
    frames = client.ask(new("Capture", picture=picture("depth", "id", side=512)))
    assert (frames.Step(), frames.Time()) == (1, 0.25)
    depth, ids = plane(client, frames, 0, "<f4"), plane(client, frames, 1, "<u4")
    assert depth[256, 256, 0] == pytest.approx(2.5, rel=1e-4)
    assert np.unique(ids).tolist() == [0, client.welcome.IdBase() + 7]
    names = client.ask(new("QueryNames", ids=[int(ids.max()), 1]))
    assert [names.Nodes(0), names.Nodes(1)] == [b"cube", b""]


def test_a_textured_mesh_by_its_hashes(connect):
    client = connect()
    vertices = np.array([[-9, -9, 2], [0, 9, 2], [9, -9, 2]], "<f4").tobytes()
    faces, uv, green = np.array([0, 1, 2], "<u4").tobytes(), bytes(24), bytes([0, 255, 0, 255])
    mesh_hash = new("Hash", bytes=content_hash(b"mesh", vertices, faces, b"", uv, b""))
    size = np.array([1, 1], "<u4").tobytes()
    texture_hash = new("Hash", bytes=content_hash(b"texture", size, green))

    def missing():
        return client.ask(new("QueryResources", hashes=[mesh_hash, texture_hash])).HashesLength()

    assert missing() == 2
    bulk = client.bulk
    client.ask(upload(new("Mesh", vertices=bulk(vertices), faces=bulk(faces), uv=bulk(uv))), 50)
    client.ask(upload(new("Texture", width=1, height=1, rgba=bulk(green))), 50)
    assert missing() == 0

    client.step(
        new(
            "SetMaterial",
            name="m",
            add=True,
            values=new("Material", baseColorTexture=new("TextureSlot", image=texture_hash)),
        ),
        new("AddNode", name="n", shape=wire("ShapeKind").mesh, mesh=mesh_hash, material="m"),
    )
    frames = client.ask(new("Capture", picture=picture("linear")))
    r, g, b = plane(client, frames, 0, "<f4")[16, 16]
    assert g > 3 * max(r, b)


def test_a_hash_is_of_no_use_in_another_scene(connect):
    owner, stranger = connect(), connect(scene="another")
    green = bytes([0, 255, 0, 255])
    known = new("Hash", bytes=content_hash(b"texture", np.array([1, 1], "<u4").tobytes(), green))
    texture = new("Texture", width=1, height=1, rgba=owner.bulk(green))
    owner.ask(upload(texture))
    values = new("Material", baseColorTexture=new("TextureSlot", image=known))
    material = new("SetMaterial", name="m", add=True, values=values)
    owner.step(material)
    query = new("QueryResources", hashes=[known])
    assert (owner.ask(query).HashesLength(), stranger.ask(query).HashesLength()) == (0, 1)
    with pytest.raises(Refused) as refused:
        stranger.step(material)
    assert refused.value.code == wire("ErrorCode").unknown_name


def test_the_daemon_itself_holds_each_token_to_its_rights(connect, addresses):
    """Oriel's own clients would not send these."""
    with oriel.connect(addresses["address"], scene="mine") as owner:
        editing, looking = owner.invite(edit=True).address, owner.invite().address

    def is_forbidden(call, *arguments, **login):
        with pytest.raises(Refused) as refused:
            call(*arguments, **login)
        return refused.value.code == wire("ErrorCode").forbidden

    assert connect(editing, scene="mine").welcome.Role() == wire("Role").edit
    assert is_forbidden(connect, editing, scene="another")
    for address in (editing, looking, "view_address"):
        assert is_forbidden(connect, address, scene="mine", follow=True)
    for address in (looking, "view_address"):
        viewer = connect(address, scene="mine")
        assert is_forbidden(viewer.step, cube(viewer, 0, 0, 3))
        texture = new("Texture", width=1, height=1, rgba=viewer.bulk(bytes(4)))
        for request in (
            upload(texture),
            new("ControlInput", producer="main", name="pause", value=1),
            *map(new, ("QueryResources", "DeleteScene", "Panel", "Samples", "Drag")),
        ):
            assert is_forbidden(viewer.ask, request)


def test_settings_are_patches(connect):
    client = connect()
    mode, grey = wire("BackgroundMode").color, new("Rgb", r=0.25, g=0.25, b=0.25)
    background = new("BackgroundSettings", mode=mode, color=grey, intensity=2)

    def radiance():
        frames = client.ask(new("Capture", picture=picture("linear")))
        return plane(client, frames, 0, "<f4")[0, 0, 0]

    client.step(new("SetSettings", values=new("Settings", background=background)))
    assert radiance() == 0.5
    client.step(new("SetSettings", unset="preset background.intensity"))
    assert radiance() == 0.25


def test_an_error_has_a_code_and_a_path_and_the_connection_goes_on(connect):
    client = connect()
    with pytest.raises(Refused) as refused:
        client.step(cube(client, 0, np.nan, 3))
    assert refused.value.code == wire("ErrorCode").out_of_range
    assert refused.value.path == 'nodes["cube"].xyz'
    assert client.step(cube(client, 0, 0, 3)) == 1


def test_a_view_follows_the_steps(connect):
    producer, viewer = connect(), connect("view_address")
    assert viewer.welcome.Role() == wire("Role").view
    producer.step(cube(producer, 0, 0, 3))
    viewer.send(new("SetView", view=4, picture=picture("depth")))
    for step in (1, 2, 3):
        _, frames = viewer.receive()
        assert (frames.View(), frames.Step()) == (4, step)
        assert plane(viewer, frames, 0, "<f4")[16, 16, 0] == pytest.approx(1.5 + step, rel=1e-4)
        viewer.send(new("FrameAck", view=4, sequence=frames.Sequence()))
        producer.step(new("UpdateNode", name="cube", instances=at(producer, 0, 0, 3 + step)))


def test_pixels_in_shared_memory(connect):
    client = connect(sharedMemory=True)
    with open(client.welcome.SharedMemoryPath(), "rb") as offer:
        client.ask(new("AcceptSharedMemory", nonce=offer.read(32)))
    client.step(cube(client, 0, 0, 3))
    frames = client.ask(new("Capture", picture=picture("id", side=512)))
    image, (segment,) = frames.Frames(0).Images(0), client.unasked
    assert image.Segment() == segment.Segment()
    with open(segment.Path(), "rb") as file:
        memory = mmap.mmap(file.fileno(), segment.Size(), access=mmap.ACCESS_READ)
    assert np.frombuffer(memory, "<u4", 512 * 512, image.Offset())[256 * 512 + 256] == 7
    client.ask(new("Release", lease=frames.Lease()))
