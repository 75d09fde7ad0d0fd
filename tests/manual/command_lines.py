"""Runs a shell sample's commands against a private daemon, with small pictures."""

import os
import re
import shlex
from pathlib import Path
from urllib.parse import urlsplit

import oriel
import pytest

from elsewhere import cover_of
from harness import ROOT, Daemon, output_of, run

# That of `tools/run python`.
PYTHON = os.environ.get("ORIEL_PYTHON", "/usr/bin/python3")
# A parser looks for words that it does not know last, and then runs nothing.
UNKNOWN = "--unknown-to-all"


def commands_in(text):
    lines = (
        re.sub(r"(^|\s)#.*", "", line).strip() for line in text.replace("\\\n", "").split("\n")
    )
    return [line for line in lines if line]


def words_of(command):
    """Without what only says how the program is started."""
    return shlex.split(
        re.sub(r"^(\w+=\S+ |taskset -c \S+ |tools/run (?=oriel|python))*", "", command)
    )


def is_timing_script(program, arguments):
    """These take minutes, or need the peers, so they are only parsed."""
    return program == "python" and arguments[0].startswith("tools/bench/")


def assert_parses(program, arguments):
    if program == "oriel" and "--help" not in arguments:
        complaint = run(*arguments, UNKNOWN).stderr
        assert f"there is no flag {UNKNOWN}" in complaint, complaint
    elif is_timing_script(program, arguments):
        complaint = run(ROOT / arguments[0], *arguments[1:], UNKNOWN, program=PYTHON).stderr
        assert f"unrecognized arguments: {UNKNOWN}" in complaint, complaint
    elif program == "tools/run":
        assert re.search(rf" {arguments[0]}:.*\)\n", (ROOT / program).read_text())


def without(words, *flags):
    pairs = zip(["", *words], words, strict=False)
    return [word for before, word in pairs if word not in flags and before not in flags]


def serve(command, flags):
    folder = Path("daemon").resolve()
    folder.mkdir(exist_ok=True)
    Daemon(folder, without(flags, "--listen", "--address-file"), command).stop()


def draw(command, flags):
    """Small, with the shaders that other samples have compiled, and with a frame a second."""
    output = Path(flags[flags.index("-o") + 1])
    flags = [*without(flags, "--size", "--preset", "--fps"), "--size=32x24", "--preset=balanced"]
    if ("%" in output.name or output.suffix == ".mp4") and "--shard" not in flags:
        flags.append("--fps=1")
    output_of(command, *flags)
    assert any(output.parent.glob(f"*{output.suffix}*"))


def run_oriel(command, flags, scene):
    if command == "delete":
        with oriel.connect(scene.address, scene=flags[0]) as doomed:
            doomed.add("ball", oriel.Sphere(1))
            doomed.commit()
    if command in ("serve", "replay"):
        serve(command, flags)
    elif command in ("render", "capture") and "-o" in flags:
        draw(command, flags)
    else:
        output_of(command, *flags)


def run_other(command, scene):
    if command.startswith("curl "):
        port = urlsplit(scene.address).port
        command = re.sub(
            r"\d+x\d+", "32x24", command.replace("localhost:7411", f"127.0.0.1:{port}")
        )
        command = f"TOKEN={scene.invite().token}; {command} --fail --noproxy '*'"
    elif command.startswith("povray "):
        command += " +W16 +H9 -D Declare=Radiosity=0"
    elif not command.startswith("flatc "):
        pytest.fail(f"nothing runs `{command}`: do so here, or name its test in elsewhere.py")
    result = run("-c", command, program="bash")
    assert result.returncode == 0, result.stderr


def run_commands(text, scene):
    scene.add("ball", oriel.Sphere(1))
    scene.commit()
    scene.flush()
    for command in commands_in(text):
        program, *arguments = words_of(command)
        assert_parses(program, arguments)
        if cover_of(command) or is_timing_script(program, arguments):
            continue
        if program == "oriel":
            run_oriel(arguments[0], arguments[1:], scene)
        else:
            run_other(command, scene)
