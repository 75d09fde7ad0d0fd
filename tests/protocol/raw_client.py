"""A client made from docs/protocol.md and the schemas alone, with none of Oriel's own code."""

import hashlib
import hmac
import importlib
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import flatbuffers

SCHEMAS = Path(__file__).parents[2] / "schemas"
HEADER = struct.Struct("<4sIQ")
PACKET, CHUNK = b"\x8fORP", b"\x8fORC"


def generate(folder):
    """Runs flatc, under a namespace that does not collide with the package `oriel`."""
    for schema in SCHEMAS.glob("*.fbs"):
        (folder / schema.name).write_text(schema.read_text().replace("oriel.wire", "oriel_wire"))
    # Not --gen-all, with which flatc 2.0.8 leaves out the imports.
    command = ["flatc", "--python", "--gen-object-api", *folder.glob("*.fbs")]
    subprocess.run(command, cwd=folder, check=True)
    sys.path.append(str(folder))


def wire(name, suffix=""):
    return getattr(importlib.import_module(f"oriel_wire.{name}"), name + suffix)


def new(type_name, **fields):
    table = wire(type_name, "T")()
    for field, value in fields.items():
        assert hasattr(table, field), field
        setattr(table, field, value)
    return table


def tag(union, table):
    return getattr(wire(union), type(table).__name__.removesuffix("T"))


def upload(resource):
    return new("Upload", resourceType=tag("Resource", resource), resource=resource)


def step(*changes, **fields):
    edits = [new("Edit", changeType=tag("Change", c), change=c) for c in changes]
    return new("Step", edits=edits, **fields)


def content_hash(*parts):
    return hashlib.sha256(b"".join(struct.pack("<Q", len(p)) + p for p in parts)).digest()


def padded(data):
    return data + bytes(-len(data) % 16)


class Refused(Exception):
    def __init__(self, failure):
        super().__init__(failure.Reason())
        self.code, self.path = failure.Code(), (failure.Path() or b"").decode()


class Client:
    def __init__(self, address, **login):
        url = urlsplit(address)
        self.socket = socket.create_connection((url.hostname, url.port), timeout=60)
        self.stream = self.socket.makefile("rb")
        self.request = 0
        self.outgoing = self.incoming = self.chunks = b""
        self.unasked = []

        nonce = os.urandom(32)
        token = parse_qs(url.query)["token"][0]
        scope = bytes.fromhex(token.split(".")[1]) if token.startswith("scene.") else None
        challenge = self.ask(new("Hello", version=1, nonce=nonce, scene=scope))

        def proof(speaker):
            text = speaker + nonce + bytes(challenge.NonceAsNumpy())
            return hmac.digest(token.encode(), text, "sha256")

        proofs = bytes(challenge.EditProofAsNumpy()), bytes(challenge.ViewProofAsNumpy())
        assert proof(b"daemon") in proofs
        self.welcome = self.ask(new("Login", proof=proof(b"client"), **login))

    def close(self):
        self.stream.close()
        self.socket.close()

    def bulk(self, data):
        """Adds bytes to the next packet."""
        offset = len(self.outgoing)
        self.outgoing += padded(data)
        return new("Bulk", offset=offset, size=len(data))

    def pixels(self, image):
        """Of an image in the last packet."""
        return self.incoming[image.Pixels().Offset() :][: image.Pixels().Size()]

    def send(self, body, request=0, chunk=None, size=0):
        """A packet under `size` is filled up to it."""
        builder = flatbuffers.Builder()
        message = new("Message", request=request, bodyType=tag("Body", body), body=body)
        builder.Finish(message.Pack(builder))
        table = bytes(builder.Output())
        content, self.outgoing = padded(table) + self.outgoing, b""
        content = content.ljust(size - HEADER.size, b"\0")
        packet = HEADER.pack(PACKET, len(table), HEADER.size + len(content)) + content
        if chunk:
            pieces = [packet[at : at + chunk] for at in range(0, len(packet), chunk)]
            packet = b"".join(HEADER.pack(CHUNK, len(p), len(packet)) + p for p in pieces)
        self.socket.sendall(packet)

    def read_packet(self):
        while True:
            header = self.stream.read(HEADER.size)
            magic, size, total = HEADER.unpack(header)
            if magic == PACKET:
                return header + self.stream.read(total - HEADER.size)
            self.chunks += self.stream.read(size)
            if len(self.chunks) == total:
                packet, self.chunks = self.chunks, b""
                return packet

    def receive(self):
        """The next message's request and body."""
        packet = self.read_packet()
        table = packet[HEADER.size :][: HEADER.unpack_from(packet)[1]]
        self.incoming = packet[HEADER.size + len(padded(table)) :]
        message = wire("Message").GetRootAs(table)
        name = next(k for k, v in vars(wire("Body")).items() if v == message.BodyType())
        body = wire(name)()
        body.Init(table, message.Body().Pos)
        if name == "Failure":
            raise Refused(body)
        return message.Request(), body

    def ask(self, body, chunk=None):
        self.request += 1
        self.send(body, self.request, chunk)
        while True:
            request, answer = self.receive()
            if request == self.request:
                return answer
            self.unasked.append(answer)

    def step(self, *changes, **fields):
        return self.ask(step(*changes, **fields)).Step()
