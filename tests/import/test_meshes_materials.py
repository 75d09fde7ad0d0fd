"""The colours and textures of mesh files."""

import numpy as np
import oriel
import pytest

from gltf_files import load
from mesh_inputs import (
    BLUE,
    GREEN,
    RED,
    SQUARE,
    TRIANGLES,
    WHITE,
    Top,
    corners,
    dae,
    fbx,
    info,
    obj,
    painted_square,
    ply,
    png,
    refusal,
    write,
)

# The tests read the warnings from the report.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

HALF = 0.214  # what sRGB's 0.5 stands for
QUARTERS = png([[RED, GREEN], [BLUE, WHITE]])
# A normal that leans to the image's top, and one that does not lean.
LEANING, FLAT = png((0.5, 0.8, 0.9)), png((0.5, 0.5, 1))


def top_of(scene, path, **options):
    scene.load(path)
    return Top(scene, **options)


def assert_upright(top):
    for x, y, color in (-0.5, 0.5, RED), (0.5, 0.5, GREEN), (-0.5, -0.5, BLUE):
        top.assert_color(x, y, color)


def guesses(path):
    return "\n".join(info(path)["guessed"])


def test_two_material_groups_are_one_object(tmp_path, scene):
    write(tmp_path / "two.mtl", "\ufeffnewmtl red\r\nKd 1 0 0\r\nnewmtl sky blue\r\n\tKd 0 0 1")
    vertices = "".join(f"v {x} {y} 0\n" for x in range(4) for y in (0, 1))
    faces = "f 5 7 8 6\nusemtl red\ng a\nf 1 3 4 2\no b\nusemtl sky blue\nf 3 5 6 4\n"
    top = top_of(scene, write(tmp_path / "two.obj", f"{vertices}{faces}mtllib two.mtl\n"))
    top.assert_color(0.5, 0.5, RED)
    top.assert_color(1.5, 0.5, BLUE)
    top.assert_color(2.5, 0.5, (0.5, 0.5, 0.5))
    assert len(np.unique(top.frame.id)) == 2


@pytest.mark.parametrize(("comment", "value"), [("", HALF), ("# Blender 4.0\n", 0.5)])
@pytest.mark.parametrize("color", ["0.5 0.5 0.5", "0.5"])
def test_colours_are_srgb_but_for_blenders(tmp_path, scene, comment, value, color):
    path = painted_square(tmp_path, f"Kd {color}")
    top_of(scene, write(path, comment + path.read_text())).assert_color(0, 0, [value] * 3)


def test_dae_colour(tmp_path, scene):
    path = write(tmp_path / "a.dae", dae(corners(), color=(1, 0.5, 0)))
    top_of(scene, path).assert_color(0.5, 1, (1, HALF, 0))


@pytest.mark.parametrize(("opacity", "green"), [("d 0.25", 0.75), ("Tr 0.25", 0.25), ("d 0", 0)])
def test_opacity(tmp_path, scene, opacity, green):
    top = top_of(scene, painted_square(tmp_path, f"Kd 1 0 0\n{opacity}"))
    assert top.at(0, 0) == pytest.approx([1, green, green], abs=0.07)


def test_shininess_narrows_the_highlight(tmp_path, scene):
    sun = {"sun.enabled": True, "sun.direction": (0, 0, -1), "environment.intensity": 0}
    peaks = []
    for exponent in 18, 198:
        model = scene.load(painted_square(tmp_path, f"Kd 0 0 0\nKs 1 1 1\nNs {exponent}"))
        peaks.append(Top(scene, sun).at(0, 0)[0])
        model.remove()
    # The peak of Phong's lobe goes with n + 2.
    assert peaks[1] / peaks[0] == pytest.approx(10, rel=0.1)


@pytest.mark.parametrize("name", ["a.ply", "a.obj"])
def test_vertex_colours(tmp_path, scene, name):
    content = {
        "a.ply": ply(corners(), colors=[(255, 128, 0)] * 8),
        "a.obj": obj(np.hstack([corners(), [(1, 0.5, 0)] * 8])),
    }
    top_of(scene, write(tmp_path / name, content[name])).assert_color(0.5, 1, (1, HALF, 0))


def test_ply_with_a_texture_on_its_faces(tmp_path, scene):
    write(tmp_path / "my scan.png", QUARTERS)
    text = (
        "ply\nformat ascii 1.0\ncomment TextureFile my scan.png\nelement vertex 4\n"
        "property float x\nproperty float y\nproperty float z\nelement face 1\n"
        "property list uchar int vertex_indices\nproperty list uchar float texcoord\nend_header\n"
        "-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n4 0 1 2 3 8 0 0 1 0 1 1 0 1\n"
    )
    assert_upright(top_of(scene, write(tmp_path / "scan.ply", text)))


@pytest.mark.parametrize("binary", [True, False])
def test_embedded_texture(tmp_path, scene, binary):
    path = write(tmp_path / "a.fbx", fbx(corners(), binary, image=png((0, 0.5, 1))))
    top_of(scene, path).assert_color(0.5, 1, (0, HALF, 1))


def test_a_damaged_embedded_texture_is_refused(tmp_path):
    text = fbx(corners(), binary=False, image=png(RED)).replace('"iVBOR', '"iV OR')
    assert "embedded" in refusal(write(tmp_path / "a.fbx", text))


@pytest.mark.parametrize(
    ("reference", "file"),
    [
        ("skin.png", "skin.png"),
        ("maps\\new\\skin.png", "maps/new/skin.png"),
        ("my peau é.png", "my peau é.png"),
        ("my%20skin.png", "my skin.png"),
        ("Art/SKIN.PNG", "art/Skin.png"),
        ("C:\\Users\\Ann Lee\\Desktop\\skin.png", "skin.png"),
        ("/home/ann/project/art/skin.png", "art/skin.png"),
        ("file:///D:/work/skin.png", "Textures/skin.png"),
    ],
)
def test_textures_are_found_and_upright(tmp_path, scene, reference, file):
    write(tmp_path / file, QUARTERS)
    path = painted_square(tmp_path, f"Kd 0 0 0\nmap_Kd {reference}")
    assert info(path)["warnings"] == []
    assert_upright(top_of(scene, path))


def test_a_missing_texture_warns_and_leaves_the_colour(tmp_path, scene):
    path = painted_square(tmp_path, "Kd 0 0 1\nmap_Kd art/gone.png")
    (warning,) = info(path)["warnings"]
    assert "art/gone.png" in warning
    assert str(tmp_path) in warning
    top_of(scene, path).assert_color(0, 0, BLUE)


def test_a_missing_library_warns(tmp_path):
    (warning,) = info(write(tmp_path / "a.obj", "mtllib gone.mtl\n" + SQUARE))["warnings"]
    assert "gone.mtl" in warning


def test_a_damaged_texture_is_named(tmp_path):
    write(tmp_path / "skin.png", QUARTERS[:60])
    assert "skin.png" in refusal(painted_square(tmp_path, "map_Kd skin.png"))


@pytest.mark.parametrize(
    ("statement", "name", "sign"),
    [
        ("norm", "n.png", 1),
        ("map_Bump -bm 1.0", "n.png", 1),
        ("norm", "wall_normal_dx.png", -1),
        ("map_Bump", "Wall_NormalDX.png", -1),
        ("#", "paint_nor_gl_2k.png", 1),
        ("#", "square_Normal_DirectX.png", -1),
    ],
)
def test_normal_maps_are_data_and_directx_ones_are_flipped(tmp_path, scene, statement, name, sign):
    write(tmp_path / name, LEANING)
    model = scene.load(painted_square(tmp_path, f"Kd 1 1 1\n{statement} {name}"))
    sun = {"sun.enabled": True, "sun.direction": (0, -1, -2), "environment.intensity": 0}
    leaning = Top(scene, sun).at(0, 0)[0]
    model.remove()
    write(tmp_path / name, FLAT)
    flat = top_of(scene, tmp_path / "square.obj", settings=sun).at(0, 0)[0]
    assert leaning / flat == pytest.approx((sign * 0.6 + 2 * 0.8) / 2, abs=0.06)


def test_a_height_map_is_not_taken_for_normals(tmp_path):
    write(tmp_path / "height.png", png((0.3, 0.3, 0.3)))
    (warning,) = info(painted_square(tmp_path, "bump height.png"))["warnings"]
    assert "height.png" in warning


@pytest.mark.parametrize("pixel", [(0.25, 0.25, 0.25), (1, 1, 1, 0.25)], ids=["grey", "alpha"])
def test_an_opacity_map_is_data(tmp_path, scene, pixel):
    write(tmp_path / "mask.png", png(pixel))
    top = top_of(scene, painted_square(tmp_path, "Kd 1 0 0\nmap_d mask.png"))
    assert top.at(0, 0) == pytest.approx([1, 0.75, 0.75], abs=0.07)


def test_siblings_fill_omitted_slots(tmp_path):
    grey = png((0.5, 0.5, 0.5))
    right = {"oak_Normal.png": FLAT, "oak_roughness.png": grey, "oak_AO.png": grey}
    wrong = {"oak_leaf_metallic.png": grey, "pine_metallic.png": grey, "oak_metallic.png": QUARTERS}
    for name, content in (right | wrong | {"oak_Base_Color.png": QUARTERS}).items():
        write(tmp_path / "art" / name, content)
    guessed = guesses(painted_square(tmp_path, "map_Kd art/oak_Base_Color.png"))
    assert [name for name in right | wrong if name in guessed] == list(right)


def test_siblings_dress_a_mesh_with_no_material(tmp_path, scene):
    write(tmp_path / "textures/crate_albedo.png", QUARTERS)
    assert_upright(top_of(scene, write(tmp_path / "crate.obj", SQUARE)))


def test_siblings_leave_alone_what_is_not_theirs(tmp_path):
    for name in "square.png", "square_normal.png", "square_r.png", "wall.png":
        write(tmp_path / name, FLAT)
    assert ".png" not in guesses(painted_square(tmp_path, "map_Kd wall.png"))
    assert ".png" not in guesses(painted_square(tmp_path, "norm wall.png"))
    # It has no UVs.
    write(tmp_path / "box_albedo.png", QUARTERS)
    assert ".png" not in guesses(write(tmp_path / "box.obj", obj(corners())))


def test_a_damaged_sibling_only_warns(tmp_path):
    write(tmp_path / "oak.png", QUARTERS)
    write(tmp_path / "oak_ao.png", b"")
    write(tmp_path / "oak_normal.png", FLAT[:60])
    normal, occlusion = info(painted_square(tmp_path, "map_Kd oak.png"))["warnings"]
    assert "oak_normal.png" in normal
    assert "oak_ao.png" in occlusion
    write(tmp_path / "n.png", FLAT[:60])
    assert "n.png" in refusal(painted_square(tmp_path, "map_Kd oak.png\nmap_Ke n.png"))


@pytest.mark.parametrize("reference", ["wood.png", "C:\\art\\wood.png"])
def test_textures_are_sought_beside_their_library_first(tmp_path, scene, reference):
    write(tmp_path / "wood.png", png(WHITE))
    write(tmp_path / "materials/wood.png", QUARTERS)
    write(tmp_path / "materials/a.mtl", f"newmtl paint\nmap_Kd {reference}\n")
    assert_upright(top_of(scene, write(tmp_path / "a.obj", "mtllib materials/a.mtl\n" + SQUARE)))


@pytest.mark.parametrize(
    ("statement", "name", "sign"), [("map_Bump", "n.png", 1), ("norm", "n_dx.png", -1)]
)
def test_bm_scales_a_normal_map(tmp_path, statement, name, sign):
    write(tmp_path / name, LEANING)
    (fields,) = load(painted_square(tmp_path, f"{statement} -bm 0.25 {name}"))["materials"]
    assert fields["normal_scale"] == [0.25, sign * 0.25]


@pytest.mark.parametrize("turn", [0.0, 30.0])
@pytest.mark.parametrize("name", ["a.fbx", "a.dae"])
def test_a_rotated_texture_warns(tmp_path, name, turn):
    write(tmp_path / "inside.png", QUARTERS)
    extra = f'<extra><technique profile="MAYA"><rotateUV>{turn}</rotateUV></technique></extra>'
    image = '<library_images><image id="i"><init_from>inside.png</init_from></image>'
    textured = (
        dae(corners(), color=RED)
        .replace("<library_effects>", image + "</library_images><library_effects>")
        .replace("<color>1 0 0 1</color>", f'<texture texture="i" texcoord="uv">{extra}</texture>')
        .replace("<p>", '<input semantic="TEXCOORD" source="#p" offset="0" set="0"/><p>')
    )
    content = {"a.fbx": fbx(corners(), image=QUARTERS, turn=turn), "a.dae": textured}[name]
    warnings = info(write(tmp_path / name, content))["warnings"]
    assert ["is rotated" in warning for warning in warnings] == ([True] if turn else [])


def two_colours(folder, vertices, red, blue):
    write(folder / "a.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n")
    text = f"mtllib a.mtl\nusemtl red\n{obj(vertices, red)}usemtl blue\n{obj([], blue)}"
    return write(folder / "a.obj", text)


@pytest.mark.parametrize("back", [[3, 2, 1, 0], [2, 1, 0, 3]])
def test_faces_back_to_back_each_show_from_their_front(tmp_path, scene, back):
    square = [(-9, -9, 0), (9, -9, 0), (9, 9, 0), (-9, 9, 0)]
    scene.load(two_colours(tmp_path, square, [[0, 1, 2, 3]], [back]))
    for height in 10, -10:
        camera = oriel.Camera.orthographic((3, 2, height), (0, 0, 0), 2, (32, 32))
        seen = scene.capture(camera, "linear").linear
        assert np.all((seen[..., 0] > seen[..., 2]) == (height > 0))


def test_parts_that_only_touch_keep_their_backs(tmp_path):
    blue = [TRIANGLES[0][::-1], *TRIANGLES[6:]]
    materials = load(two_colours(tmp_path, corners(), TRIANGLES[:6], blue))["materials"]
    assert ["sides" in fields for fields in materials] == [False, False]


@pytest.mark.parametrize("count", [1, 2])
def test_a_tint_multiplies_the_colours_of_points(tmp_path, scene, count):
    points = np.array([(-50, 0, 0), (0, 0, 0), (50, 0, 0)], float)
    colors = [(255, 0, 0), (255, 255, 0), (0, 0, 255)]
    path = write(tmp_path / "a.ply", ply(points, [], colors=colors))
    model = scene.load(path, color=(0, 1, 1), count=count, world=list(range(count)))
    Top(scene).assert_color(0, 0, GREEN)
    model.set_colors([(1, 0, 1), (0, 0, 0)][:count])
    Top(scene).assert_color(0, 0, RED)


def two_triangles(folder, second_material, colors=("", "")):
    """A blue one with its right angle at (0, 0), and one with it at (2, 2)."""
    write(folder / "a.mtl", "newmtl blue\nKd 0 0 1\nnewmtl white\nKd 1 1 1\n")
    places = ["0 0", "2 0", "0 2", "2 2", "0 2", "2 0"]
    vertices = "".join(f"v {xy} 0 {colors[i // 3]}\n" for i, xy in enumerate(places))
    faces = f"usemtl blue\nf 1 2 3\nusemtl {second_material}\nf 4 5 6\n"
    return write(folder / "a.obj", "mtllib a.mtl\n" + vertices + faces)


@pytest.mark.parametrize("name", ["a\fv 99999 0 0\ff -1 -1 -1", "a\\\\\n"])
def test_an_odd_material_name_changes_no_other_face(tmp_path, scene, name):
    top = top_of(scene, two_triangles(tmp_path, name))
    top.assert_color(0.5, 0.5, BLUE)
    top.assert_color(1.5, 1.5, (0.5, 0.5, 0.5))


def test_a_dark_part_has_the_scale_of_the_whole_files_colours(tmp_path, scene):
    top = top_of(scene, two_triangles(tmp_path, "white", ("255 255 255", "1 1 1")))
    top.assert_color(0.5, 0.5, BLUE)
    top.assert_color(1.5, 1.5, (0, 0, 0))
