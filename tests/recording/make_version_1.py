"""How the files of version 1 were made. Every release must read them: never make them again."""

import sys
from pathlib import Path

import oriel

from recorded_runs import play_everything, play_outdoors

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    with oriel.record(folder / "version_1.oriel") as scene:
        for step in play_everything(scene):
            if step % 8 == 0:
                scene.flush()
    with oriel.record(folder / "version_1_outdoors.oriel") as scene:
        list(play_outdoors(scene, (0, 4)))
