"""MuJoCo's cameras as the scene's. Each rides on a node of its name."""

from typing import Any

import mujoco
import numpy as np

from .._mirroring import Floats, error, quaternions
from .._oriel import Camera, Node
from .stage import Stage
from .state import State

# MuJoCo's cameras look along -Z, with Y up.
_FROM_OPENCV = np.diag([1.0, -1.0, -1.0, 1.0])
# Each costs a call in every step, so any further ones get a node only when they are asked for.
_MOST_UNASKED = 16


def gaze(azimuth: float, elevation: float) -> Floats:
    """The way that a free camera looks, from its angles in degrees."""
    around, up = np.radians([azimuth, elevation])
    return np.array([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)])


class Cameras:
    def __init__(self, stage: Stage, rest: State) -> None:
        self._stage = stage
        self._rest = rest.datas[0]
        self._carriers: dict[int, Node] = {}
        self._asked = False
        self._sent: dict[int, bytes] = {}
        self._wxyz = np.empty(4)

    def names(self) -> list[str]:
        stage = self._stage
        return [stage.object_name(mujoco.mjtObj.mjOBJ_CAMERA, i) for i in range(stage.model.ncam)]

    def get(self, camera: Any, size: tuple[int, int] | None, world: int, state: State) -> Camera:
        if camera is None or isinstance(camera, mujoco.MjvCamera):
            if camera is None or camera.type != mujoco.mjtCamera.mjCAMERA_FIXED:
                return self._free(camera, size or self._default_size(), world, state)
            camera = camera.fixedcamid
        index = self._index(camera)
        state.get("cam_xpos", self._stage.model.ncam, 3)  # refuses before anything is added
        self._asked = True
        if index not in self._carriers:
            self._add_carrier(index)
            self.sync(state)
        return self._fixed(index, size, parent=self._carriers[index], world=world)

    def publish(self) -> None:
        """Makes the named ones the scene's, for viewers, recordings and `--camera`."""
        for index in [i for i, name in enumerate(self.names()) if name][:_MOST_UNASKED]:
            self._add_carrier(index)

    def sync(self, state: State) -> None:
        if not self._carriers or not (
            self._asked or (state.has("cam_xpos") and state.has("cam_xmat"))
        ):
            return
        if len(state.datas) == 1:
            self._sync_one(state.datas[0].cam_xpos, state.datas[0].cam_xmat)
            return
        self._sent.clear()
        count = self._stage.model.ncam
        xyz = self._stage.placed(state.get("cam_xpos", count, 3))
        wxyz = quaternions(state.get("cam_xmat", count, 9)).reshape(state.count, count, 4)
        for index, carrier in self._carriers.items():
            carrier.set_poses(xyz[:, index], wxyz=wxyz[:, index])

    def _sync_one(self, positions: Floats, matrices: Floats) -> None:
        """For so few numbers, each call of numpy's would cost more than all of this."""
        for index, carrier in self._carriers.items():
            xyz, matrix = positions[index], matrices[index]
            if (pose := xyz.tobytes() + matrix.tobytes()) != self._sent.get(index):
                mujoco.mju_mat2Quat(self._wxyz, matrix)
                carrier.set_poses(xyz, wxyz=self._wxyz)
                self._sent[index] = pose

    def _default_size(self) -> tuple[int, int]:
        screen = self._stage.model.vis.global_
        return screen.offwidth, screen.offheight

    def _clipping(self) -> dict[str, Any]:
        model = self._stage.model
        extent = model.stat.extent
        return {"near": model.vis.map.znear * extent, "far": model.vis.map.zfar * extent}

    def _fixed(self, index: int, size: tuple[int, int] | None = None, **options: Any) -> Camera:
        own = tuple(self._stage.model.cam_resolution[index].tolist())
        width, height = size = size or (own if min(own) > 1 else self._default_size())
        options |= self._clipping()
        lens = self._lens(index)
        tall = lens.frustum_top - lens.frustum_bottom
        if lens.orthographic:
            return Camera.orthographic((0, 0, 0), (0, 0, -1), tall, size, (0, 1, 0), **options)
        # Pixels a metre, on the near plane.
        down = height / tall
        across = width / (2 * lens.frustum_width) if lens.frustum_width else down
        K = [
            [across * lens.frustum_near, 0, (width - 1) / 2 - across * lens.frustum_center],
            [0, down * lens.frustum_near, down * lens.frustum_top - 0.5],
            [0, 0, 1],
        ]
        return Camera.from_intrinsics(K, size, _FROM_OPENCV, **options)

    def _lens(self, index: int) -> Any:
        """The frustum as MuJoCo works it out."""
        camera, scene = mujoco.MjvCamera(), mujoco.MjvScene()
        camera.type, camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, index
        mujoco.mjv_updateCamera(self._stage.model, self._rest, camera, scene)
        return scene.camera[0]

    def _index(self, camera: str | int) -> int:
        names = self.names()
        if camera and camera in names:
            return names.index(str(camera))
        if isinstance(camera, int | np.integer) and 0 <= camera < len(names):
            return int(camera)
        known = ", ".join(repr(name or index) for index, name in enumerate(names[:12])) or "none"
        raise error("unknown_name", "camera", f"the model has no camera {camera!r}; it has {known}")

    def _add_carrier(self, index: int) -> None:
        stage = self._stage
        name = stage.object_name(mujoco.mjtObj.mjOBJ_CAMERA, index) or "camera"
        # A camera finds its instance by world, also where all worlds show the same.
        worlds = np.arange(stage.count) if stage.count > 1 else None
        self._carriers[index] = stage.scene.add(
            stage.free_name(name), parent=stage.root, world=worlds, camera=self._fixed(index)
        )

    def _free(self, camera: Any, size: tuple[int, int], world: int, state: State) -> Camera:
        stage, model = self._stage, self._stage.model
        if camera is None:
            camera = mujoco.MjvCamera()
            mujoco.mjv_defaultFreeCamera(model, camera)
        target = camera.lookat
        if camera.type == mujoco.mjtCamera.mjCAMERA_TRACKING:
            target = state.get("subtree_com", model.nbody, 3)[world, camera.trackbodyid]
        target = target + stage.offsets[world]
        eye = target - camera.distance * gaze(camera.azimuth, camera.elevation)
        up = gaze(camera.azimuth, camera.elevation + 90)
        make = Camera.orthographic if model.vis.global_.orthographic else Camera.look_at
        world = 0 if stage.side_by_side else world
        return make(eye, target, model.vis.global_.fovy, size, up, world=world, **self._clipping())
