from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cli_helpers import BALL, FRONT, read_exr, read_png_16, refusal, write_scene
from harness import output_of
from srgb import to_linear

CHANNELS = ("color", "linear", "depth", "id", "label", "normal")
TRANSPARENT = ("--set", "background.mode=transparent", "--set", "msaa.samples=4")
# Off centre, so that no flip or transposition goes unseen.
SMALL_BALL = BALL | {"radius": 0.3, "xyz": [0, 1.5, 1], "label": 300, "color": [0.1, 0.8, 0.3]}


@pytest.fixture
def exact(ball, tmp_path):
    """Every channel, as numpy reads it."""
    output_of("load", write_scene(tmp_path / "small.json", nodes={"small": SMALL_BALL}))
    output_of("capture", *FRONT, "-o", tmp_path / "all.npy", "--channels", ",".join(CHANNELS))
    return {channel: np.load(tmp_path / f"all.{channel}.npy") for channel in CHANNELS}


def capture(*flags):
    return output_of("capture", *FRONT, *flags).splitlines()


def stacked(path, names):
    channels = read_exr(path)
    assert sorted(channels) == sorted(names)
    return np.stack([channels[name] for name in names], axis=-1).squeeze()


def test_npy_has_the_types_and_values_of_a_frame(exact):
    assert {name: (array.dtype.name, array.shape) for name, array in exact.items()} == {
        "color": ("uint8", (49, 65, 3)),
        "linear": ("float32", (49, 65, 3)),
        "depth": ("float32", (49, 65)),
        "id": ("uint32", (49, 65)),
        "label": ("uint32", (49, 65)),
        "normal": ("float32", (49, 65, 3)),
    }
    assert exact["depth"][24, 32] == pytest.approx(3, rel=1e-4)
    assert exact["normal"][24, 32] == pytest.approx([-1, 0, 0], abs=1e-3)
    assert exact["label"][[24, 9, 48], [32, 10, 64]].tolist() == [7, 300, 0]
    assert exact["color"][[24, 9], [32, 10]].argmax(axis=1).tolist() == [0, 1]


def test_png(exact):
    names = capture("-o", "a.b.png", "--channels", "color,depth,label,normal")
    assert names == ["a.b.color.png", "a.b.depth.png", "a.b.label.png", "a.b.normal.png"]
    assert sorted(path.name for path in Path().iterdir()) == names
    color, depth, label = (np.asarray(Image.open(name)) for name in names[:3])
    np.testing.assert_array_equal(color, exact["color"])
    np.testing.assert_allclose(depth / 1000, exact["depth"], atol=0.000501)
    np.testing.assert_array_equal(label, exact["label"])
    normal = (read_png_16(names[3]) - 32768.0) / 32767
    np.testing.assert_allclose(normal, exact["normal"], atol=1.6e-5)


def test_jpeg(exact):
    assert capture("-o", "PHOTO.JPEG") == ["PHOTO.JPEG"]
    with Image.open("PHOTO.JPEG") as image:
        assert image.format == "JPEG"
        assert np.abs(np.asarray(image, float) - exact["color"]).mean() < 2


def test_exr(exact):
    capture("-o", "a.exr", "--channels", ",".join(CHANNELS))
    for channel in CHANNELS[1:]:
        pixels = stacked(f"a.{channel}.exr", "RGB" if exact[channel].ndim == 3 else "Y")
        assert pixels.dtype == exact[channel].dtype
        np.testing.assert_array_equal(pixels, exact[channel])
    np.testing.assert_allclose(stacked("a.color.exr", "RGB"), to_linear(exact["color"]), atol=1e-5)
    capture("-o", "default.exr")
    np.testing.assert_array_equal(stacked("default.exr", "RGB"), exact["linear"])


def test_a_transparent_background_is_kept_or_refused(ball):
    for name in ("a.npy", "a.png", "a.exr"):
        capture("-o", name, "--channels", "color", *TRANSPARENT)
    rgba = np.load("a.npy")
    assert (rgba[0, 0, 3], rgba[24, 32, 3]) == (0, 255)
    np.testing.assert_array_equal(Image.open("a.png"), rgba)
    alpha = rgba[..., 3:] / 255
    premultiplied = np.dstack([to_linear(rgba[..., :3]) * alpha, alpha])
    np.testing.assert_allclose(stacked("a.exr", "RGBA"), premultiplied, atol=1e-5)
    assert "transparent" in refusal("capture", *FRONT, "-o", "a.jpg", *TRANSPARENT)


@pytest.mark.parametrize(
    ("node", "channel", "cause"),
    [
        ({"radius": 30, "xyz": [100, 0, 0]}, "depth", "65.535 m"),
        ({"radius": 1e-3, "xyz": [-3.9987, 0, 0]}, "depth", "0.001 to"),
        ({"label": 65536}, "label", "has 65536"),
    ],
)
def test_a_png_that_would_be_wrong_replaces_nothing(daemon, tmp_path, node, channel, cause):
    output_of("load", write_scene(tmp_path / "scene.json", nodes={"ball": BALL | node}))
    Path("a.color.png").write_text("earlier")
    assert cause in refusal("capture", *FRONT, "-o", "a.png", "--channels", f"color,{channel}")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.color.png": "earlier"}


def test_a_link_is_written_through_and_a_folder_is_refused(ball):
    Path("real.png").write_text("earlier")
    Path("link.png").symlink_to("real.png")
    capture("-o", "link.png")
    assert Path("link.png").is_symlink()
    assert np.asarray(Image.open("real.png")).shape == (49, 65, 3)
    Path("folder.png").mkdir()
    assert "folder.png: Is a directory" in refusal("capture", *FRONT, "-o", "folder.png")
