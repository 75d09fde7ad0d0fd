"""Mean absolute error of `oriel render` against path-traced references, over white."""

import argparse
import json
import math
import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def z_up(x: float, y: float, z: float) -> str:
    return f"{x!r},{-z!r},{y!r}"


def render_flags(scenario: dict[str, Any], data: Path) -> list[str]:
    theta, phi = (math.radians(scenario["orbit"][k]) for k in ("theta", "phi"))
    back = np.array(
        [math.sin(phi) * math.sin(theta), math.cos(phi), math.sin(phi) * math.cos(theta)]
    )
    radius = scenario["orbit"]["radius"]
    eye = np.array([scenario["target"][k] for k in "xyz"]) + radius * back
    target = eye - back * (radius or 1)
    size = scenario["dimensions"]
    settings = {
        "sun.enabled": "false",
        "environment.intensity": 1,
        "tone.curve": "aces",
        "tone.exposure": 1 / 0.6,
        "tone.transfer": "gamma",
        "tone.gamma": 2.2,
        "background.mode": "environment" if scenario["renderSkybox"] else "transparent",
    }
    return [
        str(data / scenario["model"]),
        f"--environment={data / scenario['lighting']}",
        f"--size={2 * size['width']}x{2 * size['height']}",
        f"--fov={scenario['verticalFoV']}",
        f"--eye={z_up(*eye.tolist())}",
        f"--target={z_up(*target.tolist())}",
        *(f"--set={path}={value}" for path, value in settings.items()),
    ]


def over_white(image: Image.Image) -> NDArray[np.float64]:
    rgba = np.asarray(image.convert("RGBA"), float)
    alpha = rgba[..., 3:] / 255
    return np.asarray(np.round(rgba[..., :3] * alpha + 255 * (1 - alpha)), np.float64)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="parts of scenario names")
    parser.add_argument("--oriel", default="oriel", help="the command to run")
    parser.add_argument("--preset", default="ultra")
    parser.add_argument("--set", action="append", default=[], metavar="PATH=VALUE")
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("ORIEL_TEST_DATA"),
        required="ORIEL_TEST_DATA" not in os.environ,
        help="holds gltf/, environments/ and fidelity/",
    )
    parser.add_argument(
        "--keep", type=Path, help="folder for pictures: ours, the reference, the difference"
    )
    args = parser.parse_args()
    errors = []
    for scenario in json.loads((args.data / "fidelity/scenarios.json").read_text())["scenarios"]:
        if not scenario["scored"] or (
            args.only and not any(part in scenario["name"] for part in args.only)
        ):
            continue
        reference = Image.open(args.data / scenario["images"][scenario["reference"]])
        with tempfile.TemporaryDirectory() as scratch:
            out = f"{scratch}/out.png"
            subprocess.run(
                [
                    *shlex.split(args.oriel),
                    "render",
                    *render_flags(scenario, args.data),
                    f"--preset={args.preset}",
                    *(f"--set={each}" for each in args.set),
                    "-o",
                    out,
                ],
                check=True,
                stdout=subprocess.DEVNULL,
            )
            ours = over_white(Image.open(out).resize(reference.size, Image.Resampling.LANCZOS))
        theirs = over_white(reference)
        errors.append(np.abs(ours - theirs).mean())
        print(f"{errors[-1]:6.2f}  {scenario['name']}", flush=True)
        if args.keep:
            args.keep.mkdir(parents=True, exist_ok=True)
            sheet = np.hstack([ours, theirs, np.abs(ours - theirs)]).astype(np.uint8)
            Image.fromarray(sheet).save(args.keep / f"{scenario['name']}.png")
    print(f"{np.mean(errors):6.2f}  mean of {len(errors)}")


if __name__ == "__main__":
    main()
