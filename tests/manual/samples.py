"""The manual's pages, and the fenced samples in them."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Sample:
    page: Path
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"


def samples_of(page):
    text = page.read_text()
    for fence in FENCE.finditer(text):
        line = text.count("\n", 0, fence.start(2)) + 1
        yield Sample(page, line, fence[1] or "text", textwrap.dedent(fence[2]))


SAMPLES = [sample for page in PAGES for sample in samples_of(page)]


def written_in(language):
    return [sample for sample in SAMPLES if sample.language == language]


def prose_of(page):
    return FENCE.sub("", page.read_text())
