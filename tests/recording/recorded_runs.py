"""A run that uses every part of a scene."""

import json

import numpy as np
import oriel

from harness import output_of

# From above, with +X to the right. A pixel is 0.1 m, and the origin is at pixel (40, 40).
ABOVE = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 8.1, (81, 81))


def at(image, x, y):
    return image[round(40 - 10 * y), round(40 + 10 * x)]


def info(path):
    return json.loads(output_of("info", path, "--json"))


def play_everything(scene):
    """Commits 40 steps of 0.1 s, and yields each one's number. Time starts again after 30.

    At step n, the red ball is at x = n / 10 - 2, y = 0. A crate is at (0, 2) from step 10 to 19.
    The sheet around (-2, -2) is n / 100 high. Step n has n % 4 contacts, and logs n * n.
    """
    scene.set({"background.mode": "color", "background.color": (0, 0, 1), "tone.curve": "none"})
    scene.set({"tone.exposure": 0.5})
    red = scene.add_material("red", shading_model="unlit", base_color=(1, 0, 0))
    halves = scene.add_texture(np.array([[(0, 255, 0), (255, 255, 0)]], np.uint8))
    mapped = scene.add_material("mapped", shading_model="unlit", base_color_texture=halves)
    ball = scene.add("ball", oriel.Sphere(0.25), material=red, label=7)
    scene.add("rider", oriel.Box((0.2, 0.2, 1)), parent=ball, xyz=(0, 1, 0), material=red)
    scene.add_light("lamp", "point", position=(0, 0, 3), intensity=5)
    corners = np.array([(-3, -3, 0), (-1, -3, 0), (-1, -1, 0), (-3, -1, 0)], np.float32)
    uv = [(0, 1), (1, 1), (1, 0), (0, 0)]
    sheet = scene.add("sheet", oriel.Mesh(corners, [(0, 1, 2), (0, 2, 3)], uv=uv), material=mapped)
    contacts = scene.add("contacts", oriel.Contacts([], width=0.1), layer="default")
    crate = None
    for step in range(1, 41):
        ball.set_poses(np.array([step / 10 - 2, 0, 0]), teleport=step == 15)
        sheet.set_vertices(corners + np.float32((0, 0, step / 100)))
        contacts.set(np.array([(1 + i, -2, 0) for i in range(step % 4)]).reshape(-1, 3), (0, 0, 50))
        if step == 10:
            crate = scene.add(
                "crate", oriel.Box((1, 1, 1)), xyz=(0, 2, 0), style={"material": "mapped"}
            )
        if step == 20:
            crate.remove()
        if step == 25:
            red.set(base_color=(0.5, 0, 0))
        scene.log("square", step * step)
        yield scene.commit(time=(step - 1) % 30 / 10)


def play_outdoors(scene, times):
    """Commits a step at each time t, and yields its number. It rains more from 0 to 4 s.

    On a grey ground, a red decal is at (t - 2, -2), and a ball of green fog at (2 - t, 2).
    """
    scene.add("ground", oriel.Plane((20, 20)), color=(0.5, 0.5, 0.5), style={"shelters": False})
    red = scene.add_texture(np.array([[(255, 0, 0)]], np.uint8))
    paint = scene.add_material("paint", base_color=(1, 1, 1), base_color_texture=red)
    mark = scene.add("mark", oriel.Decal((1.5, 1, 0.2)), paint, style={"decal_fade": 0.5})
    steam = scene.add_light("steam", "fog", radius=1.5, visibility=0.5, color=(0.1, 1, 0.1))
    scene.set_weather("rain")
    scene.set_weather("heavy_rain", transition=4, start=0)
    for t in times:
        mark.set_poses((t - 2, -2, 0))
        steam.set(position=(2 - t, 2, 1))
        yield scene.commit(time=t)
