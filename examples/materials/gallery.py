"""Makes the pictures of docs/materials.md.

tools/run python examples/materials/gallery.py docs/images/materials
"""

import argparse
from pathlib import Path

import oriel
import states
import surfaces
from sheet import Sheet

SHEETS = {
    fill.__name__: fill
    for fill in (
        surfaces.factories,
        surfaces.models,
        surfaces.modes,
        surfaces.scattering,
        surfaces.maps,
        surfaces.detail,
        surfaces.mapping,
        states.blending,
        states.order,
        states.fading,
        states.wind,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Draw a sheet for each group of material features."
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=SHEETS, default=SHEETS, metavar="SHEET")
    parser.add_argument("--format", choices=("jpg", "png"), default="jpg")
    arguments = parser.parse_args()

    arguments.folder.mkdir(parents=True, exist_ok=True)
    with oriel.local() as daemon:
        for name in arguments.only:
            with oriel.connect(daemon.address, scene=name) as scene:
                sheet = Sheet(scene)
                SHEETS[name](sheet)
                sheet.save(arguments.folder / f"{name}.{arguments.format}")


if __name__ == "__main__":
    main()
