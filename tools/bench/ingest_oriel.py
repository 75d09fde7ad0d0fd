"""What publishing 1,000 poses a step costs a Python caller, and what a lossless one sustains."""

import json
import time

import numpy as np
import oriel

import scenes as S
import timing


def publish(lossless: bool) -> tuple[float, float]:
    """The median microseconds a step, and poses a second up to the end of the final flush."""
    w = S.make("pile_1k")
    pos, quat = w.pos.astype(np.float32), w.quat.astype(np.float32)
    with oriel.local(lossless=lossless) as scene:
        node = scene.add("bodies", oriel.Sphere(radius=S.HALF), count=len(w.shape))
        scene.commit()
        scene.flush()

        def step(k: int) -> None:
            node.set_poses(pos[k], wxyz=quat[k])
            scene.commit()

        start = time.perf_counter()
        ms = timing.time_steps(step, seconds=1.5)
        scene.flush()
        return float(np.median(ms)) * 1e3, len(ms) * len(w.shape) / (time.perf_counter() - start)


if __name__ == "__main__":
    caller_us, _ = publish(lossless=False)
    _, rate = publish(lossless=True)
    figures = {"caller_us_per_step": round(caller_us, 2), "poses_per_s": round(rate)}
    print(json.dumps({"peer": "oriel_python", "workload": "ingest", **figures}))
