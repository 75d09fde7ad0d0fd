import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gltf_files import QUAD, QUAD_FACES, QUAD_UV, Gltf, corners, encode_image, load, refusal

PIXELS = np.uint8([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [10, 20, 30]]])
PNG = encode_image(PIXELS)


def material_of(file, tmp_path, material):
    file.quad(material)
    model = load(file.save(tmp_path / "a.glb"))
    assert model["warnings"] == []
    (fields,) = model["materials"]
    return fields


def layers(**extensions):
    return {"extensions": {f"KHR_materials_{name}": value for name, value in extensions.items()}}


def test_the_default_material_is_gltfs_and_not_oriels(tmp_path):
    file = Gltf()
    file.node(file.primitive(QUAD, QUAD_FACES))
    file.quad({})
    expected = {"metallic": 1, "roughness": 1, "alpha_mode": "opaque", "sides": "front"}
    materials = load(file.save(tmp_path / "a.glb"))["materials"]
    assert [{key: fields[key] for key in expected} for fields in materials] == [expected] * 2


@pytest.mark.parametrize(
    ("material", "expected"),
    [
        (
            {"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": True},
            {"alpha_mode": "mask", "alpha_cutoff": 0.25, "sides": "both"},
        ),
        (
            {"emissiveFactor": [1, 0.5, 0], **layers(emissive_strength={"emissiveStrength": 8})},
            {"emissive": [8, 4, 0]},
        ),
        (layers(unlit={}), {"shading_model": "unlit"}),
        (layers(ior={"ior": 1.33}), {"ior": 1.33}),
        (layers(ior={"ior": 0}), {"ior": 1000}),
        (
            layers(clearcoat={"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.2}),
            {"clearcoat": 1, "clearcoat_roughness": 0.2},
        ),
        (
            layers(sheen={"sheenColorFactor": [1, 0, 0.5], "sheenRoughnessFactor": 0.3}),
            {"sheen_color": [1, 0, 0.5], "sheen_roughness": 0.3},
        ),
        (
            layers(specular={"specularFactor": 0.5, "specularColorFactor": [10, 1, 0]}),
            {"specular": 0.5, "specular_color": [10, 1, 0]},
        ),
        (
            layers(transmission={"transmissionFactor": 1}, volume={"thicknessFactor": 2}),
            {"transmission": 1, "thickness": 2, "attenuation_distance": 1e30},
        ),
        (
            layers(volume={"attenuationColor": [1, 0, 0], "attenuationDistance": 10**10}),
            {"attenuation_color": [1, 0, 0], "attenuation_distance": 1e10},
        ),
        (
            layers(anisotropy={"anisotropyStrength": 0.6, "anisotropyRotation": 2.5 * math.pi}),
            {"anisotropy": 0.6, "anisotropy_rotation": 90},
        ),
        (
            layers(iridescence={"iridescenceFactor": 1, "iridescenceThicknessMaximum": 900}),
            {"iridescence": 1, "iridescence_thickness": [100, 900]},
        ),
        (layers(iridescence={"iridescenceIor": 1.8}), {"iridescence_ior": 1.8}),
        (
            layers(pbrSpecularGlossiness={"specularFactor": [0, 1, 0], "glossinessFactor": 0.75}),
            {"specular_color": [0, 1, 0], "roughness": 0.25, "metallic": 0, "ior": 1000},
        ),
    ],
)
def test_numbers(tmp_path, material, expected):
    fields = material_of(Gltf(), tmp_path, material)
    for key, value in expected.items():
        assert fields[key] == pytest.approx(value), key


def test_each_texture_reaches_its_own_slot(tmp_path):
    slots = {
        "": ["normal", "occlusion", "emissive"],
        "anisotropy": ["anisotropy"],
        "clearcoat": ["clearcoat", "clearcoat_roughness", "clearcoat_normal"],
        "iridescence": ["iridescence", "iridescence_thickness"],
        "sheen": ["sheen_color", "sheen_roughness"],
        "specular": ["specular", "specular_color"],
        "transmission": ["transmission"],
        "volume": ["thickness"],
        "pbr": ["base_color", "metallic_roughness"],
    }
    file, expected, groups = Gltf(), {}, {group: {} for group in slots}
    for group, names in slots.items():
        for name in names:
            expected[name] = [len(expected), 0, 0, 255]
            key = name[0] + name.title().replace("_", "")[1:] + "Texture"
            groups[group][key] = file.texture(encode_image([[expected[name]]]))
    expected["metallic"] = expected["roughness"] = expected.pop("metallic_roughness")
    groups[""]["normalTexture"]["scale"] = 2
    groups[""]["occlusionTexture"]["strength"] = 0.5
    groups["clearcoat"]["clearcoatNormalTexture"]["scale"] = 3
    core = {**groups.pop(""), "pbrMetallicRoughness": groups.pop("pbr")}
    fields = material_of(file, tmp_path, {**core, **layers(**groups)})
    assert {name: fields[f"{name}_texture.image"] for name in expected} == expected
    assert (fields["normal_scale"], fields["clearcoat_normal_scale"]) == ([2, 2], [3, 3])
    assert fields["occlusion_strength"] == 0.5


def test_a_glossiness_map_becomes_a_roughness_map(tmp_path):
    file = Gltf()
    both = file.texture(encode_image([[[9, 9, 9, 200]]]))
    old = {"specularGlossinessTexture": both, "glossinessFactor": 0.5}
    fields = material_of(file, tmp_path, layers(pbrSpecularGlossiness=old))
    assert (fields["roughness"], fields["roughness_texture.image"][1]) == (1, 155)


def test_samplers_transforms_and_high_uv_sets(tmp_path):
    file = Gltf()
    sampler = file.add("samplers", wrapS=33071, wrapT=33648, magFilter=9728)
    transform = {"offset": [0.5, 0], "rotation": math.pi / 2, "scale": [2, 3], "texCoord": 7}
    emissive = file.texture(PNG, sampler=sampler)
    emissive["extensions"] = {"KHR_texture_transform": transform}
    occlusion = {**file.texture(PNG), "texCoord": 1}
    material = file.add(
        "materials",
        emissiveTexture=emissive,
        occlusionTexture=occlusion,
        normalTexture=file.texture(PNG),
    )
    sets = {f"TEXCOORD_{n}": QUAD_UV + np.float32(n) for n in range(8)}
    file.node(file.primitive(QUAD, QUAD_FACES, material=material, **sets))
    model = load(file.save(tmp_path / "a.glb"))
    (fields,), (mesh,) = model["materials"], model.meshes
    keys = "offset", "rotation", "scale", "wrap_u", "wrap_v", "filter"
    values = [fields[f"emissive_texture.{key}"] for key in keys]
    assert values == [[0.5, 0], 90, [2, 3], "clamp", "mirror", "nearest"]
    for slot, n in ("emissive", 7), ("occlusion", 1), ("normal", 0):
        uv = mesh["uv"][int(fields[f"{slot}_texture.uv_set"])]
        assert_array_equal(corners(mesh, uv), QUAD_UV[QUAD_FACES] + n)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TGA", "BMP", "GIF", "PPM"])
def test_images_are_upright_and_a_cut_one_is_refused(tmp_path, kind):
    pixels = PIXELS.repeat(16, 0).repeat(16, 1)
    image = encode_image(pixels, kind, lossless=True, quality=100, subsampling=0)
    file = Gltf()
    fields = material_of(file, tmp_path, {"emissiveTexture": file.texture(image)})
    rgba = np.reshape(fields["emissive_texture.image"], (32, 32, 4))
    assert_allclose(rgba[..., :3], pixels, atol=2 if kind == "JPEG" else 0)
    assert (rgba[..., 3] == 255).all()

    file["bufferViews"][0]["byteLength"] = len(image) * 3 // 4
    assert "images[0]: is a damaged" in refusal(file.save(tmp_path / "cut.glb"))


def test_webp_is_preferred_to_its_fallback(tmp_path):
    file = Gltf()
    webp = file.add("images", bufferView=file.view(encode_image(PIXELS, "WEBP", lossless=True)))
    texture = file.texture("absent.png", extensions={"EXT_texture_webp": {"source": webp}})
    fields = material_of(file, tmp_path, {"emissiveTexture": texture})
    assert fields["emissive_texture.image"][-4:] == [10, 20, 30, 255]


def test_a_normal_map_named_for_directx_is_flipped(tmp_path):
    (tmp_path / "wall_normal_dx.png").write_bytes(PNG)
    file = Gltf()
    fields = material_of(file, tmp_path, {"normalTexture": file.texture("wall_normal_dx.png")})
    assert fields["normal_scale"] == [1, -1]


def test_a_number_out_of_range_is_clamped_with_a_warning(tmp_path):
    file = Gltf()
    file.quad({"pbrMetallicRoughness": {"roughnessFactor": 1.5, "metallicFactor": 1.0000001}})
    model = load(file.save(tmp_path / "a.glb"))
    assert (model["materials"][0]["roughness"], model["materials"][0]["metallic"]) == (1, 1)
    assert model["warnings"] == ["materials[0]: roughness has 1.5, which is taken as 1"]


def test_variants(tmp_path):
    file = Gltf()
    file.update(layers(variants={"variants": [{"name": "plain"}, {"name": "glowing"}]}))
    file.quad({})
    mapping = {"material": file.add("materials", emissiveFactor=[1, 0, 0]), "variants": [1]}
    file["meshes"][0]["primitives"][0].update(layers(variants={"mappings": [mapping]}))
    path = file.save(tmp_path / "a.glb")
    assert load(path)["variants"] == ["plain", "glowing"]
    for variant, red in ("", 0), ("plain", 0), ("glowing", 1):
        assert [fields["emissive"] for fields in load(path, variant)["materials"]] == [[red, 0, 0]]
    assert 'no variant "dull"; it has "plain", "glowing"' in refusal(path, "dull")


def test_siblings_fill_only_omitted_slots(tmp_path):
    grey, flat = (90, 90, 90), (128, 128, 255)
    images = {"basecolor": grey, "normal_dx": flat, "roughness": grey, "ao": grey, "emissive": grey}
    for name, pixel in (images | {"opacity": grey}).items():
        (tmp_path / f"oak_{name}.png").write_bytes(encode_image([[pixel]]))
    file = Gltf()
    color = file.texture("oak_basecolor.png")
    color["extensions"] = {"KHR_texture_transform": {"scale": [2, 3]}}
    pbr = {"baseColorTexture": color, "roughnessFactor": 0.5}
    file.quad({"pbrMetallicRoughness": pbr, "occlusionTexture": file.texture("lost.png")})
    file.texture("oak_emissive.png")
    model = load(file.save(tmp_path / "a.gltf"))
    (fields,) = model["materials"]
    slots = {key.removesuffix("_texture.image") for key in fields if key.endswith(".image")}
    assert slots == {"base_color", "normal", "roughness"}
    assert (fields["roughness"], fields["roughness_texture.channel"]) == (1, "r")
    assert (fields["normal_scale"], fields["normal_texture.scale"]) == ([1, -1], [2, 3])
    assert any("oak_roughness.png" in line for line in model["guessed"])
