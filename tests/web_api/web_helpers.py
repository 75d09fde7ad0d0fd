"""A page without a browser, written from docs/viewer-protocol.md."""

import http.client
import io
import itertools
import json
import ssl
import struct
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qs, urlsplit

import numpy as np
import websocket
from PIL import Image

from harness import DEADLINE

Message = dict[str, Any]

# It sees a unit ball at the origin in the middle of the picture, 3 m away. Its right is -Y.
FRONT = {"eye": [-4, 0, 0], "target": [0, 0, 0], "fov": 45}
SIZE = [64, 48]


class RefusedError(Exception):
    def __init__(self, message: Message) -> None:
        super().__init__(f"{message['code']}: {message['path']}: {message['reason']}")
        self.code = message["code"]


def token_of(url: str) -> str:
    return parse_qs(urlsplit(url).fragment)["token"][0]


def scene_of(url: str) -> str:
    return parse_qs(urlsplit(url).fragment).get("scene", ["default"])[0]


def trusting_context() -> ssl.SSLContext:
    """As a browser whose user has accepted the certificate."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def open_socket(url: str, **options: Any) -> websocket.WebSocket:
    address = f"{urlsplit(url).scheme.replace('http', 'ws')}://{urlsplit(url).netloc}/ws"
    options["sslopt"] = {"context": trusting_context()}
    return websocket.create_connection(
        address, timeout=DEADLINE, http_no_proxy=["*"], skip_utf8_validation=True, **options
    )


def pixels_of(file: bytes) -> np.ndarray:
    return np.asarray(Image.open(io.BytesIO(file))).astype(int)


def fetch(url: str, target: str, method: str = "GET", **headers: str) -> Any:
    """The response, with its `body`. An underscore in a header's name stands for a hyphen."""
    place = urlsplit(url).netloc
    connection = (
        http.client.HTTPSConnection(place, timeout=DEADLINE, context=trusting_context())
        if url.startswith("https:")
        else http.client.HTTPConnection(place, timeout=DEADLINE)
    )
    try:
        connection.request(
            method, target, headers={key.replace("_", "-"): text for key, text in headers.items()}
        )
        response: Any = connection.getresponse()
        response.body = response.read()
        return response
    finally:
        connection.close()


class Page:
    def __init__(self, url: str, **hello: Any) -> None:
        self.socket = open_socket(url)
        self.numbers = itertools.count(1)
        self.unread: list[Message] = []
        self.hello = self.ask("hello", **{"token": token_of(url), "scene": scene_of(url), **hello})

    def close(self) -> None:
        self.socket.shutdown()

    def send(self, kind: str, /, **keys: Any) -> None:
        self.socket.send(json.dumps({"type": kind, **keys}))

    def receive(self) -> Message:
        opcode, data = self.socket.recv_data()
        if opcode == websocket.ABNF.OPCODE_TEXT:
            return json.loads(data)
        assert opcode == websocket.ABNF.OPCODE_BINARY
        (size,) = struct.unpack_from("<I", data)
        return json.loads(data[4 : 4 + size]) | {"payload": data[4 + size :]}

    def take(self, wanted: Callable[[Message], bool]) -> Message:
        """The oldest message that is wanted. Others are kept."""
        for index in itertools.count():
            if index == len(self.unread):
                self.unread.append(self.receive())
            if wanted(self.unread[index]):
                break
        return self.unread.pop(index)

    def ask(self, kind: str, /, **keys: Any) -> Message:
        number = next(self.numbers)
        self.send(kind, request=number, **keys)
        answer = self.take(lambda message: message.get("request") == number)
        if answer["type"] == "error":
            raise RefusedError(answer)
        return answer

    def event(self, kind: str, wanted: Callable[[Message], Any] = bool) -> Message:
        """The next of that type that is wanted. Those before it are dropped."""
        while not wanted(found := self.take(lambda message: message["type"] == kind)):
            pass
        return found

    def view(self, **keys: Any) -> None:
        self.ask("view", **{"view": 1, "size": SIZE, "camera": FRONT, "adaptive": False, **keys})

    def frame(self, wanted: Callable[[Message], Any] = bool) -> Message:
        """The next finished frame that is wanted. It and those before it are acknowledged."""
        while True:
            frame = self.event("frame")
            self.send("ack", view=frame["view"], sequence=frame["sequence"])
            if not frame["stream"]["provisional"] and wanted(frame):
                return frame

    def picture(self, **keys: Any) -> np.ndarray:
        """View 1's pixels, once it shows these changes."""
        tag = next(self.numbers)
        self.ask("view", view=1, tag=tag, **keys)
        return pixels_of(self.frame(lambda frame: frame["tag"] == tag)["payload"])

    def controls(self, wanted: Callable[[dict[str, Message]], Any] = bool) -> dict[str, Message]:
        def by_name(event: Message) -> dict[str, Message]:
            return {control["name"]: control for control in event["controls"]}

        return by_name(self.event("controls", lambda event: wanted(by_name(event))))
