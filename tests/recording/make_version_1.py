"""How version_1.oriel was made. Every release must read that file: never make it again."""

import sys

import oriel

from recorded_runs import play_everything

if __name__ == "__main__":
    with oriel.record(sys.argv[1]) as scene:
        for step in play_everything(scene):
            if step % 8 == 0:
                scene.flush()
