"""`meson install` of the existing build, used from outside. tools/check_install has the rest."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from harness import BUILD, DEADLINE, ROOT, SANITIZER

pytestmark = pytest.mark.skipif(bool(SANITIZER), reason="outside programs lack its runtime")

HIDE_CHECKOUT = [
    *("unshare", "--map-root-user", "--mount"),
    *("sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', ROOT),
]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=DEADLINE, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The installed tree, which is not where it was configured to be."""
    folder = tmp_path_factory.mktemp("installed")
    run("/usr/bin/meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder)
    (command,) = folder.glob("**/bin/oriel")
    return command.parents[1]


@pytest.fixture(scope="module")
def hiding():
    """What to put before a command so that it cannot see the checkout, where that is allowed."""
    allowed = subprocess.run([*HIDE_CHECKOUT, "true"], capture_output=True).returncode == 0
    return HIDE_CHECKOUT if allowed else []


def only(prefix, pattern):
    (path,) = prefix.rglob(pattern)
    return path


@pytest.fixture
def use(prefix, hiding, tmp_path):
    shutil.copytree(Path(__file__).with_name("outside"), tmp_path / "outside")
    kept = ("HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "MESA_SHADER_CACHE_DIR")
    environment = {name: os.environ[name] for name in kept if name in os.environ} | {
        "PATH": "/usr/bin",
        "CMAKE_PREFIX_PATH": prefix,
        "PKG_CONFIG_PATH": only(prefix, "oriel.pc").parent,
        "PYTHON": sys.executable,
        "PYTHONPATH": only(prefix, "py.typed").parents[1],
    }
    return lambda step, **more: run(
        *hiding, tmp_path / "outside/use", step, cwd=tmp_path, env=environment | more
    )


def test_the_checkout_is_out_of_reach(hiding):
    if not hiding:
        pytest.skip("needs user namespaces, so the other tests of installing can see the checkout")
    assert run(*hiding, "ls", "-A", ROOT) == ""


def test_the_command_renders(use, prefix):
    assert "rendering  works" in use("command", PATH=f"{prefix}/bin:/usr/bin")


def test_the_command_finds_its_window(use, prefix):
    assert "cannot open a window" in use("window", PATH=f"{prefix}/bin:/usr/bin")


@pytest.mark.parametrize("tool", ["cmake", "pkg-config"])
def test_an_outside_program_builds_and_finds_the_command_installed_with_it(use, tool):
    assert "the ball is 2 m away" in use(tool)


def test_the_module_renders_with_the_command_installed_with_it(use, prefix):
    assert f"rendered with {prefix}" in use("python")


def test_python_looks_where_the_package_goes(prefix):
    folder = only(prefix, "py.typed").parents[1]
    if prefix.parts[-2:] != ("usr", "local") or sysconfig.get_config_var("prefix") != "/usr":
        pytest.skip("needs the default prefix and the distribution's Python")
    searched = run(sys.executable, "-c", "import site; print(*site.getsitepackages())").split()
    assert f"/usr/local/{folder.relative_to(prefix)}" in searched


def test_the_other_files_are_installed(prefix):
    def names(folder, pattern):
        return {path.relative_to(folder) for path in folder.rglob(pattern)}

    package = only(prefix, "py.typed").parent
    assert names(package, "*.py") == names(ROOT / "client_py/oriel", "*.py")
    assert names(prefix / "share/oriel/schemas", "*") == names(ROOT / "schemas", "*.fbs")
    assert (prefix / "share/bash-completion/completions/oriel").exists()
    assert only(prefix, "LICENSE").read_text() == (ROOT / "LICENSE").read_text()


def test_each_program_has_the_commands_manual_page(prefix):
    page = run(prefix / "bin/oriel", "--manual")
    assert page.startswith(".TH ORIEL 1")
    for program in (prefix / "bin").iterdir():
        assert (prefix / f"share/man/man1/{program.name}.1").read_text() == page


def test_the_clients_need_no_gl(prefix):
    for library in (only(prefix, "liboriel.so"), *prefix.rglob("_oriel.*.so")):
        needed = run("ldd", library)
        assert "libssl" in needed
        assert not re.findall(r"lib(?:E?GL|OpenGL|glfw|X11)\S*", needed)


def test_the_library_exports_only_its_own_names(prefix):
    names = run("nm", "--dynamic", "--defined-only", only(prefix, "liboriel.so"))
    assert "_ZN5oriel6client7connect" in names
    assert [line for line in names.splitlines() if "5oriel" not in line] == []


def test_the_headers_need_only_each_other_and_the_standard_library(prefix):
    for header in (prefix / "include").rglob("*.hpp"):
        text = header.read_text()
        assert not re.findall(r"^#include <.*[./].*>", text, re.MULTILINE), header
        for name in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
            assert (header.parent / name).exists(), (header, name)


def test_every_header_that_the_cpp_page_names_is_installed(prefix):
    names = set(re.findall(r"client_cpp/[\w/]+\.hpp", (ROOT / "docs/cpp.md").read_text()))
    assert names
    assert [name for name in names if not (prefix / "include/oriel" / name).exists()] == []


def test_the_debian_packages_have_the_projects_version(prefix):
    version = run(prefix / "bin/oriel", "--version").split()[1]
    assert (ROOT / "debian/changelog").read_text().startswith(f"oriel ({version})")
    library = "liboriel" + version.rpartition(".")[0]
    assert f"\nPackage: {library}\n" in (ROOT / "debian/control").read_text()
