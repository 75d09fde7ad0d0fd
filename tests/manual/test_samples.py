"""Every fenced sample of the manual runs, and so does every example of `--help`."""

import contextlib
import json
import re
import time
from pathlib import Path

import pytest

import elsewhere
from command_lines import commands_in, run_commands
from given_names import Enough, Given
from harness import BUILD, ROOT, output_of, run
from samples import SAMPLES, written_in
from stand_ins import provide

pytestmark = pytest.mark.usefixtures("workplace")

COMMANDS = re.findall(r"^  (\w+) ", output_of("--help").split("Examples:")[0], re.MULTILINE)


def each(language):
    return pytest.mark.parametrize("sample", written_in(language), ids=str)


def examples_of(*command):
    return output_of(*command, "--help").partition("\nExamples:\n")[2]


@each("python")
@pytest.mark.filterwarnings("error::UserWarning")
def test_python(sample, scene, monkeypatch):
    if "mujoco" in sample.text or sample.page.name == "simulators.md":
        pytest.importorskip("mujoco")
    provide(sample.text)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    stands_alone = sample.page.name in ("README.md", "start.md")
    code = compile("\n" * (sample.line - 1) + sample.text, sample.page, "exec")
    with contextlib.suppress(Enough):
        exec(code, {} if stands_alone else Given(sample, scene))
    scene.commit()
    scene.flush()


@each("cpp")
def test_cpp(sample):
    provide(sample.text)
    result = run(sample, program=BUILD / "tests/manual/cpp_samples")
    assert result.returncode == 0, result.stderr


@each("sh")
def test_shell(sample, scene):
    provide(sample.text)
    run_commands(sample.text, scene)


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help(command, scene):
    examples = examples_of(*command.split())
    assert f"  oriel {command}" in examples
    provide(examples)
    run_commands(examples, scene)


@each("json")
def test_json(sample, scene):
    Path("sample.json").write_text(sample.text)
    if "keys" in json.loads(sample.text):
        provide("run.oriel")
        run_commands("oriel render run.oriel --camera-path sample.json -o path.mp4", scene)
    else:
        output_of("load", "sample.json")


@each("xml")
def test_xml(sample):
    Path("sample.xml").write_text(sample.text)
    report = json.loads(output_of("info", "sample.xml", "--json"))
    assert report["materials"]
    assert not report["warnings"]


def test_no_sample_is_unaccounted_for():
    assert {"serve", "render", "bench"} < set(COMMANDS)
    for sample in SAMPLES:
        if sample.language == "text":
            assert not re.match(r"(oriel|tools/run|sudo|import) ", sample.text), f"{sample} is code"
        elif sample.language not in ("python", "cpp", "sh", "json", "xml"):
            assert (sample.page.name, sample.language) in elsewhere.BLOCKS, f"nothing runs {sample}"


def test_what_runs_elsewhere_is_in_the_manual_and_has_its_test():
    texts = [sample.text for sample in written_in("sh")] + [examples_of(name) for name in COMMANDS]
    commands = commands_in("\n".join(texts))
    for pattern in elsewhere.COMMANDS:
        assert any(re.search(pattern, command) for command in commands), pattern
    assert set(elsewhere.BLOCKS) <= {(sample.page.name, sample.language) for sample in SAMPLES}
    for cover in [*elsewhere.COMMANDS.values(), *elsewhere.BLOCKS.values()]:
        file, _, test = cover.partition("::")
        assert test in (ROOT / file).read_text(), cover
