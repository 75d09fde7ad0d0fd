"""Resolves the shaders' includes, and writes them as C++ strings or checks them with glslang.

A shader declares each of its switches as `//! option NAME VALUE...`. A switch that a program does
not set is 0. The values listed are the ones that are checked. A shader that only reuses another's
switches says `//! checked only as a whole`.
"""

import argparse
import itertools
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parent
# One that is not under shaders/ is generated, and lies in the build folder.
INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)
OPTION = re.compile(r"^//! option (\w+) (.+)$", re.MULTILINE)


def entry_points() -> list[str]:
    patterns = ("*.vert", "*.frag", "*.comp", "*.pass.glsl")
    return sorted(str(path.relative_to(ROOT)) for kind in patterns for path in ROOT.rglob(kind))


def expand(name: str, build: Path, seen: set[str]) -> str:
    """Each file is included once."""
    if name in seen:
        return ""
    seen.add(name)
    folder = ROOT.parent if name.startswith("shaders/") else build
    text = (folder / name).read_text().replace("#pragma once\n", "")
    return INCLUDE.sub(lambda match: expand(match[1], build, seen), text)


def source_of(entry_point: str, build: Path) -> str:
    return expand(f"shaders/{entry_point}", build, set())


def options_of(text: str) -> dict[str, list[str]]:
    return {name: values.split() for name, values in OPTION.findall(text)}


def with_defaults(text: str) -> str:
    return "".join(f"#ifndef {n}\n#define {n} 0\n#endif\n" for n in options_of(text)) + text


def write_sources(build: Path, output: Path, depfile: Path) -> None:
    rows = "".join(
        f'    {{"{name}", R"glsl({with_defaults(source_of(name, build))})glsl"}},\n'
        for name in entry_points()
    )
    output.write_text(
        '#include "renderer/gl/shader_sources.hpp"\n\n'
        "const std::map<std::string_view, std::string_view> oriel::gl::kShaderSources{\n"
        f"{rows}}};\n"
    )
    # Folders are listed too, so that a new file is noticed.
    inputs = (str(path).replace(" ", "\\ ") for path in [ROOT, *ROOT.rglob("*")])
    depfile.write_text(f"{output}: {' '.join(inputs)}\n")


def variants(text: str) -> list[dict[str, str]]:
    """No switch, each value of each switch alone, and all at once."""
    options = options_of(text)
    single = [{name: value} for name, values in options.items() for value in values]
    if "//! checked only as a whole" in text:
        single = []
    return [{}, *single, {name: values[-1] for name, values in options.items()}]


def complaint(name: str, build: Path, validator: str) -> str:
    """About the first variant that is rejected; empty if none is."""
    text = source_of(name, build)
    stages = ["frag", "comp"] if name.endswith(".glsl") else [name.rsplit(".", 1)[1]]
    for stage, variant in itertools.product(stages, variants(text)):
        defines = "".join(f"#define {key} {value}\n" for key, value in variant.items())
        header = (
            f"#version 450 core\n#define COMPUTE_STAGE {int(stage == 'comp')}\n"
            f"#define VERTEX_STAGE {int(stage == 'vert')}\n"
        )
        source = header + defines + with_defaults(text)
        result = subprocess.run(
            [validator, "--stdin", "-S", stage], input=source, capture_output=True, text=True
        )
        if result.returncode != 0:
            numbers = re.findall(r"ERROR: 0:(\d+)", result.stdout)[:1]
            line = "".join(source.splitlines()[int(number) - 1] for number in numbers)
            return f"{name} {variant}\n{result.stdout}\n{line}\n"
    return ""


def lint(build: Path, validator: str, only: str) -> bool:
    names = [name for name in entry_points() if only in name]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        complaints = "".join(pool.map(lambda name: complaint(name, build, validator), names))
    print(complaints, end="")
    return not complaints


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--only", default="", help="check the shaders with this in their path")
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--write", nargs=2, type=Path, metavar=("OUTPUT", "DEPFILE"))
    action.add_argument("--lint", metavar="VALIDATOR")
    args = parser.parse_args()
    if args.write:
        write_sources(args.build, *args.write)
    else:
        sys.exit(0 if lint(args.build, args.lint, args.only) else 1)


if __name__ == "__main__":
    main()
