"""Files as people save and move them, and damaged ones."""

import json
import socket
import struct
import zlib

import numpy as np
import pytest

from gltf_files import PRINT_MODEL, TRIANGLE, Gltf, data_uri, encode_image, load, refusal
from harness import run

PNG = encode_image([[[10, 20, 30]]])
PIXEL = [10, 20, 30, 255]


def textured(image=PNG):
    file = Gltf()
    file.quad({"name": "façade", "emissiveTexture": file.texture(image)}, name="Tür")
    return file


def test_a_file_from_windows_equals_a_clean_one(tmp_path):
    clean = load(textured().save(tmp_path / "clean.glb"))
    folder = tmp_path / "mes modèles"
    folder.mkdir()
    file = textured("données\\a+b 100%25.PNG")
    (folder / "données").mkdir()
    (folder / "données/a+b 100%.PNG").write_bytes(PNG)
    (folder / "é c+d.bin").write_bytes(file.data + b"padding")
    path = folder / "Maison Été.GLTF"
    path.write_text(file.text(uri="%C3%A9%20c+d.bin"), encoding="utf-8-sig", newline="\r\n")
    assert load(path) == clean


def test_whole_numbers_may_have_a_fraction_and_a_glb_any_extension(tmp_path):
    clean = textured().save(tmp_path / "clean.gltf")
    path = tmp_path / "floats.glb"
    path.write_text(json.dumps(json.loads(clean.read_text(), parse_int=float)))
    assert load(path) == load(clean)


@pytest.mark.parametrize(
    "uri",
    [
        "Old%20Wood.png",
        "old wood.PNG",
        "C:\\Users\\me\\Old Wood.png",
        "file:///home/me/Old%20Wood.png",
        data_uri(PNG, "image/x-unheard-of"),
        data_uri(PNG, "image/png").replace("A", "%41"),
    ],
    ids=lambda uri: uri[:20],
)
def test_images_are_found(tmp_path, uri):
    (tmp_path / "Old Wood.png").write_bytes(PNG)
    model = load(textured(uri).save(tmp_path / "a.gltf"))
    assert (model["materials"][0]["emissive_texture.image"], model["warnings"]) == (PIXEL, [])


def test_a_missing_image_is_a_warning_that_says_where_it_was_sought(tmp_path):
    model = load(textured("gone.png").save(tmp_path / "a.gltf"))
    (warning,) = model["warnings"]
    assert "gone.png" in warning and str(tmp_path) in warning
    assert (model["missing"], len(model.triangles)) == (['texture "gone.png"'], 2)


def test_a_url_is_never_fetched(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        file = textured(f"{url}/a.png")
        assert "never fetched" in load(file.save(tmp_path / "a.gltf"))["warnings"][0]
        (tmp_path / "b.gltf").write_text(file.text(uri=f"{url}/b.bin"))
        assert "never fetched" in refusal(tmp_path / "b.gltf")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_an_unknown_extension_is_refused_only_if_required(tmp_path):
    file = textured()
    file["extensionsUsed"] = ["KHR_materials_unlit", "ACME_hologram"]
    (warning,) = load(file.save(tmp_path / "a.glb"))["warnings"]
    assert "ACME_hologram" in warning
    file["extensionsRequired"] = file["extensionsUsed"]
    assert refusal(file.save(tmp_path / "a.glb")).endswith("not supported: ACME_hologram")


def with_change(file, place, value):
    *way, last = (int(key) if key.isdigit() else key for key in place.split("/"))
    holder = file
    for key in way:
        holder = holder[key]
    holder[last] = value
    return file


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        ("asset/version", "1.0", "only glTF 2"),
        ("accessors/2/count", 3, "uses vertex 3, but has 3 vertices"),
        ("accessors/2/count", 2**39, "accessors[2]: needs"),
        ("accessors/2/count", 2**64 - 1, "accessors[2].count"),
        ("accessors/2/byteOffset", 4, "accessors[2]: needs"),
        ("accessors/2/type", "VEC2", "expected 3"),
        ("accessors/2/componentType", 5124, "no componentType"),
        ("accessors/2", {"count": 10**9, "type": "VEC3", "componentType": 5126}, "limit"),
        ("accessors/1/count", 5, "no multiple of 3"),
        ("accessors/1/componentType", 5122, "unsigned"),
        ("accessors/0/count", 3, "accessors[0]: has 3 rows"),
        ("accessors/0/bufferView", 4, "an index into the 4 bufferViews"),
        ("bufferViews/0/byteOffset", 2**32, "bufferViews[0]: needs"),
        ("bufferViews/3/byteStride", 4, "a stride of 4"),
        ("meshes/0/primitives/0", {}, "has no attributes"),
        ("meshes/0/primitives/0/indices", "1", "meshes[0].primitives[0].indices"),
        ("meshes/0/primitives/0/material", -1, "meshes[0].primitives[0].material"),
        ("meshes/0/primitives/0/mode", 7, "7 is no mode"),
        ("nodes/0/mesh", 2**32, "nodes[0].mesh"),
        ("nodes/0/children", [0], "cycle"),
        ("nodes", [{"children": [1, 1]}, {}], "child of both"),
        ("nodes", [{}, {"children": [2]}, {"children": [1]}], "cycle"),
        ("nodes/0/translation", [1, None, 3], "nodes[0].translation"),
        ("nodes/0/rotation", [0, 0, 0, 0], "rotation is zero"),
        ("nodes/0/scale", [1e300, 1, 1], "beyond 1e15"),
        ("nodes/0/extensions", {"KHR_lights_punctual": {"light": 0}}, "light"),
        ("materials/0/alphaMode", "GLASS", "GLASS"),
        ("materials/0/extensions", {"KHR_materials_ior": {"ior": "high"}}, "ior.ior"),
        ("images/0", {"uri": "data:image/png;base64,@@@@"}, "base64"),
        ("images/0", {"uri": data_uri(b"hello")}, "images[0]: is no PNG"),
        ("textures/0/source", 1, "textures[0].source"),
    ],
)
def test_damage_is_an_error_that_names_its_place(tmp_path, place, value, words):
    assert words in refusal(with_change(textured(), place, value).save(tmp_path / "a.glb"))


def test_a_sparse_index_and_a_joint_are_checked(tmp_path):
    file = Gltf()
    view = {"bufferView": file.view(bytes([3] * 12))}
    sparse = {"count": 1, "indices": {**view, "componentType": 5121}, "values": view}
    file.node(file.primitive(file.accessor(TRIANGLE, sparse=sparse)))
    assert "has 3, but there are 3 rows" in refusal(file.save(tmp_path / "a.glb"))

    file = Gltf()
    ones = np.ones((3, 4))
    primitive = file.primitive(TRIANGLE, JOINTS_0=np.uint8(ones), WEIGHTS_0=np.float32(ones))
    file.node(primitive, skin=file.add("skins", joints=[0]))
    assert "uses joint 1" in refusal(file.save(tmp_path / "a.glb"))


def test_a_position_must_be_finite_but_normals_are_mended(tmp_path):
    nan = TRIANGLE * np.float32("nan")
    file = Gltf()
    file.node(file.primitive(TRIANGLE, NORMAL=nan))
    assert "normals that are not finite" in load(file.save(tmp_path / "a.glb"))["warnings"][0]
    file.node(file.primitive(nan))
    assert "meshes[1].primitives[0].vertices" in refusal(file.save(tmp_path / "a.glb"))


def test_an_image_that_claims_a_huge_size_is_refused(tmp_path):
    header = b"IHDR" + struct.pack(">II", 10**6, 10**6) + PNG[24:29]
    image = PNG[:12] + header + struct.pack(">I", zlib.crc32(header)) + PNG[33:]
    assert "limit of 16384" in refusal(textured(image).save(tmp_path / "a.glb"))


def test_a_buffer_that_is_short_or_absent_is_named(tmp_path):
    file, path = textured(), tmp_path / "a.gltf"
    path.write_text(file.text(uri="data.bin"))
    assert '"data.bin" was not found' in refusal(path)
    (tmp_path / "data.bin").write_bytes(file.data[:-1])
    assert "data.bin is cut short" in refusal(path)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ('{"asset":\n  {"version": "2.0",}}', "line 2"),
        ("[]", "no glTF"),
    ],
)
def test_a_file_that_is_something_else(tmp_path, text, words):
    (tmp_path / "a.glb").write_text(text)
    assert words in refusal(tmp_path / "a.glb")


def test_deep_json_is_refused_unless_it_is_only_extras(tmp_path):
    text, path = textured().save(tmp_path / "a.gltf").read_text(), tmp_path / "b.gltf"
    deep = "[" * 200_000 + "]" * 200_000
    path.write_text(f'{{"extras": {deep}, {text[1:]}')
    assert len(load(path).triangles) == 2
    path.write_text(f'{{"other": {deep}, {text[1:]}')
    assert "levels of JSON" in refusal(path)


def test_no_cut_file_loads_and_no_changed_byte_crashes(tmp_path):
    path = textured().save(tmp_path / "a.glb")
    whole = path.read_bytes()
    for length in [*range(0, 24, 3), *range(24, len(whole), 97)]:
        path.write_bytes(whole[:length])
        refusal(path)
    random = np.random.default_rng(2)
    digits = [at for at, byte in enumerate(whole) if chr(byte) in "0123456789"]
    for at in random.choice([*range(20), *digits], 60):
        path.write_bytes(whole[:at] + b"%d" % random.integers(10) + whole[at + 1 :])
        assert run(path, program=PRINT_MODEL).returncode in (0, 1)
