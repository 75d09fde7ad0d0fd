import warnings
from collections import deque
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pybullet_data
from numpy.typing import ArrayLike

from .._mirroring import (
    DAYLIGHT,
    FULL_LIGHT,
    PALE_BACKGROUND,
    Floats,
    Ints,
    error,
    rotate,
    wait_for_step,
)
from .._oriel import Camera, Contacts, Node, Scene, connect
from .batches import Batch, BatchMaker, likeness
from .frames import FrameMarks
from .physics import BASE, Physics, Visual, multiply

# Bodies whose shapes are read again at each step, in turn, to notice new colours and reused ids.
_CHECKS = 16
_LIGHTING = {
    **DAYLIGHT,
    **PALE_BACKGROUND,
    "sun.intensity": FULL_LIGHT,
    "sun.color": (1, 0.97, 0.92),
}


class Mirror:
    """Keeps an Oriel scene looking like a PyBullet simulation.

    `client` is what `pybullet.connect` gave, or a BulletClient. With no `scene`, it connects to the
    running daemon. All that it adds is named `name/...`. Mesh files with relative names are sought
    in the working folder, `search_paths` and pybullet_data. Contact arrows are `force_scale` metres
    for each newton. With `lights=False` the scene's lighting is left alone.
    """

    def __init__(
        self,
        client: Any = 0,
        scene: Scene | None = None,
        *,
        name: str = "pybullet",
        search_paths: Iterable[str | PathLike[str]] = (),
        contacts: bool = False,
        frames: bool = False,
        force_scale: float = 0.01,
        lights: bool = True,
    ) -> None:
        self._physics = Physics(client)
        self.scene = connect() if scene is None else scene
        self._root = self.scene.add(name)
        folders = [Path(), *map(Path, search_paths), Path(pybullet_data.getDataPath())]
        self._maker = BatchMaker(self.scene, self._root, self._physics, folders)
        self._settings = _LIGHTING if lights else {}
        self.scene.set(self._settings)
        self._contacts = None
        if contacts:
            marks = Contacts(np.empty((0, 3)), scale=force_scale)
            self._contacts = self.scene.add(f"{name}/contacts", marks, parent=self._root)
        self._marks = None
        if frames:
            self._marks = FrameMarks(self.scene, self._root, self._maker.free_name, self._physics)
        self._link_counts: dict[int, int] = {}
        self._shape_data: dict[int, tuple[Any, ...]] = {}
        self._to_check: deque[int] = deque()
        self._batches: list[Batch] = []
        self._visuals: dict[int, list[Visual]] = {}
        self._frames: dict[tuple[int, int], Node] = {}
        self._sent: Floats
        self._plan()
        self.sync(commit=False)

    def sync(self, time: float | None = None, *, check: bool = False, commit: bool = True) -> None:
        """Shows the simulation as one step, at `time` seconds, which PyBullet does not keep.

        Added and removed bodies show at once. In a scene of over 16 bodies, a new colour or a body
        that has taken a removed one's id may take some steps, unless `check` is true.
        With `commit=False` the step stays open for more edits.
        """
        self._notice_changes(check)
        frames = self._physics.poses(self._links)[self._rows]
        turns = frames[:, [6, 3, 4, 5]]
        poses = np.concatenate(
            [frames[:, :3] + rotate(turns, self._xyz), multiply(turns, self._wxyz)], axis=1
        )
        # Most of a scene is often at rest.
        moved = np.logical_or.reduceat((poses != self._sent).any(axis=1), self._starts[:-1])
        self._sent = poses
        for index in np.flatnonzero(moved).tolist():
            own = poses[self._starts[index] : self._starts[index + 1]]
            self._nodes[index].set_poses(own[:, :3], wxyz=own[:, 3:])
        if self._contacts:
            self._contacts.set(*self._physics.contacts())
        if self._marks:
            self._marks.sync()
        if commit:
            self.scene.commit(time=time)

    def steer(self) -> None:
        """Call it before each step, to let viewers pause, single-step and pull bodies. It waits
        while they have paused."""
        wait_for_step(self.scene, self.sync)
        if not (drag := self.scene.drag()):
            return
        self._notice_changes(check=False)
        for batch in self._batches:
            if batch.node.name == drag.node and drag.index < len(batch.visuals):
                if visual := batch.visuals[drag.index]:
                    self._physics.pull(visual, np.array(drag.local), np.array(drag.target))
                return

    def frame(self, body: int, link: int = BASE) -> Node:
        """A node that moves with the link, to carry cameras and shapes of your own."""
        self._notice_changes(check=False)
        if not BASE <= link < self._link_counts.get(body, BASE):
            raise error("unknown_name", "body", f"there is no body {body} with a link {link}")
        if (body, link) not in self._frames:
            name = self._maker.free_name(f"{self._physics.link_name(body, link)} frame")
            self._frames[body, link] = self.scene.add(name, parent=self._root)
            self._plan()
            self.sync(commit=False)
        return self._frames[body, link]

    def segmentation(self, ids: ArrayLike) -> Ints:
        """For an id image, what getCameraImage gives when it is asked for link indices:
        body + ((link + 1) << 24), or -1."""
        distinct, places = np.unique(ids, return_inverse=True)
        codes = np.full(len(distinct), -1, np.int32)
        batches = {batch.node.name: batch for batch in self._batches}
        for found, (name, index) in self.scene.names(distinct).items():
            if name in batches and (visual := batches[name].visuals[index]):
                codes[np.searchsorted(distinct, found)] = visual.body + ((visual.link + 1) << 24)
        return codes[places].reshape(np.shape(ids))

    def bodies(self, ids: ArrayLike) -> Ints:
        """The body that each id shows, or -1."""
        codes = self.segmentation(ids)
        return np.where(codes < 0, -1, codes & 0xFFFFFF)

    @staticmethod
    def camera(view: ArrayLike, projection: ArrayLike, size: tuple[int, int]) -> Camera:
        """From the matrices that getCameraImage takes, for a perspective camera."""
        matrices = [np.asarray(given, float) for given in (view, projection)]
        if any(matrix.size != 16 for matrix in matrices):
            raise error("invalid_argument", "camera", "view and projection must be 16 numbers each")
        seen, p = (matrix.reshape(4, 4).T for matrix in matrices)
        if p[3, 2] != -1:
            raise error("invalid_argument", "projection", "must be a perspective one")
        x, y = np.divide(size, 2)
        K = [
            [x * p[0, 0], 0, x * (1 - p[0, 2]) - 0.5],
            [0, y * p[1, 1], y * (1 + p[1, 2]) - 0.5],
            [0, 0, 1],
        ]
        pose = np.eye(4)
        pose[:3, :3] = seen[:3, :3].T * (1, -1, -1)
        pose[:3, 3] = -seen[:3, :3].T @ seen[:3, 3]
        near = p[2, 3] / (p[2, 2] - 1)
        far = p[2, 3] / (p[2, 2] + 1) if p[2, 2] < -1 else None
        return Camera.from_intrinsics(K, size, pose, near=near, far=far)

    def remove(self) -> None:
        """Takes all that it added out of the scene's next step."""
        for batch in self._batches:
            batch.node.remove()  # with a file's materials
        if self._marks:
            self._marks.remove()
        self._root.remove()
        self._maker.material.remove()
        self.scene.set(dict.fromkeys(self._settings))

    def _notice_changes(self, check: bool) -> None:
        link_counts = self._physics.bodies()
        gone = []
        if link_counts != self._link_counts:
            gone = [b for b, count in self._link_counts.items() if link_counts.get(b) != count]
            self._link_counts = link_counts
            self._to_check = deque(link_counts)
            check = True
        for body in gone:
            del self._shape_data[body]
        changed = {}
        for _ in range(len(link_counts) if check else min(_CHECKS, len(link_counts))):
            body = self._to_check[0]
            self._to_check.rotate(-1)
            if (data := self._physics.shape_data(body)) != self._shape_data.get(body):
                self._shape_data[body] = changed[body] = data
        if gone or changed:
            self._update(gone, changed)

    def _update(self, gone: list[int], changed: dict[int, tuple[Any, ...]]) -> None:
        successors: dict[Visual | None, Visual | None] = {}
        arrivals = []
        for body in gone:
            successors |= dict.fromkeys(self._visuals.pop(body, ()))
        for body, link in [key for key in self._frames if key[0] in gone]:
            self._frames.pop((body, link)).remove()
        for body, data in changed.items():
            if self._physics.is_soft(body):
                warnings.warn(f"body {body} is not shown: it is a soft body", stacklevel=4)
                data = ()
            before, now = self._visuals.get(body, []), self._physics.visuals(data)
            self._visuals[body] = now
            if list(map(likeness, before)) == list(map(likeness, now)):
                successors |= zip(before, now, strict=True)
            else:
                successors |= dict.fromkeys(before)
                arrivals += now
        for batch in self._batches:
            if any(visual in successors for visual in batch.visuals):
                batch.visuals = [successors.get(visual, visual) for visual in batch.visuals]
                batch.show() if any(batch.visuals) else batch.node.remove()
        self._batches = [batch for batch in self._batches if any(batch.visuals)]
        self._batches += self._maker.make(arrivals)
        self._plan()

    def _plan(self) -> None:
        """Lists the links to ask for, and where on them every instance is."""
        self._nodes = [batch.node for batch in self._batches] + list(self._frames.values())
        riders: list[tuple[int, int, Floats, Floats]] = []
        for batch in self._batches:
            living = next(filter(None, batch.visuals))
            for visual in (visual or living for visual in batch.visuals):
                riders.append((visual.body, visual.link, visual.xyz, visual.wxyz))
        for body, link in self._frames:
            riders.append((body, link, *self._physics.link_frame(body, link).values()))
        self._links: dict[int, list[int]] = {}
        for body, link in sorted({rider[:2] for rider in riders}):
            self._links.setdefault(body, []).extend([link] * (link != BASE))
        asked = ((body, link) for body, links in self._links.items() for link in (BASE, *links))
        rows = {key: row for row, key in enumerate(asked)}
        self._rows = np.array([rows[rider[:2]] for rider in riders], int)
        self._xyz = np.array([rider[2] for rider in riders]).reshape(-1, 3)
        self._wxyz = np.array([rider[3] for rider in riders]).reshape(-1, 4)
        self._starts = np.cumsum([0, *(node.count for node in self._nodes)])
        self._sent = np.full((len(riders), 7), np.nan)
        if self._marks:
            self._marks.plan(self._link_counts)
