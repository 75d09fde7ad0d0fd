"""Includes point one way, as docs/architecture.md says."""

import re
from pathlib import Path

import pytest

from harness import ROOT

# The project's folders that each may include, beside itself. The longest name counts.
BELOW = {
    "shaders": {"schemas"},
    "protocol": {"schemas", "shaders"},
    "renderer": {"schemas", "shaders", "protocol"},
    "server": {"schemas", "protocol", "renderer"},
    "client_cpp": {"schemas", "shaders", "protocol"},
    "client_cpp/viewer": {"protocol", "client_cpp"},
    "client_py": {"protocol", "client_cpp"},
    "examples": {"client_cpp"},
    "tools": {"schemas", "protocol", "renderer", "server", "client_cpp", "client_cpp/viewer"},
}

SOCKETS = r"(sys/(socket|un|epoll)\.h|netdb\.h|netinet/|boost/(asio|beast))"
GL = r"(glad|GL|GLES\w*|EGL|GLFW|X11)/"
HEAVY = r"(boost/(asio|beast)|nlohmann/|flatbuffers/|schemas/\w+_generated\.h|CLI/)"

# The only headers that bring in a heavy library, for the few files that do that library's work.
HEAVY_HEADERS = {
    "protocol/wire_reader.hpp": "protocol/",
    "protocol/wire_writer.hpp": "protocol/",
    "protocol/recording/unit.hpp": "protocol/recording/",
    "protocol/recording/node_parts.hpp": "protocol/recording/",
    "server/byte_stream.hpp": "server/",
    "client_cpp/import/gltf/json_checks.hpp": "client_cpp/import/gltf/",
}


@pytest.fixture(scope="module")
def includes():
    """What each source file includes itself."""
    return {
        str(path.relative_to(ROOT)): re.findall(
            r'^ *# *include *[<"](.+)[>"]', path.read_text(), re.M
        )
        for folder in BELOW
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".cpp", ".hpp", ".glsl") and "node_modules" not in path.parts
    }


def folder_of(path):
    known = [name for name in (*BELOW, "schemas", "tests") if path.startswith(f"{name}/")]
    return max(known, key=len, default=None)


def reached(includes, file):
    """All that a file includes, also through the project's headers."""
    found, waiting = set(), [file]
    while waiting:
        new = set(includes.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def users(includes, pattern, folders):
    return {
        file
        for file in includes
        if folder_of(file) in folders
        and any(re.match(pattern, name) for name in reached(includes, file))
    }


def test_no_folder_includes_one_above_or_beside_it(includes):
    assert {folder_of(file) for file in includes} == set(BELOW)
    wrong = [
        (file, name)
        for file, names in includes.items()
        for name in names
        if ".." in Path(name).parts
        or folder_of(name) not in {None, folder_of(file), *BELOW[folder_of(file)]}
    ]
    assert wrong == []


def test_protocol_and_renderer_have_no_sockets_but_what_both_ends_do_to_theirs(includes):
    assert users(includes, SOCKETS, {"protocol", "renderer"}) == {
        "protocol/tcp.hpp",
        "protocol/tls.cpp",
    }


def test_the_clients_have_no_asio(includes):
    assert users(includes, "boost/", {"client_cpp", "client_cpp/viewer", "client_py"}) == set()


def test_only_the_renderer_and_the_window_have_gl(includes):
    assert users(includes, GL, {"renderer"})
    assert users(includes, GL, set(BELOW) - {"renderer", "client_cpp/viewer"}) == {
        "tools/window/main.cpp"
    }


def test_heavy_libraries_stay_out_of_headers(includes):
    heavy = {
        file
        for file, names in includes.items()
        if file.endswith(".hpp") and any(re.match(HEAVY, name) for name in names)
    }
    assert heavy == set(HEAVY_HEADERS)
    for header, folder in HEAVY_HEADERS.items():
        reaching = users(includes, re.escape(header), set(BELOW))
        assert [file for file in reaching if not file.startswith(folder)] == []
