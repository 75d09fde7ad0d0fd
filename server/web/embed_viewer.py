"""Writes the viewer's files into a C++ source: embed_viewer.py OUTPUT DEPFILE."""

import hashlib
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2] / "client_web"
# Files of other kinds are for tools.
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}


def is_served(path: Path) -> bool:
    parts = path.relative_to(ROOT).parts
    return not any(part.startswith(".") or part in ("tests", "node_modules") for part in parts)


def literal(data: bytes) -> str:
    plain = set(range(32, 127)) - set(b'"\\?')
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in data) + '"sv'


def entry(path: Path) -> str:
    data = path.read_bytes()
    url = f"/{path.relative_to(ROOT)}"
    tag = f'"{hashlib.sha256(data).hexdigest()[:32]}"'
    fields = [text.encode() for text in (url, TYPES[path.suffix], tag)] + [data]
    return "{" + ", ".join(map(literal, fields)) + "},\n"


def main() -> None:
    output, depfile = map(Path, sys.argv[1:])
    paths = sorted(filter(is_served, ROOT.rglob("*")))
    files = [path for path in paths if path.suffix in TYPES]
    output.write_text(
        '#include "server/web/files.hpp"\n'
        "using namespace std::string_view_literals;\n"
        "const std::vector<oriel::server::web::File>& oriel::server::web::viewer_files() {\n"
        f"static const std::vector<File> files{{\n{''.join(map(entry, files))}}};\n"
        "return files;\n}\n"
    )
    # A folder's time changes when a file is added to it or removed.
    inputs = [ROOT, *filter(Path.is_dir, paths), *files]
    escaped = (str(path).replace(" ", "\\ ") for path in inputs)
    depfile.write_text(f"{output}: {' '.join(escaped)}\n")


if __name__ == "__main__":
    main()
