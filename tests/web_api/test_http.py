import http.client
import json
import os
import pty
import socket
import subprocess
from urllib.parse import urlencode, urlsplit

import numpy as np
import oriel
import pytest
import websocket
from prometheus_client.parser import text_string_to_metric_families

from harness import DEADLINE, ORIEL, ROOT
from web_helpers import fetch, open_socket, pixels_of, scene_of, token_of


def bearer(url):
    return {"Authorization": f"Bearer {token_of(url)}"}


def snapshot(scene, kind="png", /, *more, **given):
    query = {"scene": scene_of(scene.url), "size": "64x48", "eye": "-4,0,0", "target": "0,0,0"}
    target = f"/snapshot.{kind}?{urlencode([*(query | given).items(), *more])}"
    return fetch(scene.url, target, **bearer(scene.view_url))


def test_every_file_of_the_viewer_is_served_as_it_is(scene):
    types = {
        ".html": "text/html",
        ".js": "text/javascript",
        ".css": "text/css",
        ".svg": "image/svg",
    }
    files = [path for path in (ROOT / "client_web").rglob("*") if path.suffix in types]
    assert len(files) > 3
    connection = http.client.HTTPConnection(urlsplit(scene.url).netloc, timeout=DEADLINE)
    for path in files:
        connection.request("GET", f"/{path.relative_to(ROOT / 'client_web')}")
        response = connection.getresponse()
        assert response.read() == path.read_bytes()
        assert response.headers["Content-Type"].startswith(types[path.suffix])
    connection.close()


def test_the_page_is_locked_down_and_checked_at_each_load(scene):
    page = fetch(scene.url, "/?anything")
    assert page.body == (ROOT / "client_web/index.html").read_bytes()
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert page.headers["Referrer-Policy"] == "no-referrer"
    assert page.headers["Cache-Control"] == "no-cache"
    again = fetch(scene.url, "/", If_None_Match=page.headers["ETag"])
    assert (again.status, again.body) == (304, b"")
    assert fetch(scene.url, "/", If_None_Match='"of another version"').body == page.body
    head = fetch(scene.url, "/", "HEAD")
    assert (head.body, int(head.headers["Content-Length"])) == (b"", len(page.body))


def test_other_requests_are_refused(scene):
    for target in ("/tsconfig.json", "/.prettierrc", "/../README.md", "/ws"):
        assert fetch(scene.url, target).status == 404
    assert fetch(scene.url, "/", "POST").status == 405
    place = urlsplit(scene.url)
    with socket.create_connection((place.hostname, place.port), DEADLINE) as raw:
        raw.sendall(b"NOT HTTP AT ALL\r\n\r\n")
        assert raw.recv(100).startswith(b"HTTP/1.1 400")


def test_health_is_open_and_metrics_take_either_token(scene):
    scene.status()  # waits for the device
    assert fetch(scene.url, "/healthz").body == b"ok\n"
    refusal = fetch(scene.url, "/metrics")
    assert (refusal.status, refusal.headers["WWW-Authenticate"]) == (401, "Bearer")
    for wrong in ("Bearer ", "Bearer wrong", f"Basic {token_of(scene.url)}"):
        assert fetch(scene.url, "/metrics", Authorization=wrong).status == 401
    for url in (scene.url, scene.view_url):
        assert fetch(url, "/metrics", **bearer(url)).status == 200


def test_prometheus_reads_the_metrics_whatever_the_names(daemon):
    name = 'a "b" \\ {é},'
    with oriel.connect(daemon, scene=name, producer=name) as scene:
        scene.add("balls", oriel.Sphere(1), count=7)
        scene.commit(time=0.25)
        steps = scene.status()["steps_applied"]
        text = fetch(scene.url, "/metrics", **bearer(scene.url)).body.decode()
    families = list(text_string_to_metric_families(text))
    assert all(family.type in ("counter", "gauge") and family.documentation for family in families)
    samples = [sample for family in families for sample in family.samples]
    values = {(s.name, *s.labels.values()): s.value for s in samples}
    assert len(values) == len(samples)
    assert values["oriel_scene_instances", name] == 7
    assert values["oriel_scene_time_seconds", name] == 0.25
    assert values["oriel_producer_connected", name, name] == 1
    assert values["oriel_steps_applied_total",] == steps


def test_a_snapshot_is_the_capture_of_the_same_camera(scene, ball):
    camera = oriel.Camera.look_at(eye=(-4, 0, 0), target=(0, 0, 0), fov=60, size=(64, 48))
    exact = scene.capture(camera, settings={"tone.exposure": 0.5}).color
    png = snapshot(scene, "png", ("set", "tone.exposure=0.5"), fov="60")
    assert (png.headers["Content-Type"], png.headers["Oriel-Time"]) == ("image/png", "1.5")
    np.testing.assert_array_equal(pixels_of(png.body), exact)
    jpeg = snapshot(scene, "jpg", ("set", "tone.exposure=0.5"), fov="60", quality="95")
    assert jpeg.headers["Content-Type"] == "image/jpeg"
    assert np.abs(pixels_of(jpeg.body) - exact).mean() < 2

    clear = ("set", "background.mode=transparent")
    assert pixels_of(snapshot(scene, "png", clear).body)[[0, 24], [0, 32], 3].tolist() == [0, 255]
    assert pixels_of(snapshot(scene, "jpg", clear).body).shape == (48, 64, 3)


def test_an_image_tag_can_carry_its_token(scene, ball):
    target = f"/snapshot.jpg?scene={scene_of(scene.url)}&size=64x48"
    assert fetch(scene.url, target).status == 401
    framed = pixels_of(fetch(scene.url, f"{target}&token={token_of(scene.view_url)}").body)
    assert framed[24, 32, 0] > 150 > framed[0, 0, 0]


@pytest.mark.parametrize(
    ("given", "status", "named"),
    [
        ({"size": "64"}, 400, "size"),
        ({"size": "16385x10"}, 400, "image_side"),
        ({"eye": "1,2"}, 400, "eye"),
        ({"eye": "nan,0,0"}, 400, "eye"),
        ({"fov": "180"}, 400, "fov"),
        ({"set": "tone.exposure=-1"}, 400, "tone.exposure"),
        ({"quality": "50"}, 400, "quality"),
        ({"scene": "absent"}, 404, "absent"),
    ],
)
def test_a_bad_snapshot_names_its_fault(scene, ball, given, status, named):
    response = snapshot(scene, **given)
    assert response.status == status
    assert named in response.body.decode()


@pytest.mark.parametrize(
    ("origin", "host", "forwarded", "allowed"),
    [
        ("http://localhost:9000", "localhost:9000", None, True),  # a tunnel
        ("https://Lab.example:8443", "lab.example", None, True),
        ("https://lab.example", "127.0.0.1:7411", "lab.example", True),
        ("http://localhost:9001", "localhost:9000", None, False),
        ("http://localhost.example", "localhost", None, False),
        ("null", "localhost:9000", None, False),
    ],
)
def test_only_the_daemons_own_page_may_open_the_socket(scene, origin, host, forwarded, allowed):
    """These are only headers: every connection goes to the test's daemon."""
    header = [f"X-Forwarded-Host: {forwarded}"] if forwarded else []
    try:
        open_socket(scene.url, origin=origin, host=host, header=header).shutdown()
        status = 101
    except websocket.WebSocketBadStatusException as refusal:
        status = refusal.status_code
    assert status == (101 if allowed else 403)


def test_links_are_in_the_address_file_and_status_but_in_no_log(serve, open_page):
    daemon = serve()
    links = daemon.addresses
    assert open_page(links["url"]).hello["role"] == "edit"
    assert open_page(links["view_url"]).hello["role"] == "view"
    command = [ORIEL, "status", "--address", links["view_address"]]
    assert links["view_url"] in subprocess.check_output(command, text=True, timeout=DEADLINE)
    command[-1] = links["address"]
    status = json.loads(subprocess.check_output([*command, "--json"], timeout=DEADLINE))
    assert (status["url"], status["view_url"]) == (links["url"], links["view_url"])
    log = daemon.log.read_text()
    assert f"http://127.0.0.1:{daemon.port}/" in log
    assert "ssh" not in log
    assert token_of(links["url"]) not in log
    assert token_of(links["view_url"]) not in log


def test_a_terminal_is_shown_the_links(serve):
    terminal, device = pty.openpty()
    links = serve(stderr=device).addresses
    shown = b""
    while links["view_url"].encode() not in shown:
        shown += os.read(terminal, 4096)
    assert links["url"].encode() in shown
    os.close(terminal)
    os.close(device)


SSH = {"SSH_CONNECTION": "192.0.2.1 50000 192.0.2.7 2222"}
JOB = {"SLURM_JOB_ID": "12", "SLURMD_NODENAME": "gpu7", "SLURM_SUBMIT_HOST": "login.example"}


@pytest.mark.parametrize(
    ("variables", "route"),
    [
        (SSH, "-p 2222 ada@192.0.2.7"),
        (SSH | JOB, "-J ada@login.example ada@gpu7"),
        (JOB | {"SLURM_SUBMIT_HOST": "two words"}, "-J ada@LOGIN_NODE ada@gpu7"),
    ],
)
def test_start_up_prints_the_tunnel(serve, variables, route):
    daemon = serve(USER="ada", **variables)
    assert f"ssh -N -L {daemon.port}:127.0.0.1:{daemon.port} {route}\n" in daemon.log.read_text()
