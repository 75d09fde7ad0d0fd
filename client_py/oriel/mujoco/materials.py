"""MuJoCo's materials as Oriel's. Colours stay on the instances, so that many can share a node."""

from collections.abc import Callable, Hashable
from typing import Any

import mujoco
import numpy as np
from mujoco import mjtTextureRole as Role

from .._mirroring import Floats, Ints, linear
from .._oriel import Material, Texture
from .stage import Stage
from .textures import Pixels, pixels_of

_SLOTS = {
    Role.mjTEXROLE_OCCLUSION: ("occlusion_texture",),
    Role.mjTEXROLE_ROUGHNESS: ("roughness_texture",),
    Role.mjTEXROLE_METALLIC: ("metallic_texture",),
    Role.mjTEXROLE_NORMAL: ("normal_texture",),
    Role.mjTEXROLE_OPACITY: ("opacity_texture",),
    Role.mjTEXROLE_EMISSIVE: ("emissive_texture",),
    Role.mjTEXROLE_ORM: ("occlusion_texture", "roughness_texture", "metallic_texture"),
}
# MuJoCo's values for a geom with no material.
_SHININESS = _SPECULAR = 0.5
_GREY = (0.5, 0.5, 0.5, 1)


def colors_of(model: Any, rgba: Floats, materials: Ints) -> Floats:
    """An object's own colour outranks its material's, unless it is the default one."""
    inherits = (materials >= 0) & (rgba == _GREY).all(axis=1)
    rgba = rgba.copy()
    rgba[inherits] = model.mat_rgba[materials[inherits]]
    return linear(rgba)


class Materials:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._model = stage.model
        self._made: dict[Hashable, Material] = {}
        self._images: dict[Hashable, Texture] = {}

    def color_texture(self, material: int) -> int:
        """Or -1."""
        if material < 0:
            return -1
        textures = self._model.mat_texid[material]
        rgb, rgba = textures[int(Role.mjTEXROLE_RGB)], textures[int(Role.mjTEXROLE_RGBA)]
        return int(rgb if rgb >= 0 else rgba)

    def is_cube(self, texture: int) -> bool:
        return texture >= 0 and self._model.tex_type[texture] != mujoco.mjtTexture.mjTEXTURE_2D

    def is_textured(self, material: int) -> bool:
        return material >= 0 and bool((self._model.mat_texid[material, 1:] >= 0).any())

    def image(
        self, texture: int, convert: Callable[..., Pixels] | None = None, *how: Any
    ) -> Texture:
        """Made once. `how` is passed to `convert`, after the pixels."""
        key = (texture, convert, *how)
        if key not in self._images:
            pixels = pixels_of(self._model, texture)
            self._images[key] = self._stage.scene.add_texture(
                convert(pixels, *how) if convert else pixels
            )
        return self._images[key]

    def finish(self, material: int, color: Floats) -> tuple[tuple[str, Any], ...]:
        """The fields that are no textures."""
        model = self._model
        shininess = model.mat_shininess[material] if material >= 0 else _SHININESS
        specular = model.mat_specular[material] if material >= 0 else _SPECULAR
        fields: dict[str, Any] = {
            # The microfacet lobe that is as wide as a Phong one (Walter et al. 2007).
            "roughness": float(2 / (128 * max(shininess, 0) + 2)) ** 0.25,
            "specular": float(np.clip(2 * specular, 0, 1)),
        }
        if material >= 0:
            if 0 <= model.mat_roughness[material] < 1:  # the default is 1 or -1, by version
                fields["roughness"] = float(model.mat_roughness[material])
            fields["metallic"] = float(np.clip(model.mat_metallic[material], 0, 1))
            if (emission := model.mat_emission[material]) > 0:
                fields["emissive"] = tuple((color[:3] * emission**2.2).tolist())
        return tuple(fields.items())

    def get(
        self,
        material: int,
        color: Floats,
        mapping: dict[str, Any] | None = None,
        image: Texture | None = None,
        plane: bool = False,
    ) -> Material:
        """With no `mapping`, it has no textures. `image` replaces them all, being a cube map's."""
        finish = self.finish(material, color)
        key = (finish, plane, None if mapping is None else (material, *mapping.items(), id(image)))
        if key not in self._made:
            fields = dict(finish)
            if plane:  # seen at a slant, a floor would mirror the sky and lose its colour
                fields["specular"] *= 0.75
            else:  # MuJoCo hides back faces, so a camera can look out of a body
                fields["sides"] = "front"
            if mapping is not None:
                fields |= self._texture_fields(material, mapping, image, "emissive" in fields)
            name = self._stage.object_name(mujoco.mjtObj.mjOBJ_MATERIAL, material) or "plain"
            self._made[key] = self._stage.scene.add_material(self._stage.free_name(name), **fields)
        return self._made[key]

    def remove(self) -> None:
        for material in self._made.values():
            material.remove()

    def _texture_fields(
        self, material: int, mapping: dict[str, Any], image: Texture | None, glows: bool
    ) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for role, slots in _SLOTS.items():
            texture = self._model.mat_texid[material, int(role)]
            if image is None and texture >= 0 and not self.is_cube(texture):
                fields |= {slot: {"image": self.image(texture), **mapping} for slot in slots}
        # A map multiplies its number, and MuJoCo's numbers are not meant for that.
        for number in ("roughness", "metallic"):
            if f"{number}_texture" in fields:
                fields[number] = 1
        if "emissive_texture" in fields and not glows:
            fields["emissive"] = (1, 1, 1)
        if (texture := self.color_texture(material)) >= 0:
            fields["base_color_texture"] = {"image": image or self.image(texture), **mapping}
            if glows:
                fields.setdefault("emissive_texture", fields["base_color_texture"])
        return fields
