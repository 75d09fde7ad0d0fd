"""Draws the picture of docs/styles.md.

tools/run python examples/styles.py OUT.png
"""

import sys

import numpy as np
import oriel


def torus(rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """The vertices and faces of a ring that stands upright."""
    row, column = np.divmod(np.arange(rows * columns), columns)
    around, across = 2 * np.pi * row / rows, 2 * np.pi * column / columns
    radius = 0.38 + 0.16 * np.cos(across)
    vertices = np.c_[radius * np.cos(around), -0.16 * np.sin(across), radius * np.sin(around)]
    a, b, c, d = (
        (row + i) % rows * columns + (column + j) % columns
        for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))
    )
    return vertices, np.r_[np.c_[a, b, c], np.c_[a, c, d]]


def main(path: str) -> None:
    with oriel.local() as scene:
        scene.add("floor", oriel.Plane(size=(400, 400)), color=(0.55, 0.55, 0.55))
        scene.add("grid", oriel.Grid())
        paint = scene.add_material("paint", base_color=(0.1, 0.3, 0.75), roughness=0.35)
        scene.add_material("gold", base_color=(1, 0.75, 0.3), metallic=1, roughness=0.3)
        scene.add_material("alarm", base_color=(1, 0.05, 0.05, 0.6), shading_model="unlit")

        styles: dict[str, dict[str, object]] = {
            "remap": {"remap": {"paint": "gold"}},
            "overlay": {"overlay": "alarm"},
            "ghost": {"ghost": True},
            "shadows only": {"shadows": "only"},
            "wires over": {"wireframe": "over"},
            "wires only": {"wireframe": "only", "wire_width": 1.3},
            "τ = F/A": {"exact_color": True, "color_map": "turbo", "wireframe": "over"},
        }
        vertices, faces = torus(28, 12)
        places = [(1.7 * i - 2.9, 2.4, 0.54) for i in range(4)]
        places += [(1.7 * i - 2.4, -1, 0.54) for i in range(3)]
        for (name, style), xyz in zip(styles.items(), places, strict=True):
            scene.add(name, oriel.Mesh(vertices, faces), material=paint, xyz=xyz, style=style)
        scene.add("names", oriel.Labels(np.add(places, (0, 0, 0.6)), list(styles)))

        stressed = scene.node("τ = F/A")
        stressed.set_scalars(120 * np.cos(3 * vertices[:, 0]) * (0.6 - vertices[:, 2]))
        stressed.set_style(legend=True, legend_title="Stress, MPa", wire_color=(0, 0, 0, 0.4))

        camera = oriel.Camera.look_at((1.2, -6.4, 3.4), (0.2, 0, 0.5), fov=27, size=(1100, 480))
        scene.set({"msaa.samples": 4})
        scene.capture(camera, layers=["default", "debug"]).save(path)


if __name__ == "__main__":
    main(sys.argv[1])
