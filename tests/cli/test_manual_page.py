"""`oriel --manual`, as groff sets it, against the commands' help."""

import re
import subprocess

import pytest

from harness import output_of


@pytest.fixture(scope="module")
def page():
    # Wide enough that no line is broken.
    command = ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=400n"]
    result = subprocess.run(command, input=output_of("--manual"), capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_it_has_the_name_and_the_version(page):
    assert re.search(r"^NAME\n +oriel - \w", page, re.MULTILINE)
    assert output_of("--version").strip() in page.strip().splitlines()[-1]


def test_each_command_has_all_of_its_help_and_no_other_flag(page):
    commands = re.findall(r"^  ([a-z]+) ", output_of("--help").partition("Examples:")[0], re.M)
    _, *parts = re.split(r"^   oriel (\w+) ", page, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    assert list(sections) == commands and "render" in commands
    for command, section in sections.items():
        text = output_of(command, "--help")
        description = text.splitlines()[0]
        flags, _, examples = text.partition("Examples:\n")
        assert description in section and examples.strip()
        for line in examples.splitlines():
            assert line.strip() in section
        listed = r"^ {%d}(?:-\w,)?(--[\w-]+)"
        expected = set(re.findall(listed % 2, flags, re.MULTILINE)) - {"--help"}
        assert set(re.findall(listed % 7, section, re.MULTILINE)) == expected
        for meaning in re.findall(r"^  (?!-h,).*  (\S.*)$", flags, re.MULTILINE):
            assert meaning.strip() in section
