"""What each token reaches, on every route."""

import hmac
import json
from urllib.parse import quote

import oriel
import pytest
import websocket

from cluster_helpers import depth_in, refusal_of, wait_for_step
from harness import Daemon, run
from web_helpers import RefusedError, fetch, open_socket, token_of

MINE, OTHER = "lab/é 1", "secret-trial"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A unit ball in `MINE`, and a larger one in `OTHER`."""
    folder = tmp_path_factory.mktemp("shared")
    daemon = Daemon(folder, flags=["--allow-host=Lab.example", f"--record={folder}/runs/here"])
    for name, radius in ((MINE, 1), (OTHER, 2)):
        with oriel.connect(daemon.addresses["address"], scene=name) as scene:
            scene.add("ball", oriel.Sphere(radius))
            assert depth_in(scene) == pytest.approx(4 - radius)
    yield daemon
    daemon.stop()


@pytest.fixture(scope="module")
def replica(shared, tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("own"), flags=["--follow", shared.addresses["address"]])
    wait_for_step(daemon, 1, OTHER)
    yield daemon
    daemon.stop()


@pytest.fixture(params=["shared", "replica"])
def either(request):
    return request.getfixturevalue(request.param)


def guest(address, **options):
    return oriel.connect(address, producer=oriel.GUEST, **options)


def invite(daemon, edit=False, scene=MINE):
    with guest(daemon.addresses["address"], scene=scene) as owner:
        return owner.invite(edit=edit)


def get(daemon, target, token):
    return fetch(daemon.addresses["url"], target, Authorization=f"Bearer {token}")


@pytest.mark.parametrize("edit", [False, True])
def test_a_scenes_token_reaches_no_other_on_any_route(either, open_page, edit):
    invitation = invite(either, edit)
    with guest(invitation.address) as scene:
        assert depth_in(scene) == pytest.approx(3)
        status = scene.status()
        assert [each["name"] for each in status["scenes"]] == [MINE]
        assert (status["steps_applied"], status["passes"], status["captures"]) == (0, [], 0)
        assert token_of(scene.view_url) == invite(either).token

    page = open_page(invitation.url)
    assert page.hello["role"] == ("edit" if edit else "view")
    assert page.hello["view_token"] == invite(either).token
    assert [each["name"] for each in page.ask("status")["scenes"]] == [MINE]

    metrics = get(either, "/metrics", invitation.token).body.decode()
    assert f'oriel_scene_nodes{{scene="{MINE}"}}' in metrics
    assert OTHER not in metrics
    assert "_total" not in metrics
    for target in ("/snapshot.png?size=8x8", f"/snapshot.png?size=8x8&scene={quote(MINE)}"):
        assert get(either, target, invitation.token).status == 200

    # Nor does it learn which scenes exist.
    for name in (OTHER, "absent", MINE[:-1], MINE + "0"):
        error = refusal_of(lambda name=name: guest(invitation.address, scene=name))
        assert (error.code, error.path) == ("forbidden", "scene")
        assert get(either, f"/snapshot.png?scene={quote(name)}", invitation.token).status == 403
        with pytest.raises(RefusedError, match="forbidden"):
            open_page(invitation.url, scene=name)


def test_only_an_invitation_to_edit_edits(shared, either, open_page):
    name = f"edited at {either.port}"
    with oriel.connect(invite(either, True, name).address) as scene:
        scene.add("ball", oriel.Sphere(3))
        assert depth_in(scene) == pytest.approx(1)
    wait_for_step(shared, 1, name)
    looking = invite(either, False, name)
    with guest(looking.address) as scene:
        assert refusal_of(scene.delete_scene).code == "forbidden"
        assert refusal_of(lambda: scene.invite(edit=True)).code == "forbidden"
        assert scene.invite().token == looking.token
    with pytest.raises(RefusedError, match="forbidden"):
        open_page(looking.url).ask("set_settings", values={"preset": "fast"})


def test_a_token_that_is_altered_or_missing_gets_nothing(shared, open_page):
    invitation = invite(shared, edit=True)
    token = invitation.token
    renamed = token.replace(MINE.encode().hex(), OTHER.encode().hex())
    flipped = token[:-1] + ("1" if token[-1] == "0" else "0")
    for wrong in (renamed, flipped, token[-32:], f"scene..{token[-32:]}", token[:-1], ""):
        address = invitation.address.replace(token, wrong)
        assert refusal_of(lambda at=address: guest(at, scene=OTHER)).code == "unauthorized"
        for target in ("/metrics", f"/snapshot.png?scene={OTHER}", "/snapshot.jpg?scene=absent"):
            assert get(shared, target, wrong).status == 401
        with pytest.raises(RefusedError, match="unauthorized"):
            open_page(invitation.url, token=wrong, scene=OTHER)
    socket = open_socket(invitation.url)
    socket.send(json.dumps({"type": "status", "request": 1}))
    assert json.loads(socket.recv())["code"] == "unauthorized"
    assert socket.recv() == ""


def test_the_command_makes_the_documented_token(shared):
    def make(address, *flags):
        return run("token", MINE, "--address", shared.addresses[address], *flags)

    def derive(url):
        start = "scene." + MINE.encode().hex()
        secret = hmac.digest(token_of(shared.addresses[url]).encode(), start.encode(), "sha256")
        return f"{start}.{secret[:16].hex()}"

    assert json.loads(make("address", "--edit", "--json").stdout)["token"] == derive("url")
    assert make("address").stdout == make("view_address").stdout
    assert f"#token={derive('view_url')}&" in make("address").stdout
    assert "cannot make" in make("view_address", "--edit").stderr


def test_no_token_is_logged_or_repeated_in_an_error(shared, replica):
    invitation = invite(shared, edit=True)
    get(shared, f"/snapshot.png?size=0&token={invitation.token}", "")
    said = shared.log.read_text() + replica.log.read_text()
    for words, cause in [
        (["serve", "--listen=127.0.0.1:0", "--follow", invitation.address], "limited to one scene"),
        (["status", invitation.address], "token=..."),
        (["token", OTHER, "--address", invitation.address], "limited to"),
    ]:
        result = run(*words)
        assert (result.returncode > 0, cause in result.stderr) == (True, True), result.stderr
        said += result.stderr
    for token in (invitation.token, *(token_of(shared.addresses[k]) for k in ("url", "view_url"))):
        assert token[-32:] not in said


@pytest.mark.parametrize(
    ("host", "headers", "allowed"),
    [
        ("localhost:9000", {}, True),
        ("[::1]:9000", {}, True),
        ("192.0.2.1", {}, True),
        ("gpu7:7411", {}, True),
        ("lab.EXAMPLE.:80", {}, True),
        ("other.example", {"X-Forwarded-For": "192.0.2.1"}, True),
        ("other.example:7411", {}, False),
        ("localhost.example", {}, False),
        ("127.0.0.1.example", {}, False),
    ],
)
def test_a_strangers_name_for_the_daemon_is_refused(shared, host, headers, allowed):
    """These are only headers: every connection goes to the test's daemon."""
    url = shared.addresses["url"]
    assert fetch(url, "/healthz", Host=host, **headers).status == 200
    page = fetch(url, "/", Host=host, **headers)
    assert (page.status, b"--allow-host" in page.body) == ((200, False) if allowed else (403, True))
    try:
        open_socket(url, origin=f"http://{host}", host=host, header=headers).shutdown()
        status = 101
    except websocket.WebSocketBadStatusException as refusal:
        status = refusal.status_code
    assert status == (101 if allowed else 403)


def test_a_scenes_name_never_leaves_the_recording_folder(shared):
    runs = shared.log.parent / "runs"
    before = set(runs.rglob("*"))
    names = [
        "../up",
        "..",
        ".",
        f"{runs}/absolute",
        "a/../../up",
        "..\\up",
        "%2E.",
        "-r",
        "é" * 500,
    ]
    for name in names:
        with oriel.connect(invite(shared, True, name).address) as scene:
            scene.add("ball", oriel.Sphere(1))
            scene.commit()
            scene.flush()
    made = set(runs.rglob("*")) - before
    assert len(made) == len(names)
    assert all(path.parent == runs / "here" and path.name[0] not in ".-" for path in made)


def test_a_recording_folder_that_the_daemon_makes_is_private(shared):
    assert (shared.log.parent / "runs/here").stat().st_mode & 0o777 == 0o700
