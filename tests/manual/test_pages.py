"""What the manual's prose refers to exists."""

import functools
import json
import re

import pytest

from harness import ROOT, output_of
from samples import PAGES, prose_of

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    targets = re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page))
    for path, _, anchor in (target.partition("#") for target in targets):
        yield (page.parent / path).resolve() if path else page, anchor


def code_in(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose_of(page))]


@functools.cache
def printed(*words):
    return output_of(*words)


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in links_of(page):
        assert path.exists(), path
        assert not anchor or anchor in anchors_of(path), f"{path.name}#{anchor}"


def test_the_readme_lists_every_page_and_some_page_shows_every_picture():
    assert set(PAGES) - {path for path, _ in links_of(ROOT / "README.md")} == {ROOT / "README.md"}
    shown = {path for page in PAGES for path, _ in links_of(page)}
    assert not set(ROOT.glob("docs/images/**/*.*")) - shown


@each_page
def test_named_files_exist(page):
    folders = r"client_\w+|examples|protocol|renderer|schemas|server|shaders|tests|tools"
    for path in re.findall(rf"(?<![\w/.-])(?:{folders})/[\w./*-]*[\w*]", page.read_text()):
        assert any(ROOT.glob(path)), path


@each_page
def test_named_commands_have_those_flags(page):
    for span in code_in(page):
        if found := re.match(r"(?:tools/run )?oriel ([a-z]+)\b(.*)", span):
            for flag in re.findall(r"--[a-z-]+", found[2]):
                assert re.search(rf"{flag}\s", printed(found[1], "--help")), span


@each_page
def test_named_settings_exist(page):
    paths = {field["path"] for field in json.loads(printed("settings", "--json"))}
    groups = {path.partition(".")[0] for path in paths}
    for span in code_in(page):
        found = re.match(r"(\w+)\.(\w+)(=|$)", span)
        if found and found[1] in groups and found[2] not in ("md", "json", "fbs", "cpp", "hpp"):
            assert f"{found[1]}.{found[2]}" in paths
