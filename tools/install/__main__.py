"""The `oriel` command of a wheel, which is also `python -m oriel`."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    """Becomes the program that the wheel carries."""
    program = Path(__file__).with_name("native") / "bin/oriel"
    if not program.exists():
        sys.exit("oriel: this wheel was built with -Ddaemon=disabled, so it has no command")
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
