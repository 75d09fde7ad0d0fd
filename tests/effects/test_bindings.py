"""Parts of a frame bind their buffers and textures once, so no two may share a binding."""

import re
from pathlib import Path

import pytest

SHADERS = Path(__file__).parents[2] / "shaders"


@pytest.mark.parametrize("kind", ["Storage", "Block", "Unit"])
def test_each_binding_has_one_name(kind):
    names = {}
    for path in SHADERS.rglob("*.glsl"):
        for name, number in re.findall(rf"const int (k\w+{kind}) = (\d+);", path.read_text()):
            assert names.setdefault(number, name) == name
    assert len(names) > 10
