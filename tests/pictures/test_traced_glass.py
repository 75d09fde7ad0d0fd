"""`geometry_refraction` against optics."""

import numpy as np
import oriel
import pytest

from glassware import (
    CUBE_CORNERS,
    CUBE_FACES,
    FURNACE,
    SIDE,
    TRACED,
    absorbing,
    add_glass,
    add_glow,
    box_mesh,
    columns,
    fresnel,
    from_above,
    traced,
    tracing,
)
from optics import turn

NO_INTERFACE = {"ior": 1}
BOXES = pytest.mark.parametrize("box", [oriel.Box, box_mesh], ids=["shape", "mesh"])


@pytest.fixture
def scene(scene):
    scene.set(TRACED)
    return scene


@BOXES
def test_a_slab_displaces_an_edge_by_snells_law(scene, box):
    angle, depth = np.radians(40), 0.5
    add_glass(scene, "slab", box((4, 4, depth)), wxyz=turn((0, 1, 0), 40)[0])
    shift = (
        depth
        * np.sin(angle - np.arcsin(np.sin(angle) / 1.5))
        / np.cos(np.arcsin(np.sin(angle) / 1.5))
    )
    add_glow(scene, "right half", xyz=(20, 0, -5))
    # Its normal leans toward +x, so rays turn toward -x. Two bounces leave out the second image.
    seen = traced(scene, from_above(0.01, (shift, 0, 0)), max_bounces=2, samples=16)[..., 0]
    assert not seen[:, : SIDE // 2].any()
    assert seen[:, SIDE // 2 :].min() > 0.85
    passed = (1 - fresnel(angle, 1, 1.5)) ** 2
    assert seen[:, SIDE // 2 :].mean() == pytest.approx(passed, abs=0.002)


def test_absorption_follows_the_true_path_and_not_the_thickness(scene):
    add_glow(scene, "wall")
    add_glass(
        scene, "ball", oriel.Sphere(1), NO_INTERFACE | absorbing(0.2, 1, 2) | {"thickness": 7}
    )
    x, y = np.meshgrid(columns(2.4), columns(2.4))
    chords = 2 * np.sqrt(np.maximum(1 - x * x - y * y, 0))
    expected = np.exp(-chords[..., None] * (0.2, 1, 2))
    assert traced(scene, from_above(2.4), samples=1) == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize("ior", [1.333, 1.5, 2.4])
def test_a_slab_seen_head_on_reflects_by_fresnel(scene, ior):
    add_glow(scene, "behind", color=(1, 0, 0))
    add_glow(scene, "before", color=(0, 1, 0), xyz=(0, 0, 5))
    add_glass(scene, "slab", oriel.Box((4, 4, 1)), {"ior": ior})
    face = ((ior - 1) / (ior + 1)) ** 2
    assert traced(scene, max_bounces=1, samples=1)[..., 1] == pytest.approx(face, abs=1e-5)
    both = 2 * face / (1 + face)
    assert traced(scene).mean(axis=(0, 1)) == pytest.approx((1 - both, both, 0), abs=0.002)


def test_from_under_water_the_sky_ends_at_the_critical_angle(scene):
    add_glass(scene, "water", oriel.Box((400, 400, 10)), {"ior": 1.333}, xyz=(0, 0, -5))
    add_glow(scene, "bed", oriel.Plane((300, 300)), color=(1, 0, 0))
    scene.set(FURNACE | {"environment.sky_color": (0, 1, 0), "environment.ground_color": (0, 1, 0)})
    critical = np.arcsin(1 / 1.333)
    eye = np.array([0, 0, -1])
    target = eye + np.array([np.sin(critical), 0, np.cos(critical)])
    camera = oriel.Camera.look_at(eye, target, 12, (1, SIDE))
    angles = critical + np.arctan(columns(2 * np.tan(np.radians(6))))
    reflected = fresnel(angles, 1.333, 1)
    assert (reflected == 1).sum() == SIDE // 2
    expected = np.c_[reflected, 1 - reflected]
    assert traced(scene, camera, samples=1)[:, 0, :2] == pytest.approx(expected, abs=1e-3)


def test_a_ball_lens_gathers_parallel_rays_in_its_focus(scene):
    add_glass(scene, "lens", oriel.Sphere(1))
    focus = 1.5 / (2 * (1.5 - 1))
    spot = add_glow(scene, "spot", oriel.Plane((0.002, 0.002)))

    def lit_share(distance):
        spot.set_poses((0, 0, -distance))
        return (traced(scene, from_above(0.15), samples=1)[..., 0] > 0.5).mean()

    assert lit_share(focus) == 1
    assert lit_share(0.9 * focus) < 0.05
    assert lit_share(1.1 * focus) < 0.05


@pytest.mark.parametrize(
    ("priorities", "lengths"),
    [
        ((30, 20, 10), (2, 3, 0)),
        ((20, 10, 30), (2, 2, 1)),
        ((10, 20, 0), (1, 4, 0)),
        ((0, 0, 0), (2, 2, 1)),
    ],
)
def test_the_greater_priority_or_else_the_smaller_solid_fills_an_overlap(
    scene, priorities, lengths
):
    add_glow(scene, "wall")
    for i, (low, high) in enumerate([(1, 3), (-2, 2), (-1, 0)]):
        fields = (
            NO_INTERFACE | absorbing(*0.5 * np.eye(3)[i]) | {"dielectric_priority": priorities[i]}
        )
        box = oriel.Box((2, 2, high - low))
        add_glass(scene, f"medium {i}", box, fields, xyz=(0, 0, (low + high) / 2))
    assert traced(scene, samples=1) / np.exp(-0.5 * np.array(lengths)) == pytest.approx(1, abs=1e-3)


def test_solids_that_touch_have_one_interface_and_no_air_between(scene):
    add_glow(scene, "wall", oriel.Plane((4, 4)))
    tilt, matrix = turn((0, 1, 0), 60)
    for i, ior in enumerate([1.5, 1.333]):
        place = matrix @ (0, 0, 0.1 - 0.2 * i)
        add_glass(scene, f"layer {i}", box_mesh((9, 9, 0.2)), {"ior": ior}, xyz=place, wxyz=tilt)
    indices = np.array([1, 1.5, 1.333, 1])
    angles = np.arcsin(np.sin(np.radians(60)) / indices)
    passed = np.prod(1 - fresnel(angles[:3], indices[:3], indices[1:]))
    assert traced(scene, max_bounces=3).mean() == pytest.approx(passed, abs=0.003)


def test_a_hollow_mesh_absorbs_in_its_walls_alone_even_when_mirrored(scene):
    add_glow(scene, "wall")
    hollow = oriel.Mesh(
        np.r_[2 * CUBE_CORNERS, CUBE_CORNERS], np.r_[CUBE_FACES, CUBE_FACES[:, ::-1] + 8]
    )
    placing = {"xyz": [(0, 0, 1.5), (0, 0, -1.5)], "scale": [(1, 1, 1), (-1, 1, 0.5)]}
    add_glass(scene, "hollow", hollow, NO_INTERFACE | absorbing(1, 1, 1), **placing)
    walls = 1.5 * np.where(np.abs(columns(1.8)) < 0.5, 1, 2)
    assert traced(scene, from_above(1.8))[SIDE // 2, :, 0] == pytest.approx(
        np.exp(-walls), abs=1e-4
    )
    status = scene.status()["glass"]
    assert (status["active"], status["volumes"], status["triangles"]) == (True, 2, 48)


def test_a_volume_id_joins_open_meshes(scene):
    add_glow(scene, "wall")
    fields = NO_INTERFACE | absorbing(1, 1, 1) | {"dielectric_volume_id": 7}
    add_glass(scene, "bottom", box_mesh(2, CUBE_FACES[:2]), fields)
    add_glass(scene, "rest", box_mesh(2, CUBE_FACES[2:]), fields)
    assert traced(scene, samples=1) == pytest.approx(np.exp(-2), abs=1e-4)
    assert scene.status()["glass"]["volumes"] == 1

    add_glass(scene, "odd", oriel.Sphere(0.1), fields | {"ior": 1.2})
    with pytest.raises(oriel.Error, match=r"odd.* dielectric_volume_id of .*bottom"):
        traced(scene)


def test_thin_panes_tint_one_behind_another_and_bend_nothing(scene):
    add_glow(scene, "right half", xyz=(20, 0, -5))
    placing = {"xyz": [(0, 0, 0), (0, 0, 1)], "color": [(1, 0.5, 1), (1, 0.5, 0.2)]}
    add_glass(
        scene,
        "panes",
        oriel.Plane((4, 4)),
        {"thickness": 0},
        wxyz=turn((0, 1, 0), 30)[0],
        **placing,
    )
    seen = traced(scene, max_bounces=2)
    assert not seen[:, : SIDE // 2].any()
    passed = (1 - fresnel(np.radians(30), 1, 1.5)) ** 2 * np.array([1, 0.25, 0.2])
    assert seen[:, SIDE // 2 :].mean(axis=(0, 1)) == pytest.approx(passed, abs=0.003)


def test_a_pile_of_plates_passes_what_stokes_says(scene):
    # Its paths fork more often than the tracer first makes room for.
    plates, face = 8, 0.04
    add_glow(scene, "behind", color=(1, 0, 0))
    add_glow(scene, "before", color=(0, 1, 0), xyz=(0, 0, 5))
    places = [(0, 0, 0.2 * i) for i in range(plates)]
    add_glass(scene, "plates", oriel.Box((4, 4, 0.1)), xyz=places)
    passed = (1 - face) / (1 + (2 * plates - 1) * face)
    seen = traced(scene, max_bounces=128)
    assert seen.mean(axis=(0, 1)) == pytest.approx((passed, 1 - passed, 0), abs=0.005)
    assert (traced(scene, max_bounces=128) == seen).all()


def test_fewer_branches_leave_the_same_mean_with_more_noise(scene):
    add_glow(scene, "behind")
    add_glass(scene, "plates", oriel.Box((4, 4, 0.1)), xyz=[(0, 0, 0.2 * i) for i in range(3)])
    pictures = [traced(scene, samples=8, branches=count) for count in (1, 2, 16, 64)]
    assert np.mean(pictures, axis=(1, 2, 3)) == pytest.approx(0.96 / 1.2, abs=0.01)
    assert (np.diff(np.std(pictures, axis=(1, 2, 3))) < 0).all()


def test_each_of_many_lit_veils_behind_glass_adds_its_share(scene):
    # They too take more room, since each waits for its shadow ray.
    scene.set({"sun.enabled": True, "sun.intensity": 3, "sun.direction": (0, 0, -1)})
    add_glass(scene, "slab", oriel.Box((4, 4, 0.1)), NO_INTERFACE, xyz=(0, 0, 1))
    matte = {"ior": 1, "roughness": 1}
    alone = scene.add("sheet", oriel.Plane((4, 4)), scene.add_material("sheet", **matte))
    lit = traced(scene, samples=1).mean()
    alone.remove()
    veil = scene.add_material("veil", **matte, alpha_mode="blend", base_color=(1, 1, 1, 0.1))
    scene.add("veils", oriel.Plane((4, 4)), veil, xyz=[(0, 0, -0.1 * i) for i in range(12)])
    # The light on its way in, and again on its way out, passes all that are nearer.
    assert lit > 0.5
    shares = 0.1 * 0.81 ** np.arange(12)
    assert traced(scene, samples=1).mean() == pytest.approx(lit * shares.sum(), rel=0.002)


def test_a_picture_whose_landings_outgrow_the_lists_is_traced_in_parts(scene):
    # The light slips in between the veils, which keeps its rays short.
    scene.set({"sun.enabled": True, "sun.direction": (1, 0, -0.02)})
    add_glass(scene, "slab", oriel.Box((1.2, 1.2, 0.1)), NO_INTERFACE, xyz=(0, 0, 1))
    veil = scene.add_material("veil", ior=1, alpha_mode="blend", base_color=(1, 1, 1, 0.02))
    places = [(0, 0, -0.1 * i) for i in range(150)]
    scene.add("veils", oriel.Plane((1.2, 1.2)), veil, xyz=places)
    tiny, large = (
        traced(scene, oriel.Camera.orthographic((0, 0, 4), (0, 0, 0), 1, (side, side)))
        for side in (3, 63)
    )
    assert tiny.min() > 0.005
    assert np.abs(large - tiny[1, 1]).max() < 1e-6


def test_a_body_out_of_its_range_hides_neither_glass_nor_what_that_shows(scene):
    add_glow(scene, "wall")
    add_glass(scene, "slab", oriel.Box((4, 4, 1)), NO_INTERFACE | absorbing(1, 1, 1))
    hidden = {"xyz": [(0, 0, -2), (0, 0, 1)], "style": {"visibility_range": (0, 2)}}
    add_glow(scene, "far", oriel.Box((4, 4, 0.1)), color=(1, 0, 0), **hidden)
    assert traced(scene, samples=1) == pytest.approx(np.exp(-1), abs=1e-4)


def test_glass_is_traced_with_all_that_takes_a_storage_block(scene):
    add_glass(scene, "ball", oriel.Sphere(1), xyz=(0, 0, 1), style={"visibility_range": (0, 99)})
    scene.add("floor", oriel.Plane((9, 9)))
    scene.add_light("probe", "probe", position=(2, 0, 1), resolution=8)
    scene.add_light("mist", "fog", position=(0, 1, 0))
    groups = ("sun", "sky", "clouds", "fog", "rain", "wetness")
    scene.set({f"{group}.enabled": True for group in groups} | {"environment.intensity": 1})
    assert traced(scene, samples=1).min() > 0
    assert scene.status()["glass"]["pixels"] == SIDE * SIDE


@pytest.mark.parametrize("roughness", [0, 0.5])
def test_glass_vanishes_in_a_white_furnace(scene, roughness):
    scene.set(FURNACE)
    add_glow(scene, "wall")
    add_glass(scene, "ball", oriel.Sphere(0.3), {"roughness": roughness}, xyz=(0.2, 0, 1))
    add_glass(
        scene, "cone", oriel.Cone(0.4, 0.5), {"roughness": roughness}, wxyz=turn((1, 0, 0), 70)[0]
    )
    seen = traced(scene, samples=1, max_bounces=128)
    assert seen.max() < 1.001
    assert seen.mean() > 0.997


def test_a_rough_face_spreads_an_edge_as_its_facets_slopes_do(scene):
    alpha, depth = 0.09, 1
    add_glass(scene, "block", oriel.Box((40, 40, 4)), {"roughness": alpha**0.5}, xyz=(0, 0, -2))
    add_glow(scene, "right half", oriel.Plane((18, 18)), xyz=(9, 0, -depth))
    seen = traced(scene, from_above(0.1), samples=16, max_bounces=1)[..., 0].mean(axis=0)
    # A facet of slope s turns a ray by (1 - 1/n) s, and this is GGX's distribution of s.
    slopes = columns(0.1) / (depth * (1 - 1 / 1.5))
    assert seen == pytest.approx(0.96 * (0.5 + 0.5 * slopes / np.hypot(slopes, alpha)), abs=0.04)


def add_frosted_ball(scene, center=(0, 0, 0), world=None):
    add_glow(scene, "right half", xyz=np.add(center, (20, 0, -5)))
    return add_glass(scene, "ball", oriel.Sphere(0.3), {"roughness": 0.4}, xyz=center, world=world)


def test_a_capture_repeats_whatever_was_drawn_before_and_beside_it(scene):
    ball = add_frosted_ball(scene, world=0)
    add_glass(scene, "other", box_mesh(0.5), world=1)
    first = traced(scene, samples=7)
    before = scene.status()["glass"]
    ball.set_poses((0.1, 0, 0))
    assert (traced(scene, samples=7) != first).any()
    ball.set_poses((0, 0, 0))
    small = oriel.Camera.look_at((0, 0, 3), (0, 0, 0), size=(7, 5))
    batch = scene.capture(
        [small, from_above(world=1), from_above()], ["linear"], tracing(samples=7)
    )
    assert (batch[2].linear == first).all()
    assert (batch[1].linear == traced(scene, from_above(world=1), samples=7)).all()
    assert np.abs(batch[1].linear - first).max() > 0.3
    assert scene.status()["glass"]["refits"] == before["refits"] + 2
    assert (traced(scene, samples=7, seed=1) != first).any()


def test_the_picture_is_the_same_far_from_the_origin(scene, daemon):
    add_frosted_ball(scene)
    far = (4e6, 6e6, 0)
    with oriel.connect(daemon, scene="far glass") as moved:
        moved.set(TRACED)
        add_frosted_ball(moved, np.array(far))
        assert traced(moved, from_above(center=far)) == pytest.approx(traced(scene), abs=1e-5)


def test_moving_vertices_are_followed(scene):
    add_glow(scene, "wall")
    jelly = add_glass(scene, "jelly", box_mesh(2), NO_INTERFACE | absorbing(1, 1, 1))
    for height in (2, 0.5, 3):
        jelly.set_vertices(CUBE_CORNERS * (2, 2, height))
        assert traced(scene, samples=1) == pytest.approx(np.exp(-height), abs=1e-4)


def test_sobol_leaves_less_noise_and_sure_pixels_stop(scene):
    add_frosted_ball(scene)

    def noise(sobol):
        pair = [traced(scene, samples=16, low_discrepancy=sobol, seed=seed) for seed in (1, 2)]
        return np.std(pair[0] - pair[1])

    assert noise(True) < 0.8 * noise(False)
    lax = {"samples": 32, "adaptive": True, "min_samples": 16}
    traced(scene, **lax, relative_error=0.1, absolute_error=0)
    status = scene.status()["glass"]
    assert (status["fewest_samples"], status["most_samples"]) == (16, 32)
    assert 16 * status["pixels"] < status["paths"] < 32 * status["pixels"]
    assert status["pixels"] == (np.hypot(*np.meshgrid(columns(), columns())) < 0.3).sum()
    traced(scene, **lax, relative_error=0, absolute_error=1)
    status = scene.status()["glass"]
    assert (status["most_samples"], status["converged_pixels"]) == (16, status["pixels"])


def test_a_live_view_adds_up_to_the_capture_and_restarts_on_a_change(scene):
    ball = add_frosted_ball(scene)
    scene.commit()
    with scene.view(from_above(), ["linear"], tracing(max_samples=12)) as view:
        for x in (0, 0.1):
            ball.set_poses((x, 0, 0))
            scene.commit()
            wanted = traced(scene, samples=12)
            while (view.next(120).linear != wanted).any():
                pass
        view.set(tracing(max_samples=12, progressive=False))
        assert (view.next(120).linear == traced(scene)).all()


def test_others_get_their_turns_during_a_trace_of_hours(scene):
    ball = add_frosted_ball(scene)
    scene.commit()
    alone = traced(scene)
    large = oriel.Camera.orthographic((0, 0, 4), (0, 0, 0), 0.4, (64, 64))
    with (
        scene.view(large, ["linear"], tracing(samples=2**20, progressive=False)),
        scene.view(from_above(), ["linear"], tracing(progressive=False)) as view,
    ):
        assert (view.next(120).linear == alone).all()
        ball.set_poses((0.1, 0, 0))
        scene.commit()
        moved = traced(scene)
        assert (moved != alone).any()
        while (view.next(120).linear != moved).any():
            pass


def test_a_fisheye_sees_glass_through_a_masks_holes_and_a_mask_through_glass(scene):
    add_glow(scene, "wall", color=(0, 1, 0))
    checks = scene.add_texture(np.dstack([np.indices((4, 4)).sum(axis=0) % 2.0] * 3))
    holes = {"alpha_mode": "mask", "opacity_texture": {"image": checks, "filter": "nearest"}}
    mask = scene.add_material("mask", base_color=(0, 0, 0), ior=1, emissive=(1, 0, 0), **holes)
    masks = scene.add("masks", oriel.Plane((2, 2)), mask, xyz=[(-1, 0, 1.5), (1, 0, -1.5)])
    add_glass(scene, "slab", oriel.Box((9, 9, 1)), NO_INTERFACE | absorbing(1, 1, 1))
    intrinsics = [(20, 0, 11), (0, 20, 13), (0, 0, 1)]
    camera = oriel.Camera.fisheye(intrinsics, (SIDE, SIDE), from_above().world_from_camera)
    frame = scene.capture(camera, ["linear", "id"])
    rows, across = np.indices((SIDE, SIDE))
    passed = np.exp(-1 / np.cos(np.hypot(across - 11, rows - 13) / 20))
    in_front = frame.id == masks.ids[0]
    assert in_front.sum() > 50
    assert frame.linear.sum(axis=2) == pytest.approx(np.where(in_front, 1, passed), abs=2e-3)
    assert 15 < (frame.linear[~in_front, 0] > 0).sum() < 40


@pytest.mark.parametrize(
    ("shape", "fault"),
    [
        (box_mesh(1, CUBE_FACES[1:]), "is open"),
        (oriel.Plane((1, 1)), "is open"),
        (box_mesh(1, np.r_[CUBE_FACES[:1, ::-1], CUBE_FACES[1:]]), "wound inconsistently"),
        (box_mesh(1, CUBE_FACES[:, ::-1]), "inside out"),
    ],
)
def test_a_solid_that_is_none_is_refused_by_name_in_its_own_world(scene, shape, fault):
    add_glow(scene, "wall")
    add_glass(scene, "broken vase", shape, world=1)
    with pytest.raises(oriel.Error, match=f"broken vase.*{fault}"):
        traced(scene, from_above(world=1))
    assert traced(scene) == pytest.approx(1)


def test_a_seam_that_only_rounding_opens_is_closed(scene):
    add_glow(scene, "wall")
    corners = CUBE_CORNERS[CUBE_FACES].reshape(-1, 3) * 2
    corners += np.random.default_rng(1).uniform(-2e-7, 2e-7, corners.shape)
    add_glass(scene, "soup", oriel.Mesh(corners, np.arange(36).reshape(-1, 3)))
    assert np.median(traced(scene)) == pytest.approx(0.923, abs=0.02)


def test_more_than_sixteen_media_are_refused_or_shown_in_magenta(scene):
    add_glow(scene, "wall")
    radii = np.linspace(1, 2, 16)[:, None] * np.ones(3)
    add_glass(scene, "onion", oriel.Sphere(1), NO_INTERFACE, count=16, scale=radii)
    assert traced(scene, samples=1) == pytest.approx(1)
    add_glass(scene, "core", oriel.Sphere(0.9), NO_INTERFACE)
    with pytest.raises(oriel.Error, match=r"core.*more than 16 .* in one place"):
        traced(scene, samples=1)
    with pytest.raises(oriel.Error, match=r"core.*around the camera"):
        traced(scene, from_above(height=0), samples=1)
    with scene.view(from_above(), ["linear"], tracing(samples=1, progressive=False)) as view:
        assert (view.next(120).linear == (1, 0, 1)).all()
