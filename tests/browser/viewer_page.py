"""The viewer as a user meets it, and a small scene whose picture can be worked out by hand."""

import json
import math
import time
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
import oriel

from harness import DEADLINE

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)

# Straight down on the origin, with +X to the right, +Y up, and 10 m from top to bottom.
FROM_ABOVE = {"target": [0, 0, 0], "yaw": -90, "pitch": 90, "distance": 5, "fov": 90, "ortho": True}


def paint(scene, name, rgb):
    """With the settings of `add_cubes`, its colour reaches the screen unchanged."""
    return scene.add_material(name, shading_model="unlit", base_color=np.divide(rgb, 255))


def add_cubes(scene):
    """Metre cubes on black: `red` at (-2, 0), `green` at (1, 0) and (1, -3), `blue` at (-2, 2)."""
    scene.set({"tone.curve": "none", "background.mode": "color", "background.color": (0, 0, 0)})
    cube = oriel.Box(size=(1, 1, 1))
    red, green, blue = (paint(scene, *pair) for pair in (("r", RED), ("g", GREEN), ("b", BLUE)))
    nodes = {
        "red": scene.add("red", cube, material=red, xyz=(-2, 0, 0)),
        "green": scene.add("green", cube, material=green, xyz=[(1, 0, 0), (1, -3, 0)]),
        "blue": scene.add("blue", cube, material=blue, xyz=(-2, 2, 0), layer="markers"),
    }
    scene.commit(time=0)
    scene.flush()
    return nodes


def link(address, view=None):
    """The page's URL for an `oriel://` address."""
    parts = urlsplit(address)
    keys = {"token": parse_qs(parts.query)["token"][0], "scene": parts.path[1:]}
    return f"http://{parts.netloc}/#" + urlencode(
        keys | ({"view": json.dumps(view)} if view else {})
    )


def link_keys(url):
    return {key: values[0] for key, values in parse_qs(urlsplit(url).fragment).items()}


def near(color, wanted, tolerance=24):
    return np.abs(np.subtract(color, wanted)).max() <= tolerance


class ViewerPage:
    def __init__(self, page):
        self.page = page
        self.keys = page.keyboard
        self.mouse = page.mouse

    def until(self, condition):
        deadline = time.monotonic() + DEADLINE
        while not (value := condition()):
            assert time.monotonic() < deadline, self.page.locator("main").inner_text()
            self.page.wait_for_timeout(25)
        return value

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def labelled(self, name):
        return self.page.get_by_label(name, exact=True)

    def node(self, name):
        return self.page.get_by_role("treeitem", name=name, exact=True)

    def shows_text(self, text, within="body"):
        self.until(lambda: text in self.page.locator(within).inner_text())

    def enter(self, label, text):
        self.labelled(label).fill(text)
        self.labelled(label).press("Enter")

    def box(self, pane=0):
        return self.page.locator(".pane").nth(pane).bounding_box()

    def at(self, x, y, pane=0):
        """The place on the page that is x right of a pane's centre and y above it, in tenths of
        its height: from above, the point (x, y) of the world."""
        box = self.box(pane)
        metre = box["height"] / 10
        return box["x"] + box["width"] / 2 + x * metre, box["y"] + box["height"] / 2 - y * metre

    def color(self, x, y, pane=0):
        return (
            self.page.locator(".pane canvas")
            .nth(pane)
            .evaluate(
                """(canvas, [x, y]) => {
              const [w, h] = [canvas.width, canvas.height];
              const at = [w / 2 + (x * h) / 10, h / 2 - (y * h) / 10];
              return [...canvas.getContext('2d').getImageData(...at, 1, 1).data.slice(0, 3)];
            }""",
                [x, y],
            )
        )

    def shows(self, color, x, y, pane=0, tolerance=24):
        self.until(lambda: near(self.color(x, y, pane), color, tolerance))

    def drag(self, start, end, button="left"):
        self.mouse.move(*start)
        self.mouse.down(button=button)
        self.mouse.move(*end, steps=2)
        self.mouse.up(button=button)

    def view(self):
        """What the address bar holds. It lags the camera by up to half a second."""
        return json.loads(link_keys(self.page.url).get("view", "{}"))

    def eye(self):
        view = self.view()
        yaw, pitch = math.radians(view["yaw"]), math.radians(view["pitch"])
        back = np.array([math.cos(yaw), math.sin(yaw), math.tan(pitch)]) * math.cos(pitch)
        return view["target"] + view["distance"] * back
