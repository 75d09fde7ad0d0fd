"""Makes a wheel's native files: bundle.py PATCHELF MODULE_COPY FOLDER MODULE PROGRAM...

FOLDER gets the programs, the shared libraries that they and the module need, and their licences.
MODULE_COPY will be installed beside it. docs/install.md says which libraries stay behind, and why.
"""

import hashlib
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

# The machine's GL driver and window system load these too, and need that machine's own.
LEFT_TO_THE_SYSTEM = re.compile(
    r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|stdc\+\+|gcc_s|z|GL|GLX|OpenGL|X11|wayland-.*))\.so"
)
# libglvnd, which loads the driver. A process must hold one copy, so it keeps its usual names.
DISPATCHERS = ("libEGL.so.1", "libGLdispatch.so.0")
# The Debian packages whose headers, generated code or font are compiled in.
COMPILED_IN = Path(__file__).with_name("compiled_in.txt").read_text().split()


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@dataclass
class Bundle:
    patchelf: Path
    folder: Path
    # The name in the bundle of each library that has been copied.
    libraries: dict[Path, str] = field(default_factory=dict)

    def add_binary(self, source: Path, copy: Path, way_to_libraries: str) -> None:
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
        copy.chmod(0o755)
        found = dict(re.findall(r"(\S+) => (/.*) \(0x", output_of("ldd", source)))
        for name in output_of(self.patchelf, "--print-needed", source).split():
            if LEFT_TO_THE_SYSTEM.match(name):
                continue
            if name not in found:
                sys.exit(f"{source} needs {name}: put its folder on LD_LIBRARY_PATH")
            bundled = self.add_library(name, Path(found[name]).resolve())
            output_of(self.patchelf, "--replace-needed", name, bundled, copy)
        output_of(self.patchelf, "--set-rpath", f"$ORIGIN/{way_to_libraries}", copy)

    def add_library(self, name: str, source: Path) -> str:
        if source not in self.libraries:
            if name not in DISPATCHERS:
                # The loader knows a library by its name, and another package in the same process
                # may need another version of it.
                digest = hashlib.sha256(source.read_bytes()).hexdigest()[:8]
                name = name.replace(".so", f"-{digest}.so", 1)
            self.libraries[source] = name
            self.add_binary(source, self.folder / "lib" / name, ".")
            output_of(self.patchelf, "--set-soname", name, self.folder / "lib" / name)
        return self.libraries[source]


def packages_of(library: Path) -> list[str]:
    # dpkg lists some files of /usr/lib under /lib.
    query = ["dpkg-query", "--search", "*" + str(library).removeprefix("/usr")]
    listed = subprocess.run(query, capture_output=True, text=True, check=False).stdout
    return re.findall(r"^[^:\s]+(?=:)", listed, re.MULTILINE)


def copy_licences(libraries: list[Path], folder: Path) -> None:
    """Debian's copyright file for each package, and the licences that those refer to."""
    folder.mkdir()
    has_dpkg = shutil.which("dpkg-query") is not None
    owners = {library: packages_of(library) if has_dpkg else [] for library in libraries}
    for package in {*COMPILED_IN, *(name for names in owners.values() for name in names)}:
        notice = Path("/usr/share/doc", package, "copyright")
        if not notice.exists():
            continue
        shutil.copyfile(notice, folder / package)
        for name in re.findall(rb"/usr/share/common-licenses/[\w.-]*\w", notice.read_bytes()):
            if (licence := Path(name.decode())).exists():
                shutil.copyfile(licence, folder / licence.name)
    index = (
        f"{library.name}: {', '.join(names) or 'no licence found; add it before passing this on'}\n"
        for library, names in sorted(owners.items())
    )
    (folder / "INDEX").write_text("".join(index))


def main() -> None:
    patchelf, module_copy, folder, module, *programs = map(Path, sys.argv[1:])
    shutil.rmtree(folder, ignore_errors=True)
    bundle = Bundle(patchelf, folder)
    bundle.add_binary(module, module_copy, f"{folder.name}/lib")
    for program in programs:
        bundle.add_binary(program, folder / "bin" / program.name, "../lib")
    copy_licences(list(bundle.libraries), folder / "licenses")


if __name__ == "__main__":
    main()
