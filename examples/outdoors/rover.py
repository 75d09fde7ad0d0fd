"""A six-wheeled survey rover, made of shapes. It drives along its own -Y."""

import numpy as np
import oriel

WHEEL_RADIUS = 0.23
WHEELS = np.array([(x, y, WHEEL_RADIUS) for x in (-0.52, 0.52) for y in (-0.58, 0, 0.58)])
# These turn a round shape's axis from Z.
ALONG_X = (1, 0, 1, 0)
ALONG_Y = (1, 1, 0, 0)


class Rover:
    def __init__(self, scene: oriel.Scene) -> None:
        # It passes too quickly to keep the ground dry, and takes no print from its own tracks.
        self.body = scene.add("rover", style={"shelters": False, "takes_decals": False})
        self.wheels = scene.add("wheels", xyz=WHEELS, parent=self.body)
        self.head = scene.add("head", xyz=(0.18, -0.3, 1.32), parent=self.body)
        paint = scene.add_material("shell", base_color=(0.9, 0.27, 0.02), roughness=0.35)
        white = scene.add_material("white", base_color=(0.8, 0.8, 0.78), roughness=0.4)
        dark = scene.add_material("rubber", base_color=(0.025, 0.025, 0.028), roughness=0.75)
        metal = scene.add_material("metal", base_color=(0.6, 0.6, 0.62), metallic=1, roughness=0.35)
        cells = scene.add_material("cells", base_color=(0.01, 0.02, 0.07), roughness=0.12)
        lamp = scene.add_material("lamp", emissive=(9, 8, 6.5), weather_response=False)

        def part(
            name: str,
            shape: oriel.Shape,
            material: oriel.Material,
            xyz: object = (0, 0, 0),
            wxyz: object = (1, 0, 0, 0),
            parent: oriel.Node = self.body,
        ) -> None:
            scene.add(name, shape, material, xyz=np.array(xyz), wxyz=np.array(wxyz), parent=parent)

        part("hull", oriel.Box((0.72, 1.25, 0.26)), paint, (0, 0, 0.55))
        edges = [(x, 0, 0.55) for x in (-0.34, 0.34)]
        part("flanks", oriel.Capsule(0.13, 1.1), paint, edges, ALONG_Y)
        part("belly", oriel.Box((0.6, 1.1, 0.14)), dark, (0, 0, 0.37))
        part("deck", oriel.Box((0.62, 0.5, 0.1)), white, (0, -0.28, 0.72))
        part("frame", oriel.Box((0.86, 0.68, 0.025)), metal, (0, 0.36, 0.79))
        panes = [(0.21 * x - 0.315, 0.22 * y + 0.14, 0.8) for x in range(4) for y in range(3)]
        part("panel", oriel.Box((0.195, 0.205, 0.02)), cells, panes)
        part("stand", oriel.Box((0.4, 0.3, 0.12)), dark, (0, 0.36, 0.72))
        part("bumper", oriel.Capsule(0.03, 0.7), dark, (0, -0.72, 0.42), ALONG_X)
        part("grille", oriel.Box((0.64, 0.03, 0.14)), dark, (0, -0.63, 0.57))
        part("axles", oriel.Cylinder(0.035, 1), metal, WHEELS[:3] * (0, 1, 1), ALONG_X)
        part("struts", oriel.Box((0.05, 0.07, 0.26)), metal, WHEELS * (0.68, 1, 1.45))
        part("mast", oriel.Cylinder(0.028, 0.55), metal, (0.18, -0.3, 1.02))
        part("aerial", oriel.Cylinder(0.006, 0.6), dark, (-0.26, -0.08, 1.05))
        part("lidar", oriel.Cylinder(0.07, 0.1), dark, (-0.12, -0.38, 0.82))
        part("skull", oriel.Box((0.32, 0.15, 0.12)), white, parent=self.head)
        for x in (-0.09, 0.09):
            part(f"eye {x}", oriel.Cylinder(0.04, 0.05), cells, (x, -0.08, 0), ALONG_Y, self.head)

        part("tyres", oriel.Cylinder(WHEEL_RADIUS - 0.015, 0.19), dark, parent=self.wheels)
        part("hubs", oriel.Cylinder(0.115, 0.2), metal, parent=self.wheels)
        part("caps", oriel.Cylinder(0.045, 0.23), paint, parent=self.wheels)
        for i, angle in enumerate(np.linspace(0, np.pi, 8, endpoint=False)):
            turn = (np.cos(angle / 2), 0, 0, np.sin(angle / 2))
            tread = oriel.Box((2 * WHEEL_RADIUS, 0.045, 0.18))
            part(f"tread {i}", tread, dark, wxyz=turn, parent=self.wheels)

        lamps = [(x, -0.65, 0.57) for x in (-0.23, 0.23)]
        part("lamps", oriel.Cylinder(0.045, 0.02), lamp, lamps, ALONG_Y)
        scene.add("sockets", xyz=np.add(lamps, (0, -0.12, 0)), parent=self.body)
        self.beams = scene.add_light(
            "beams",
            "spot",
            parent="sockets",
            direction=(0, -1, -0.12),
            intensity=25,
            temperature=4800,
            inner_angle=10,
            outer_angle=32,
        )

    def drive(self, x: float, y: float, heading: float) -> None:
        """`heading` is anticlockwise from -Y, in radians."""
        self.body.set_poses((x, y, 0), wxyz=(np.cos(heading / 2), 0, 0, np.sin(heading / 2)))
        cosine, sine = np.cos(-y / WHEEL_RADIUS / 2), np.sin(-y / WHEEL_RADIUS / 2)
        self.wheels.set_poses(WHEELS, wxyz=(cosine, sine, cosine, sine))
        self.head.set_poses((0.18, -0.3, 1.32), wxyz=(1, 0, 0, 0.25 * np.cos(0.4 * y)))
