"""Copies headers, with all that they include: public_headers.py FOLDER DEPFILE HEADER...

The copies include each other by relative paths, so that a user's own "protocol/error.hpp" is never
taken for Oriel's.
"""

import os
import re
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'(?<=^#include ")[^"]+', re.MULTILINE)


def copy_header(name: Path, folder: Path, copied: set[Path]) -> None:
    if name in copied:
        return
    copied.add(name)
    text = (ROOT / name).read_text(encoding="utf-8")
    for included in INCLUDE.findall(text):
        copy_header(Path(included), folder, copied)
    text = INCLUDE.sub(lambda match: os.path.relpath(match[0], name.parent), text)
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")


def main() -> None:
    folder, depfile, *headers = map(Path, sys.argv[1:])
    shutil.rmtree(folder, ignore_errors=True)
    copied: set[Path] = set()
    for header in headers:
        copy_header(header.resolve().relative_to(ROOT), folder, copied)
    escaped = (str(ROOT / name).replace(" ", "\\ ") for name in sorted(copied))
    depfile.write_text(f"{folder}: {' '.join(escaped)}\n")


if __name__ == "__main__":
    main()
