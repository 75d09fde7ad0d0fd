"""Contact points and forces, worked out for all contacts at once."""

from typing import Any

import numpy as np
from mujoco import mjtCone

from .._mirroring import Floats, error, linear
from .._oriel import Contacts
from .stage import Stage
from .state import State

_NONE = np.empty((0, 3))


def contacts_of(model: Any, data: Any) -> tuple[Floats, Floats]:
    """The point of each contact that the solver saw, and its force in the world's frame. As in
    MuJoCo's viewer, that is the force on the later of the two bodies."""
    contact = data.contact
    active = np.flatnonzero(contact.efc_address >= 0)
    if len(active) == 0:
        return _NONE, _NONE
    dims = contact.dim[active, None]
    pyramidal = model.opt.cone == mjtCone.mjCONE_PYRAMIDAL
    counts = np.maximum(2 * (dims - 1), 1) if pyramidal else dims
    places = np.arange(10)
    rows = data.efc_force.take(contact.efc_address[active, None] + places, mode="clip")
    rows *= places < counts
    local = rows[:, :3]
    if pyramidal:
        # Each pair of the pyramid's edges is the normal, plus and minus one direction of friction.
        sliding = (rows[:, 0:4:2] - rows[:, 1:4:2]) * contact.friction[active, :2] * (dims > 1)
        local = np.column_stack([rows.sum(axis=1), sliding])
    forces = np.einsum("ci,cij->cj", local, contact.frame[active].reshape(-1, 3, 3))
    # A flex has the geom -1, and comes after all bodies.
    bodies = np.append(model.geom_bodyid, model.nbody)[contact.geom[active]]
    return contact.pos[active], np.where(bodies[:, :1] > bodies[:, 1:], -forces, forces)


class ContactMarks:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        model = stage.model
        width = model.vis.scale.forcewidth * model.stat.meansize
        scale = model.vis.map.force / model.stat.meanmass if model.stat.meanmass > 0 else 0.01
        self._node = stage.scene.add(
            stage.free_name("contacts"),
            Contacts(_NONE, _NONE, width, scale),
            color=linear(model.vis.rgba.contactpoint),
            parent=stage.root,
        )

    def sync(self, state: State) -> None:
        stage = self._stage
        if not state.datas:
            reason = "contacts need MjData, such as mjx.get_data gives, not stacked arrays"
            raise error("invalid_argument", "data", reason)
        points, forces = zip(*(contacts_of(stage.model, data) for data in state.datas), strict=True)
        environments = np.repeat(np.arange(state.count), [len(each) for each in points])
        self._node.set(
            np.concatenate(points) + stage.offsets[environments],
            np.concatenate(forces),
            world=stage.worlds(environments),
        )
