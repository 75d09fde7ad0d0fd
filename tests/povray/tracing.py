"""Runs the real POV-Ray."""

import re
import subprocess

import numpy as np
from PIL import Image

BLUISH_GLASS = """<materialRaytrace id="bluish">
  <colorFilter r="0.90" g="0.94" b="1.0" filter="0.8"/>
  <finish ambient="0" brilliance="5" diffuse="0.1" metallic="false" reflection=".5"
          specular="0.6" roughness="0.002"/>
  <interior ior="1.5" caustics="1.0" fade_distance="1" fade_power="1001"/>
</materialRaytrace>"""


def trace(path, size, *flags):
    """Linear RGBA from 0 to 1, by one ray through the middle of each pixel."""
    out = path.with_name("traced.png")
    command = ["povray", "-D", f"+W{size[0]}", f"+H{size[1]}", "-A", "+UA", "File_Gamma=1"]
    command += ["Declare=Radiosity=0", *flags, f"+I{path.name}", f"+O{out.name}"]
    result = subprocess.run(
        command, cwd=path.parent, capture_output=True, text=True, timeout=300, check=False
    )
    complaints = re.findall("Parse (?:Warning|Error).*", result.stderr)
    # It says that of every camera that is off centre, and draws it rightly.
    assert [line for line in complaints if "not perpendicular" not in line] == []
    assert result.returncode == 0, result.stderr
    return np.asarray(Image.open(out).convert("RGBA")) / 255


def traced(scene, camera, folder, *flags):
    scene.export_povray(folder / "scene.pov", camera)
    return trace(folder / "scene.pov", camera.size, *flags)


def overlap(first, second):
    assert first.sum() > 100
    return (first & second).sum() / (first | second).sum()
