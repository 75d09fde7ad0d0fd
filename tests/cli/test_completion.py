import re

import pytest

from harness import ORIEL, ROOT, output_of, run


def completions(line):
    """What bash offers at the end of the line. It passes the word's part after any "="."""
    script = """source "$0"; compopt() { :; }
        COMP_LINE=$1 COMP_POINT=${#1}; _oriel oriel "$2"; echo "${COMPREPLY[@]}" """
    words = (ROOT / "tools/install/completion/oriel", line, re.split("[ =]", line)[-1])
    result = run(f"PATH={ORIEL.parent}:/usr/bin", "bash", "-c", script, *words, program="env")
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.split()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("oriel re", "render replay"),
        ("oriel serve --tls ", "auto off on"),
        ("oriel serve --tls=o", "off on"),
        ("oriel serve --window --li", "--limit --listen"),
        ("oriel capture --preset ", "balanced fast high ultra"),
        ("oriel capture --channels color,d", "color,depth"),
        ("oriel set ms", "msaa."),
        ("oriel set preset=high msaa.s", "msaa.samples="),
        ("oriel set sun.enabled=", "false true"),
        ("oriel render a.glb --set=tone.curve=ag", "agx"),
        ("oriel settings tone.cu", "tone.curve"),
        # With nothing to offer, the shell completes a file's name.
        ("oriel render ", ""),
        ("oriel render -o ", ""),
        ("oriel set nonsense=", ""),
        ("oriel nonsense --x=", ""),
    ],
)
def test_bash_completes(line, expected):
    assert completions(line) == expected.split()


def test_bash_offers_the_commands_and_flags_that_help_lists():
    def listed(pattern, *words):
        text = output_of(*words, "--help").partition("Examples:")[0]
        return sorted(re.findall(pattern, text, re.MULTILINE))

    commands = completions("oriel ")
    assert "serve" in commands
    assert commands == listed(r"^  ([a-z]+) ")
    for command in commands:
        assert completions(f"oriel {command} -") == listed(r"^  (?:-\w,)?(--[\w-]+)", command)
