import json
import re
import socket
import subprocess
from pathlib import Path

import pytest

from cli_helpers import refusal
from harness import ORIEL, ROOT, output_of


def test_version_is_the_projects():
    (version,) = re.findall(r"\n  version: '(.*)'", (ROOT / "meson.build").read_text())
    assert output_of("--version") == f"oriel {version}\n"


def test_help_is_also_a_command():
    assert output_of("help") == output_of("--help")
    assert output_of("help", "render") == output_of("render", "--help")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "give a command"),
        ("captur", 'did you mean "capture"'),
        ("status --verbose", "--verbose"),
        ("record", "serve --record"),
        ("arm.urdf", "oriel render FILE"),
        ("capture -o a.png --chanels=depth", "no flag --chanels, but there is --channels"),
        ("capture -o a.png --eye 1 2 3", '"2" was not expected: numbers have commas'),
        ("capture -o a.mp4", "`oriel render` turns a recording"),
        ("render . -o a.mp4", ". is a folder"),
        ("delete", "SCENE is required"),
        ("settings blom", '"bloom"'),
        ("status --address http://127.0.0.1:1/#token=T", "a link for a browser"),
        ("status", "oriel serve"),
        ("load", "FILE"),
        ("render -o a.png", "FILE"),
        ("capture", "--output"),
        ("capture -o a.bmp", "a.bmp"),
        ("capture -o missing/a.png", "missing/a.png"),
        ("capture -o a.png --size 640", "--size"),
        ("capture -o a.png --size 640x-480", "--size"),
        ("capture -o a.png --size 640x480x3", "--size"),
        ("capture -o a.png --size 0x480", "size"),
        ("capture -o a.png --size 99999x480", "16384"),
        ("capture -o a.png --eye 1,2", "--eye"),
        ("capture -o a.png --target 1,2,nan", "--target"),
        ("capture -o a.png --fov 180", "fov"),
        ("capture -o a.png --fov wide", "--fov"),
        ("capture -o a.png --world -1", "--world"),
        ("capture -o a.png --preset best", "balanced"),
        ("capture -o a.png --channels color,dept", '"depth"'),
        ("capture -o a.png --channels linear", "cannot hold"),
        ("capture -o a.jpg --channels color,depth", "depth: a JPEG cannot hold"),
        ("capture -o a.png --set tone.exposur=2", '"tone.exposure"'),
        ("set msaa.samples=9", "msaa.samples"),
        ("set preset", "PATH=VALUE"),
        ("settings tone.exposre", '"tone.exposure"'),
        ("render missing.json -o a.png", "missing.json"),
        ("serve --listen nonsense:port", "port"),
        ("serve --listen 127.0.0.1:0 --device 999", "999"),
        ("doctor --device 999", "999"),
        ("bench pile_2k", "pile_1k"),
        ("bench pile_1k --msaa 9", "msaa.samples"),
        ("bench pile_1k --seconds nan", "--seconds"),
    ],
)
def test_a_mistake_gets_one_message_that_names_it(line, cause):
    assert cause in refusal(*line.split())
    assert not list(Path().iterdir())


@pytest.mark.parametrize("line", ["render missing.glb -o a.png", "replay missing.oriel"])
def test_no_warning_about_the_device_precedes_a_missing_file(line):
    result = subprocess.run([ORIEL, *line.split()], capture_output=True, text=True, check=False)
    [message] = result.stderr.splitlines()
    assert "No such file" in message


def test_a_mujoco_model_is_sent_to_its_adapter():
    Path("arm.xml").write_text("<mujoco><worldbody/></mujoco>")
    assert "oriel.mujoco.Mirror" in refusal("info", "arm.xml")


def test_a_port_alone_is_on_loopback():
    command = [ORIEL, "serve", "--private", "--listen", "0"]
    printed = subprocess.run(command, input="", capture_output=True, text=True, check=True).stdout
    assert json.loads(printed)["address"].startswith("oriel://127.0.0.1:")


def test_a_dead_address_is_named_without_its_token():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{reserved.getsockname()[1]}"
        message = refusal("status", "--address", f"oriel://{place}/default?token=secret")
    assert place in message
    assert "secret" not in message


@pytest.mark.parametrize("words", [["settings", "sun"], ["--manual"]])
def test_output_that_cannot_be_written_is_a_failure(words):
    with open("/dev/full", "w") as full:
        result = subprocess.run([ORIEL, *words], stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 1
    assert b"No space left" in result.stderr


def test_settings_give_defaults_and_ranges():
    settings = {entry["path"]: entry for entry in json.loads(output_of("settings", "--json"))}
    assert settings["preset"]["choices"] == ["fast", "balanced", "high", "ultra"]
    assert settings["preset"]["default"] == "balanced"
    assert settings["sun.enabled"]["default"] is True
    assert "min" not in settings["sun.enabled"]
    assert settings["environment.up"]["default"] == [0, 0, 1]
    assert settings["geometry.lod_error"]["unit"] == "pixels"
    samples = settings["msaa.samples"]
    assert (samples["min"], samples["max"], samples["default"]) == (1, 8, 1)
    assert samples["presets"]["high"] > 1
    assert re.findall(r"^(\S+) = ", output_of("settings"), re.MULTILINE) == list(settings)
    assert output_of("settings", "msaa.s").startswith("msaa.samples = 1  (int, 1 to 8)\n")


def test_doctor_renders_and_finds_the_daemon(daemon, monkeypatch):
    report = output_of("doctor", "--device", "cpu")
    assert re.search(r"^device \d+ +CPU", report, re.MULTILINE)
    assert re.search(r"^rendering +works on .* CPU", report, re.MULTILINE)
    assert daemon["address"].split("/")[2] in report
    assert daemon["address"].split("token=")[1] not in report
    assert "through shared memory" in report
    monkeypatch.setenv("ORIEL_SHARED_MEMORY", "0")
    assert "through TCP" in output_of("doctor")
