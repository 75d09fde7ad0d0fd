"""A variant that is chosen in Python or by a command reaches the picture."""

import numpy as np
import oriel
import pytest
from PIL import Image

from gltf_files import Gltf
from harness import run
from mesh_inputs import BLUE, RED, Top

VARIANTS = "KHR_materials_variants"


def unlit(color):
    pbr = {"baseColorFactor": [*color, 1]}
    return {"pbrMetallicRoughness": pbr, "extensions": {"KHR_materials_unlit": {}}}


@pytest.fixture
def path(tmp_path):
    file = Gltf()
    file.quad(unlit(RED))
    file["extensions"] = {VARIANTS: {"variants": [{"name": "sea"}]}}
    mapping = {"material": file.add("materials", **unlit(BLUE)), "variants": [0]}
    file["meshes"][0]["primitives"][0]["extensions"] = {VARIANTS: {"mappings": [mapping]}}
    return file.save(tmp_path / "a.glb")


def test_python(scene, path):
    assert scene.load(path, up="z", xyz=(-2, 0, 0)).variants == ["sea"]
    scene.load(path, up="z", xyz=(2, 0, 0), variant="sea")
    top = Top(scene)
    top.assert_color(-2, 0, RED)
    top.assert_color(2, 0, BLUE)
    with pytest.raises(oriel.Error, match='no variant "sky"'):
        scene.load(path, variant="sky")


@pytest.mark.parametrize(("flags", "color"), [((), RED), (("--variant", "sea"), BLUE)])
def test_command(path, flags, color):
    picture = path.with_suffix(".png")
    view = "--eye", "0,-4,0", "--target", "0,0,0", "--size", "9x9"
    result = run("render", path, "-o", picture, *view, *flags)
    assert result.returncode == 0, result.stderr
    assert np.argmax(np.array(Image.open(picture))[4, 4, :3]) == np.argmax(color)
