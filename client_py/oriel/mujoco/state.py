"""One way to read an MjData, a list of them, or the stacked arrays of MJX and MuJoCo Warp."""

from collections.abc import Mapping, Sequence
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from .._mirroring import error


def _on_host(array: Any) -> NDArray[Any]:
    if hasattr(array, "cpu"):  # PyTorch
        array = array.detach().cpu()
    return np.asarray(array.numpy() if hasattr(array, "numpy") else array)


class State:
    """Each field is fetched when it is first asked for, since it may be on a GPU."""

    def __init__(self, model: Any, data: Any) -> None:
        self.datas: Sequence[Any] = ()
        """Empty for stacked arrays."""
        self._stacked = None
        self._fetched: dict[str, NDArray[Any]] = {}
        if isinstance(data, mujoco.MjData):
            self.datas = (data,)
        elif isinstance(data, Sequence) and data and isinstance(data[0], mujoco.MjData):
            self.datas = data
        else:
            self._stacked = data
        if not self.has("geom_xpos"):
            kinds = "an MjData, a list of them, or arrays such as geom_xpos"
            raise error("invalid_argument", "data", f"must be {kinds}, not {type(data).__name__}")
        self.count = len(self.datas)
        """Environments."""
        if not self.datas:
            shape = self._fetch("geom_xpos").shape
            self.count = int(np.prod(shape[:-2]))
            if self.count == 0:
                raise error("invalid_argument", "data.geom_xpos", "has no environments")
        self.get("geom_xpos", model.ngeom, 3)

    def has(self, name: str) -> bool:
        return bool(self.datas) or self._stacked_field(name) is not None

    def get(self, name: str, *shape: int) -> NDArray[Any]:
        """The field as (environments, *shape)."""
        array = self._fetch(name)
        try:
            return array.reshape(self.count, *shape)
        except ValueError:
            reason = f"has shape {array.shape}, but this model needs {(self.count, *shape)}"
            raise error("invalid_argument", f"data.{name}", reason) from None

    @property
    def time(self) -> float | None:
        """The first environment's, unless that has diverged."""
        if not self.has("time"):
            return None
        time = float(self.datas[0].time if self.datas else self._fetch("time").flat[0])
        return time if np.isfinite(time) else None

    def _stacked_field(self, name: str) -> Any:
        if isinstance(self._stacked, Mapping):
            return self._stacked.get(name)
        return getattr(self._stacked, name, None)

    def _fetch(self, name: str) -> NDArray[Any]:
        if name in self._fetched:
            return self._fetched[name]
        if not self.has(name):
            raise error("invalid_argument", f"data.{name}", "is missing")
        if len(self.datas) == 1:
            array: NDArray[Any] = getattr(self.datas[0], name)
        elif self.datas:
            array = np.concatenate([getattr(data, name) for data in self.datas])
        else:
            array = _on_host(self._stacked_field(name))
        self._fetched[name] = array
        return array


def rest_state(model: Any) -> State:
    """The model in its reference pose."""
    data = mujoco.MjData(model)
    for stage in ("kinematics", "comPos", "camlight", "flex", "tendon"):
        getattr(mujoco, f"mj_{stage}")(model, data)
    return State(model, data)
