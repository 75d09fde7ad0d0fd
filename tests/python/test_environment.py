import numpy as np
import oriel
import pytest

from harness import raises

HEADER = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"
# The upper half is (4, 2, 1), and the lower half (0.25, 0.5, 0).
SKY, GROUND = bytes([128, 64, 32, 131]), bytes([64, 128, 0, 128])
FLAT = HEADER + b"-Y 16 +X 32\n" + SKY * 256 + GROUND * 256


def packed(pixel):
    """A row of 32: a run of 30, and two values, for each channel."""
    return bytes([2, 2, 0, 32]) + b"".join(bytes([128 + 30, c, 2, c, c]) for c in pixel)


def above_and_below(scene, **settings):
    cameras = [oriel.Camera.look_at((0, 0, 0), (1, 0, z), 5, (3, 3)) for z in (2, -2)]
    return [frame.linear[1, 1] for frame in scene.capture(cameras, "linear", settings)]


def check(seen, sky=(4, 2, 1), ground=(0.25, 0.5, 0)):
    np.testing.assert_allclose(seen, [sky, ground], rtol=0.01, atol=0.002)


@pytest.mark.parametrize(
    "content",
    [
        FLAT,
        HEADER + b"-Y 16 +X 32\n" + packed(SKY) * 8 + packed(GROUND) * 8,
        HEADER.replace(b"\n", b"\r\n") + b"+Y 16 +X 32\r\n" + GROUND * 256 + SKY * 256,
    ],
    ids=["flat", "packed", "bottom up"],
)
def test_a_radiance_file(scene, tmp_path, content):
    (tmp_path / "SKY.HDR").write_bytes(content)
    scene.set_environment(tmp_path / "SKY.HDR")
    check(above_and_below(scene))
    (tmp_path / "cut.hdr").write_bytes(content[:-1])
    with raises("malformed", "cut.hdr", "cut short"):
        scene.set_environment(tmp_path / "cut.hdr")


def test_exr_and_png_files(scene, tmp_path):
    scene.set({"background": {"mode": "color", "color": (4, 0.5, 0)}, "tone.curve": "none"})
    camera = oriel.Camera.look_at((0, 0, 0), (1, 0, 0), size=(32, 16))
    scene.capture(camera, "linear").save(tmp_path / "a.exr")
    scene.capture(camera).save(tmp_path / "a.png")
    scene.set({"background.mode": None})
    for name, expected in (("a.exr", (4, 0.5, 0)), ("a.png", (1, 0.5, 0))):
        path = tmp_path / name
        scene.set_environment(str(path))
        check(above_and_below(scene), expected, expected)
        path.write_bytes(path.read_bytes()[:-20])
        with raises("malformed", name):
            scene.set_environment(path)


def test_pixels_and_overrides(scene):
    gradient = above_and_below(scene)
    pixels = np.repeat([[(4, 2, 1)] * 32, [(0.25, 0.5, 0)] * 32], 8, axis=0)
    image = scene.set_environment(pixels)
    scene.set_environment(np.full((16, 32), 188, np.uint8))
    check(above_and_below(scene), (0.503,) * 3, (0.503,) * 3)
    check(above_and_below(scene, environment={"image": image}))

    other = scene.set_environment(2 * pixels)
    scene.set_environment(None)
    check(above_and_below(scene), *gradient)
    with scene.view(oriel.Camera.look_at((0, 0, 0), (1, 0, 2), 5, (3, 3)), "linear") as view:
        next(view)
        view.set({"environment.image": other})
        np.testing.assert_allclose(next(view).linear[1, 1], (8, 4, 2), rtol=0.01)

    with raises("out_of_range", "radiance"):
        scene.set_environment(-pixels)
    with raises("invalid_argument", "environment.image"):
        scene.set_environment(scene.add_texture([[0]]))
