"""POV-Ray as an outside reference for `geometry_refraction`."""

import numpy as np
import oriel

from tracing import traced

RAMP = np.dstack(np.broadcast_arrays(*np.mgrid[0:1:64j, 0:1:64j], 0.6))
PRISM = oriel.Mesh(
    [(x, y, z) for z in (-0.7, 0.7) for x, y in ((-0.7, -0.3), (0.7, -0.3), (0, 0.3))],
    [(0, 2, 1), (3, 4, 5), (0, 1, 4), (0, 4, 3), (1, 2, 5), (1, 5, 4), (2, 0, 3), (2, 3, 5)],
)


def test_traced_glass_shows_what_povray_does(scene, tmp_path):
    scene.set({"sun.enabled": False})
    picture = scene.add_material(
        "picture", shading_model="unlit", base_color_texture=scene.add_texture(RAMP)
    )
    scene.add("wall", oriel.Box((12, 0.1, 8)), picture, xyz=(0, 3, 0))
    tint = {"attenuation_color": (0.9, 0.6, 0.4), "attenuation_distance": 1}
    glass = scene.add_material("glass", transmission=1, roughness=0, thickness=1, **tint)
    scene.add("ball", oriel.Sphere(0.8), glass, xyz=(-1.7, 0, 0))
    scene.add("slab", oriel.Box((1.2, 0.6, 1.4)), glass, wxyz=(1, 0.1, 0, 0.3))
    scene.add("prism", PRISM, glass, xyz=(1.7, 0, 0))
    scene.add("rod", oriel.Cylinder(0.3, 5), glass, xyz=(0, 1.5, 0), wxyz=(1, 0, 1, 0))
    camera = oriel.Camera.look_at((0, -8, 0.5), (0, 0, 0), 16, (72, 30))

    tracing = {"geometry_refraction.enabled": True, "geometry_refraction.samples": 128}
    ours = scene.capture(camera, ("linear", "id"), tracing)
    theirs = traced(scene, camera, tmp_path)[..., :3]
    in_glass = ours.id != scene.node("wall").ids[0]
    errors = np.abs(ours.linear - theirs).max(axis=2)[in_glass]
    assert np.median(errors) < 0.01
    # POV-Ray takes Fresnel's share only from light that enters glass, so it is too bright where
    # light leaves near the critical angle.
    assert (errors < 0.04).mean() > 0.9
    unbent = np.abs(scene.capture(camera, "linear").linear - theirs).max(axis=2)[in_glass]
    assert np.median(unbent) > 5 * np.median(errors)
