"""Writes the manual's C++ samples as one program: cpp_samples.py OUT.cpp OUT.d

Its argument names a sample. Each is the body of a method, so it sees what given.hpp offers.
"""

import re
import sys
from pathlib import Path

from samples import PAGES, ROOT, written_in

INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)


def definition(number, sample):
    # The compiler then names the page and its line.
    body = f'#line {sample.line} "{sample.page}"\n{INCLUDE.sub("", sample.text)}'
    if "int main(" in body:
        body = body.replace("int main(", "void run(")
        return f"struct Sample{number} {{\n{body}}};\n"
    return f"struct Sample{number} : Given {{\nvoid run() {{\n{body}}}\n}};\n"


def program(samples):
    includes = sorted({line for sample in samples for line in INCLUDE.findall(sample.text)})
    calls = [
        f'if (name == "{sample}") return run_sample<Sample{number}>();'
        for number, sample in enumerate(samples)
    ]
    return "\n".join(
        [
            "// NOLINTBEGIN",
            *includes,
            '#include "tests/manual/given.hpp"',
            *(definition(number, sample) for number, sample in enumerate(samples)),
            "int main(int, char** argv) {",
            "const std::string_view name = argv[1];",
            *calls,
            "return 2;\n}",
            "// NOLINTEND\n",
        ]
    )


if __name__ == "__main__":
    source, dependencies = sys.argv[1:]
    Path(source).write_text(program(written_in("cpp")))
    # The folder changes when a page is added.
    inputs = [str(path).replace(" ", "\\ ") for path in (ROOT / "docs", *PAGES)]
    Path(dependencies).write_text(f"{source}: {' '.join(inputs)}\n")
