from collections.abc import Collection, Sequence
from typing import Any, Protocol

import numpy as np
from mujoco import MjData, MjModel, mjtObj
from numpy.typing import ArrayLike

from .._mirroring import Ints, error, wait_for_step
from .._oriel import Camera, Error, Scene, connect
from .cameras import Cameras
from .contacts import ContactMarks
from .deformables import deformables_of
from .frames import FrameMarks
from .lights import Lights
from .materials import Materials
from .pulling import Puller
from .rods import tendons_of
from .solids import Solids
from .stage import Stage
from .state import State, rest_state


class _Part(Protocol):
    def sync(self, state: State) -> None: ...


def _is_drawn_on_cpu(scene: Scene) -> bool:
    try:
        return scene.software
    except Error as problem:
        if problem.code != "invalid_argument":
            raise
        return False  # it goes straight to a file, and has no device


class Mirror:
    """Keeps an Oriel scene looking like a MuJoCo model. Only `steer` writes to the data.

    With no `scene`, it connects to the running daemon. All that it adds is named `name/...`.
    Environments of a batch are worlds, or with a `spacing`, stand that many metres apart on a grid.
    `groups` are the groups that pictures show by default. With `lights=False` the scene's lighting
    and background are left alone. `reflections` shows a floor's `reflectance`, which may double the
    cost of a picture: by default, unless the daemon renders on the CPU. With `cameras=False` the
    model's cameras join the scene only when `camera` is asked for them.
    """

    def __init__(
        self,
        model: MjModel,
        scene: Scene | None = None,
        *,
        name: str = "mujoco",
        spacing: float | None = None,
        groups: Collection[int] = (0, 1, 2),
        sites: bool = True,
        tendons: bool = True,
        contacts: bool = False,
        frames: bool = False,
        lights: bool = True,
        cameras: bool = True,
        reflections: bool | None = None,
    ) -> None:
        if not isinstance(model, MjModel):
            reason = f"must be a mujoco.MjModel, not {type(model).__name__}"
            raise error("invalid_argument", "model", reason)
        if spacing is not None and not 0 <= spacing < np.inf:
            raise error("out_of_range", "spacing", f"must be finite and 0 or more, not {spacing}")
        self.model = model
        self.scene = connect() if scene is None else scene
        self._name, self._spacing, self._groups = name, spacing, frozenset(groups)
        self._shows = {
            "sites": sites,
            "tendons": tendons,
            "contacts": contacts,
            "lights": lights,
            "cameras": cameras,
        }
        self._shows["frames"] = frames
        if reflections is None:  # asking for the device waits for the daemon
            reflections = (
                lights and model.mat_reflectance.any() and not _is_drawn_on_cpu(self.scene)
            )
        self._reflections = bool(reflections)
        self._state = rest_state(model)
        self._puller = Puller()
        self._build()

    def sync(self, data: Any, *, commit: bool = True) -> None:
        """Shows an MjData, a list of them, or stacked arrays, as one step at their time.

        Stacked arrays are an object or a dict with MjData's names, such as MJX's or MuJoCo Warp's
        data. With `commit=False` the step stays open for more edits.
        """
        self._state = State(self.model, data)
        if self._state.count != self._stage.count:
            self.rebuild()
        else:
            self._show(self._state)
        if commit:
            self.scene.commit(time=self._state.time)

    def steer(self, data: Any) -> None:
        """Call it before each step, to let viewers pause, single-step and pull bodies. It waits
        while they have paused. A pull sets the body's `xfrc_applied`, or moves a mocap body, and
        needs MjData."""
        wait_for_step(self.scene, lambda: self.sync(data))
        datas = [data] if isinstance(data, MjData) else data if isinstance(data, Sequence) else []
        if datas:
            self._puller.apply(self._stage, datas)

    def camera(
        self, camera: Any = None, size: tuple[int, int] | None = None, environment: int = 0
    ) -> Camera:
        """One of the model's cameras, by name or number, which moves with later steps; or an
        MjvCamera; or by default MuJoCo's free camera. `size` is (width, height), by default the
        camera's resolution or else the model's offscreen size."""
        if not 0 <= environment < self._stage.count:
            reason = f"must be from 0 to {self._stage.count - 1}, not {environment}"
            raise error("out_of_range", "environment", reason)
        return self._cameras.get(camera, size, environment, self._state)

    @property
    def camera_names(self) -> list[str]:
        return [name for name in self._cameras.names() if name]

    def segmentation(self, ids: ArrayLike) -> Ints:
        """For an id image, what MuJoCo's renderer gives: each object's number and its mjtObj, or
        (-1, -1)."""
        return self._stage.look_up(ids)[..., :2]

    def geoms(self, ids: ArrayLike) -> Ints:
        """The geom that each id shows, or -1."""
        found = self._stage.look_up(ids)
        return np.where(found[..., 1] == int(mjtObj.mjOBJ_GEOM), found[..., 0], -1)

    def bodies(self, ids: ArrayLike) -> Ints:
        """The body of the geom or site that each id shows, or -1."""
        return self._stage.look_up(ids)[..., 2]

    def environments(self, ids: ArrayLike) -> Ints:
        """The environment that each id is in; -1 for what they share, and for other ids."""
        return self._stage.look_up(ids)[..., 3]

    def rebuild(self) -> None:
        """Reads the model again, after a change to sizes, textures, meshes or lights. Ids change,
        and cameras must be asked for again."""
        self.remove()
        self._build()

    def remove(self) -> None:
        """Takes all that it added out of the scene's next step."""
        if self._marks:
            self._marks.remove()
        self._stage.root.remove()
        self._materials.remove()
        if self._lights:
            self._lights.remove()

    def _build(self) -> None:
        model, shows = self.model, self._shows
        rest = rest_state(model)
        stage = Stage(self.scene, model, self._name, self._state.count, self._spacing, self._groups)
        self._stage, self._materials = stage, Materials(stage)
        self._cameras = Cameras(stage, rest)
        self._parts: list[_Part] = [Solids(stage, self._materials, "geom"), self._cameras]
        self._parts += deformables_of(stage, self._materials, rest)
        if shows["sites"]:
            self._parts.append(Solids(stage, self._materials, "site"))
        if shows["tendons"]:
            self._parts += tendons_of(stage, self._materials)
        if shows["contacts"]:
            self._parts.append(ContactMarks(stage))
        self._marks = FrameMarks(stage) if shows["frames"] else None
        self._lights = Lights(stage, rest, self._reflections) if shows["lights"] else None
        self._parts += filter(None, [self._marks, self._lights])
        if shows["cameras"]:  # last, so that a geom keeps a name which a camera shares
            self._cameras.publish()
        if not self._state.datas:  # stacked arrays may leave parts out
            self._show(State(model, [*rest.datas] * stage.count))
        self._show(self._state)

    def _show(self, state: State) -> None:
        for part in self._parts:
            part.sync(state)
