"""Shadow maps outlive a step wherever nothing changed, and must never show an earlier one."""

import itertools

import numpy as np
import oriel
import pytest

CAMERA = oriel.Camera.look_at((0, -7, 5), (0, 0, 0), size=(128, 96))
HILLS = 0.3 * np.sin(np.arange(9.0))[:, None] * np.cos(np.arange(9.0))


def build(scene, rasterizer):
    scene.set({"geometry.rasterizer": rasterizer, "shadows.detail": 2})
    scene.add_light("lamp", "point", position=(0, -1, 3), intensity=10, shadows=True)
    ground = scene.add("ground", oriel.HeightMap(HILLS, (12, 12)))
    posts = scene.add("posts", oriel.Box((0.3, 0.3, 2)), xyz=[(x, 2, 1) for x in (-3, 0, 3)])
    cart = scene.add("cart", oriel.Box((0.6, 0.6, 0.6)), xyz=(-3, -2, 1))
    scene.add("flag", oriel.Sphere(0.3), parent=cart, xyz=(1, 0, 1))
    return [
        lambda: cart.set_poses((-2.8, -2, 1)),
        lambda: cart.set_poses((3, 0, 1)),
        lambda: cart.set_scales(0),
        lambda: posts.set_style(shadows="off"),
        lambda: cart.set_scales(1.5),
        lambda: ground.set_poses((0.013, 0, 0)),
        # It becomes the largest body, to which the maps are anchored, and is out of sight.
        lambda: (cart.set_poses((300.01, 0, 0)), cart.set_scales(40)),
        lambda: cart.set_poses((300.03, 0.02, 0)),
    ]


@pytest.mark.parametrize("rasterizer", ["hardware", "compute"])
def test_each_step_looks_as_it_would_with_no_earlier_picture(daemon, rasterizer):
    with oriel.connect(daemon, scene=f"kept_{rasterizer}") as kept:
        pictures = []
        for edit in [lambda: None, *build(kept, rasterizer)]:
            edit()
            pictures.append(kept.capture(CAMERA).color)
    for steps, picture in enumerate(pictures):
        with oriel.connect(daemon, scene=f"fresh_{rasterizer}_{steps}") as fresh:
            for edit in build(fresh, rasterizer)[:steps]:
                edit()
            assert (fresh.capture(CAMERA).color == picture).all(), steps
    assert all((a != b).any() for a, b in itertools.pairwise(pictures[:8]))
