"""What a PyBullet client tells about its bodies."""

import functools
import os
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pybullet

from .._mirroring import Floats, error, rotate, spring, turn_z_to, unit

BASE = -1
_SOFT_BODY = 3
# Along each side of a height field. They fall on every sample of one that has 256 a side.
_SOUNDINGS = 511
_MOST_BODIES_PASSED = 32
_IDENTITY = ((0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0))


@dataclass(frozen=True, eq=False)
class Visual:
    body: int
    link: int
    kind: int
    size: tuple[float, float, float]
    file: str
    rgba: tuple[float, float, float, float]
    textured: bool
    xyz: Floats
    """In the frame of the link's centre of mass, which is the one that PyBullet reports."""
    wxyz: Floats


def multiply(a: Floats, b: Floats) -> Floats:
    """Quaternions w, x, y, z."""
    w = a[..., :1] * b[..., :1] - np.einsum("...i,...i", a[..., 1:], b[..., 1:])[..., None]
    xyz = a[..., :1] * b[..., 1:] + b[..., :1] * a[..., 1:] + np.cross(a[..., 1:], b[..., 1:])
    return np.concatenate([w, xyz], axis=-1)


def _into(frame: Any, xyz: Any, xyzw: Any) -> dict[str, Any]:
    xyz, xyzw = pybullet.multiplyTransforms(*pybullet.invertTransform(*frame), xyz, xyzw)
    return {"xyz": np.array(xyz), "wxyz": np.roll(xyzw, 1)}


class Physics:
    """PyBullet's functions, as attributes that are bound to one client."""

    def __init__(self, client: Any) -> None:
        # A BulletClient keeps its number there, and makes any other attribute a function.
        self.client = getattr(client, "_client", 0 if client is pybullet else client)
        if not isinstance(self.client, int) or not pybullet.isConnected(self.client):
            reason = f"{client!r} is no connected PyBullet client; call pybullet.connect first"
            raise error("invalid_argument", "client", reason)

    def __getattr__(self, name: str) -> Any:
        function = functools.partial(getattr(pybullet, name), physicsClientId=self.client)
        setattr(self, name, function)
        return function

    def bodies(self) -> dict[int, int]:
        """The number of links of each body. The client knows this without asking its server."""
        client = self.client
        numbers = (pybullet.getBodyUniqueId(i, client) for i in range(self.getNumBodies()))
        return {body: pybullet.getNumJoints(body, client) for body in numbers}

    def shape_data(self, body: int) -> tuple[Any, ...]:
        """A height field has no size there, so it is given that of its bounds."""
        rows = self.getVisualShapeData(body, pybullet.VISUAL_SHAPE_DATA_TEXTURE_UNIQUE_IDS)
        return tuple(
            (*row[:3], self._extents(*row[:2]), *row[4:])
            if row[2] == pybullet.GEOM_HEIGHTFIELD
            else row
            for row in rows
        )

    def _extents(self, body: int, link: int) -> tuple[float, ...]:
        return tuple(np.ptp(self.getAABB(body, link), axis=0).round(6).tolist())

    def heights(self, field: Visual) -> Floats | None:
        """PyBullet does not give a height field back, so it is sounded with rays from above. Rows
        run along Y, and heights are from its centre. None if it is turned."""
        center, xyzw = np.split(self._center_of(field), [3])
        if np.abs(xyzw[:3]).max() > 1e-6:
            return None
        x, y, half = np.divide(field.size, 2)
        # Just inside its border, where a ray could miss.
        across = np.linspace(-1, 1, _SOUNDINGS) * (1 - 1e-6)
        places = np.stack(np.meshgrid(x * across, y * across), axis=-1).reshape(-1, 2) + center[:2]
        top, bottom = center[2] + half + 0.01, center[2] - half - 0.01
        z = np.full(len(places), top)
        sought = np.arange(len(places))
        for _ in range(_MOST_BODIES_PASSED):
            again = []
            # A full batch loses its last ray.
            for first in range(
                0, len(sought), step := pybullet.MAX_RAY_INTERSECTION_BATCH_SIZE - 1
            ):
                rays = sought[first : first + step]
                starts = np.column_stack([places[rays], z[rays]])
                ends = np.column_stack([places[rays], np.full(len(rays), bottom)])
                hits = self.rayTestBatch(starts.tolist(), ends.tolist())
                bodies = np.array([hit[0] for hit in hits])
                blocked = (bodies >= 0) & (bodies != field.body)
                # From within a body, a ray passes through it.
                reached = np.array([hit[3][2] for hit in hits]) - 0.003 * blocked
                z[rays] = np.where(bodies < 0, np.where(z[rays] < top, z[rays], bottom), reached)
                again += rays[blocked].tolist()
            sought = np.array(again, int)
        return np.asarray((z - center[2]).clip(-half, half).reshape(_SOUNDINGS, _SOUNDINGS))

    def _center_of(self, visual: Visual) -> Floats:
        return np.asarray(self.poses({visual.body: [visual.link] * (visual.link != BASE)})[-1])

    def is_soft(self, body: int) -> bool:
        return bool(self.getDynamicsInfo(body, BASE)[10] == _SOFT_BODY)

    def link_name(self, body: int, link: int) -> str:
        base, model = (name.decode(errors="replace") for name in self.getBodyInfo(body))
        own = base if link == BASE else self.getJointInfo(body, link)[12].decode(errors="replace")
        return f"{model or 'body'} {body}/{own}"

    def poses(self, links: dict[int, list[int]]) -> Floats:
        """Rows of x, y, z and x, y, z, w, for each body's base and then these links of it."""
        client, numbers = self.client, []
        for body, wanted in links.items():
            xyz, xyzw = pybullet.getBasePositionAndOrientation(body, client)
            numbers += xyz + xyzw
            if wanted:
                # Without forward kinematics, links lag a step behind their joints.
                for state in pybullet.getLinkStates(body, wanted, 0, 1, client):
                    numbers += state[0] + state[1]
        return np.array(numbers).reshape(-1, 7)

    def contacts(self) -> tuple[Floats, Floats]:
        """Points, and the forces there on the later of the two bodies."""
        rows = [
            (*c[1:3], *c[6], c[9], *c[7], c[10], *c[11], c[12], *c[13])
            for c in self.getContactPoints()
        ]
        table = np.array(rows).reshape(-1, 17)
        # Each of the normal and the two frictions is a size and a direction, and acts on the first.
        parts = table[:, 5:].reshape(-1, 3, 4)
        forces = np.einsum("cp,cpi->ci", parts[..., 0], parts[..., 1:])
        return table[:, 2:5], np.where(table[:, :1] < table[:, 1:2], -forces, forces)

    def pull(self, visual: Visual, local: Floats, target: Floats) -> None:
        """During the next step, draws a point in the visual's frame toward `target`."""
        body, link = visual.body, visual.link
        if link == BASE:
            center, xyzw = self.getBasePositionAndOrientation(body)
            speed, spin = self.getBaseVelocity(body)
        else:
            center, xyzw, *_, speed, spin = self.getLinkState(body, link, 1, 1)
        arm = rotate(np.roll(xyzw, 1), visual.xyz + rotate(visual.wxyz, local))
        masses = [self.getDynamicsInfo(body, i)[0] for i in range(BASE, self.getNumJoints(body))]
        # A spring for the whole body's mass would shake a light link apart.
        mass = min(sum(masses), 4 * masses[link + 1])
        force = spring(mass, target - center - arm, speed + np.cross(spin, arm))
        self.applyExternalForce(body, link, force, center + arm, pybullet.WORLD_FRAME)

    def in_link(self, body: int, link: int, xyz: Any, xyzw: Any) -> dict[str, Any]:
        """A pose in the link's own frame, as `xyz` and `wxyz` in that of its centre of mass."""
        return _into(self.getDynamicsInfo(body, link)[3:5], xyz, xyzw)

    def link_frame(self, body: int, link: int) -> dict[str, Any]:
        return self.in_link(body, link, *_IDENTITY)

    def visuals(self, shape_data: tuple[Any, ...]) -> list[Visual]:
        visuals: list[Visual] = []
        for body, link, kind, size, file, xyz, xyzw, rgba, texture in shape_data:
            pose = self.in_link(body, link, xyz, xyzw)
            visual = Visual(body, link, kind, size, os.fsdecode(file), rgba, texture >= 0, **pose)
            if kind == pybullet.GEOM_PLANE:
                visual = self._facing_its_normal(visual)
            elif kind == pybullet.GEOM_CAPSULE and (xyz, xyzw) == _IDENTITY:
                place = sum(other.link == link for other in visuals)
                visual = self._between_its_ends(visual, place)
            visuals.append(visual)
        return visuals

    def _facing_its_normal(self, plane: Visual) -> Visual:
        for shape in self.getCollisionShapeData(plane.body, plane.link):
            if shape[2] == pybullet.GEOM_PLANE:
                turn = unit(turn_z_to(np.array(shape[3])))
                return replace(plane, wxyz=multiply(plane.wxyz, turn))
        return plane

    def _between_its_ends(self, capsule: Visual, place: int) -> Visual:
        """PyBullet gives no pose for an MJCF capsule with `fromto`, and asking for its collision
        shape crashes the process. Its points nearest to two far probes lie over its ends."""
        length, radius, _ = capsule.size
        center = self._center_of(capsule)
        away = np.array([0.53, 0.31, 0.79]) * 300 * (length + radius)
        probe = self.createCollisionShape(pybullet.GEOM_SPHERE, radius=radius)
        found = [
            self.getClosestPoints(
                capsule.body,
                -1,
                1e9,
                linkIndexA=capsule.link,
                collisionShapeB=probe,
                collisionShapePositionB=center[:3] + side * away,
            )
            for side in (1, -1)
        ]
        self.removeCollisionShape(probe)
        if min(map(len, found)) <= place:
            return capsule
        ends = np.array([np.add(at[place][5], np.multiply(at[place][7], radius)) for at in found])
        if abs(np.linalg.norm(ends[0] - ends[1]) - length) > 0.02 * (length + radius):
            return capsule
        a, b = rotate(np.roll(center[3:], 1) * (1, -1, -1, -1), ends - center[:3])
        return replace(capsule, xyz=(a + b) / 2, wxyz=unit(turn_z_to(a - b)))
