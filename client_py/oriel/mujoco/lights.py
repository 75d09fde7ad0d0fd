"""MuJoCo's lights, sky and reflections. Its numbers are not physical: this keeps their intent."""

from typing import Any

import mujoco
import numpy as np

from .._mirroring import DAYLIGHT, FULL_LIGHT, PALE_BACKGROUND, Floats, turn_z_to, unit
from .._oriel import Node
from .cameras import gaze
from .materials import colors_of
from .shapes import BOX, PLANE
from .stage import Stage
from .state import State
from .textures import pixels_of, sky_image

_FEW_LIGHTS = 4
"""Up to so many cast shadows of their own."""


def _kinds(model: Any) -> list[str]:
    if hasattr(model, "light_directional"):  # before MuJoCo 3.3.3
        return ["directional" if flag else "spot" for flag in model.light_directional]
    return [mujoco.mjtLightType(kind).name.split("_")[1].lower() for kind in model.light_type]


def _ground_reflection(stage: Stage, rest: State) -> dict[str, object]:
    """For the first reflective plane, or top of a box, that is level and stays where it is."""
    model = stage.model
    positions = rest.get("geom_xpos", model.ngeom, 3)[0]
    level = rest.get("geom_xmat", model.ngeom, 9)[0, :, 8] > 1 - 1e-6
    fixed = (model.body_weldid == 0) & (model.body_mocapid < 0)
    opaque = colors_of(model, model.geom_rgba, model.geom_matid)[:, 3] > 0.995
    flat = np.isin(model.geom_type, (PLANE, BOX))
    for geom in np.flatnonzero(flat & level & opaque & fixed[model.geom_bodyid]):
        material, shown = model.geom_matid[geom], stage.layer(model.geom_group[geom]) != "collision"
        if shown and material >= 0 and (reflectance := model.mat_reflectance[material]) > 0:
            top = model.geom_size[geom, 2] if model.geom_type[geom] == BOX else 0
            return {
                "ground_reflection.enabled": True,
                "ground_reflection.height": float(positions[geom, 2] + top),
                # More would turn a dark floor the grey of the sky that lights it.
                "ground_reflection.strength": min(float(reflectance), 0.15),
                "ground_reflection.blur": 0,
            }
    return {}


class Lights:
    def __init__(self, stage: Stage, rest: State, reflections: bool) -> None:
        self._stage = stage
        model = stage.model
        kinds = _kinds(model)
        strengths = model.light_diffuse.max(axis=1, initial=0) * model.light_active
        strengths *= [kind != "image" for kind in kinds]
        lit = np.flatnonzero(strengths > 0)
        positions, directions = (array[0] for array in self._poses(rest))

        settings: dict[str, object] = dict(DAYLIGHT)
        if model.vis.quality.offsamples > 1:
            settings["preset"] = "high"
        skies = np.flatnonzero(model.tex_type == int(mujoco.mjtTexture.mjTEXTURE_SKYBOX))
        if len(skies):
            widest = 2048 if model.tex_pathadr[skies[0]] >= 0 else 1024  # built-in skies are smooth
            stage.scene.set_environment(sky_image(pixels_of(model, skies[0]), widest))
            settings["background.mode"] = "image"
        else:
            settings |= PALE_BACKGROUND
        if reflections:
            settings |= _ground_reflection(stage, rest)

        # MuJoCo adds lights up as screen values, so even a weak one shows.
        irradiances = FULL_LIGHT * strengths / max(strengths.sum(), 0.5)
        colors = (model.light_diffuse.clip(0) / np.maximum(strengths, 1e-9)[:, None]) ** 2.2
        casters = [i for i in lit if model.light_castshadow[i]]
        sun, fill = None, 1.0
        if len(lit) == 0:
            settings["sun.intensity"] = FULL_LIGHT
        elif stage.side_by_side or len(lit) > _FEW_LIGHTS:
            # No lamp reaches all of a crowd, and each shadow draws it again. The sun does for all.
            on_floor = strengths * -directions[:, 2]
            aimed = (i for i in casters if kinds[i] != "point")
            sun = max(aimed, key=lambda i: (kinds[i] == "directional", on_floor[i]), default=None)
            casters = []
            irradiances /= 2
            settings["sun.intensity"] = FULL_LIGHT / 2
        else:
            settings["sun.enabled"] = False
            # Less of the sky and the headlight, so that a shadow shows under several lights.
            fill = max(float(strengths.max() / strengths.sum()), 0.5)
            settings |= {field: np.multiply(color, fill) for field, color in DAYLIGHT.items()}
            if not len(skies):
                settings |= {field: value / fill for field, value in PALE_BACKGROUND.items()}
            # Few surfaces face them all.
            irradiances *= np.sqrt(strengths.sum() / strengths.max())
        if sun is not None:
            settings["sun.direction"] = directions[sun]
            if kinds[sun] == "spot" and directions[sun, 2] < -0.95:
                # A spot's rays spread, but a sun from straight above would leave all sides alike.
                settings["sun.direction"] = gaze(model.vis.global_.azimuth - 55, -55)
            settings["sun.intensity"] = FULL_LIGHT / 2 + float(irradiances[sun])
            settings["sun.color"] = colors[sun]
        stage.scene.set(settings)
        self._settings = [*settings, *(["environment.image"] if len(skies) else [])]

        self._carriers: dict[int, Node] = {}
        self._sent: list[bytes] = []
        for light in (int(i) for i in lit if i != sun):
            fields: dict[str, Any] = {"color": colors[light], "direction": (0, 0, 1)}
            fields["intensity"] = float(irradiances[light])
            fields["shadows"] = light in casters
            # Every pixel visits every light, so environments side by side share distant ones.
            kind = "directional" if stage.side_by_side else kinds[light]
            if kind != "directional":
                fields["intensity"] *= self._reach(light, positions[light], directions[light])
            if kind == "spot":
                fields |= self._cone(light)
            self._add(light, kind, fields)
        self._move(positions[None], directions[None])
        self._add_headlight(fill)

    def sync(self, state: State) -> None:
        if self._carriers and state.has("light_xpos"):
            self._move(*self._poses(state))

    def remove(self) -> None:
        self._stage.scene.set(dict.fromkeys(self._settings))

    def _poses(self, state: State) -> tuple[Floats, Floats]:
        count = self._stage.model.nlight
        return state.get("light_xpos", count, 3), unit(state.get("light_xdir", count, 3))

    def _reach(self, light: int, position: Floats, direction: Floats) -> float:
        """The intensity that lights the model's centre as MuJoCo does, by its own falloff; or the
        ground at Z = 0, if the light points at that not far beyond."""
        model = self._stage.model
        distance = max(np.linalg.norm(position - model.stat.center), model.stat.extent / 2)
        if direction[2] < 0:
            distance = np.clip(position[2] / -direction[2], distance, 1.6 * distance)
        return float(
            distance**2 / max(model.light_attenuation[light] @ distance ** np.arange(3), 1)
        )

    def _cone(self, light: int) -> dict[str, float]:
        """MuJoCo's spot is a power of the cosine, which is cut off."""
        model = self._stage.model
        inner, outer = np.array([0.9, 0.1]) ** (1 / max(model.light_exponent[light], 1e-3))
        outer = min(np.degrees(np.arccos(outer)), model.light_cutoff[light])
        return {"inner_angle": min(np.degrees(np.arccos(inner)), 0.8 * outer), "outer_angle": outer}

    def _add(self, light: int, kind: Any, fields: dict[str, Any]) -> None:
        stage = self._stage
        worlds = stage.worlds(np.arange(stage.count))
        name = stage.free_name(stage.object_name(mujoco.mjtObj.mjOBJ_LIGHT, light) or "light")
        self._carriers[light] = stage.scene.add(name, parent=stage.root, world=worlds)
        stage.scene.add_light(name, kind, parent=self._carriers[light].name, **fields)

    def _add_headlight(self, share: float) -> None:
        """Many cameras share a scene, so it stays where the default camera is."""
        stage, visual = self._stage, self._stage.model.vis
        if not visual.headlight.active or not (strength := visual.headlight.diffuse.max()) > 0:
            return
        direction = gaze(visual.global_.azimuth, visual.global_.elevation)
        intensity = FULL_LIGHT * min(float(strength), 0.6) * 0.7 * share
        fields = {"direction": direction, "intensity": intensity, "parent": stage.root.name}
        stage.scene.add_light(stage.free_name("headlight"), "directional", **fields)

    def _move(self, positions: Floats, directions: Floats) -> None:
        if self._stage.side_by_side:
            positions, directions = positions[:1], directions[:1]
        if (sending := [positions.tobytes(), directions.tobytes()]) != self._sent:
            self._sent = sending
            rotations = turn_z_to(directions)
            for light, carrier in self._carriers.items():
                carrier.set_poses(positions[:, light], wxyz=rotations[:, light])
