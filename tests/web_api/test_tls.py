"""TLS on the daemon's one port, checked with Python's own `ssl` and the `openssl` command."""

import hashlib
import json
import os
import shutil
import socket
import ssl
import stat
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import oriel
import pytest

from cluster_helpers import CAMERA, depth_in, is_healthy, refusal_of, wait_for_step
from harness import DEADLINE, Daemon, run, wait_until
from web_helpers import fetch, token_of


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("secure"), flags=["--tls", "on"])
    yield daemon
    daemon.stop()


def fingerprint_in(daemon):
    return parse_qs(urlsplit(daemon.addresses["address"]).query)["fingerprint"][0]


def pinned(daemon, fingerprint):
    return daemon.addresses["address"].replace(fingerprint_in(daemon), fingerprint)


def served_fingerprint(daemon):
    pem = ssl.get_server_certificate(("127.0.0.1", daemon.port))
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(pem)).hexdigest()


def test_large_messages_cross_both_ways_unchanged(secure, monkeypatch):
    monkeypatch.setenv("ORIEL_SHARED_MEMORY", "0")
    with oriel.connect(secure.addresses["address"], scene="large") as scene:
        # More than a socket holds. Only the last three vertices are drawn: a wall at x = 0.
        vertices = np.random.default_rng(1).random((1_000_000, 3), np.float32)
        vertices[-3:] = [(0, -50, -50), (0, 0, 50), (0, 50, -50)]
        scene.add("wall", oriel.Mesh(vertices, [(999_997, 999_998, 999_999)]))
        camera = oriel.Camera.look_at((-4, 0, 0), (0, 0, 0), size=(1500, 1000))
        np.testing.assert_allclose(scene.capture(camera, channels="depth").depth, 4, rtol=1e-4)
        assert scene.statistics()["bytes_received"] > 6_000_000
        assert scene.view(CAMERA, channels="depth").next(DEADLINE).depth[12, 16] == pytest.approx(4)


def test_pages_metrics_and_commands_use_tls(secure, open_page):
    url = secure.addresses["url"]
    assert url.startswith("https://")
    assert b"oriel_info" in fetch(url, f"/metrics?token={token_of(url)}").body
    page = open_page(url)
    page.view()
    assert page.frame()["payload"].startswith(b"\xff\xd8")
    status = run("status", "--json", "--address", secure.addresses["address"])
    assert json.loads(status.stdout)["url"] == url


def test_the_users_own_clients_need_no_address(secure, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(secure.log.parent))
    for address in (None, f"localhost:{secure.port}"):
        with oriel.connect(address, producer=oriel.GUEST) as scene:
            assert scene.address.endswith(f"&fingerprint={fingerprint_in(secure)}")


def test_without_tls_there_is_only_health(secure):
    address = secure.addresses["address"].split("&")[0]
    assert "requires TLS" in str(refusal_of(lambda: oriel.connect(address)))
    url = secure.addresses["url"].replace("https:", "http:")
    assert fetch(url, "/healthz").status == 200
    for target in ("/", f"/metrics?token={token_of(url)}", f"/snapshot.png?token={token_of(url)}"):
        refusal = fetch(url, target)
        assert (refusal.status, b"https://" in refusal.body) == (403, True)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket"}
    assert fetch(url, "/ws", **upgrade).status == 403


def test_only_the_pinned_certificate_is_trusted(secure, daemon):
    assert served_fingerprint(secure) == fingerprint_in(secure)
    as_browsers_show_it = bytes.fromhex(fingerprint_in(secure)).hex(":").upper()
    oriel.connect(pinned(secure, as_browsers_show_it)).close()
    for fingerprint in ("0" * 64, "ca"):
        error = refusal_of(lambda f=fingerprint: oriel.connect(pinned(secure, f)))
        assert (error.code, error.path) == ("unauthorized", "fingerprint")
    for fingerprint in ("", "abc", "g" * 64):
        assert refusal_of(lambda f=fingerprint: oriel.connect(pinned(secure, f))).path == "address"
    plain = f"{daemon}&fingerprint={fingerprint_in(secure)}"
    assert "does not answer in TLS" in str(refusal_of(lambda: oriel.connect(plain)))


def test_a_broken_handshake_ends_only_its_connection(secure):
    for start in (b"\x16", b"\x16\x03\x01\x00\x05hello", b"\x16" + bytes(range(200))):
        with socket.create_connection(("127.0.0.1", secure.port), DEADLINE) as raw:
            raw.sendall(start)
            raw.shutdown(socket.SHUT_WR)
            assert len(raw.makefile("rb").read()) < 10  # an alert, at most
    assert is_healthy(secure)


def test_the_certificate_survives_a_restart_and_clients_and_replicas_come_back(
    serve, follow, tmp_path
):
    source = serve(flags=["--tls=on"])
    assert stat.S_IMODE((tmp_path / "oriel/certificate.pem").stat().st_mode) == 0o600
    replica = follow(source, flags=["--tls=on"])
    with oriel.connect(source.addresses["address"]) as scene:
        scene.add("ball", oriel.Sphere(1))
        scene.commit()
        scene.flush()
        source.kill()
        again = serve(port=source.port, flags=["--tls=on"])
        assert again.addresses == source.addresses
        wait_for_step(again, 1)
        wait_for_step(replica, scene.commit())
        with oriel.connect(replica.addresses["address"], producer=oriel.GUEST) as guest:
            guest.add("larger", oriel.Sphere(2))
            assert depth_in(guest) == pytest.approx(2)
        assert depth_in(scene) == pytest.approx(2)
    result = run("serve", "--listen=127.0.0.1:0", "--follow", pinned(again, "0" * 64))
    assert (result.returncode, "fingerprint" in result.stderr) == (1, True)


def test_the_users_own_certificate(serve, tmp_path, monkeypatch):
    def issue(name, *options):
        files = ["-keyout", f"{name}.key", "-out", f"{name}.pem", "-subj", f"/CN={name}"]
        kind = ["-x509", "-noenc", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
        subprocess.run(["openssl", "req", *kind, *files, *options], check=True, capture_output=True)

    monkeypatch.chdir(tmp_path)
    issue("root")
    issue("middle", "-CA", "root.pem", "-CAkey", "root.key")
    issue("own", "-CA", "middle.pem", "-CAkey", "middle.key", "-addext=subjectAltName=IP:127.0.0.1")
    chain = Path("own.pem").read_text() + Path("middle.pem").read_text()
    Path("chain.pem").write_text(chain, newline="\r\n")
    daemon = serve(flags=["--certificate=chain.pem", "--key=own.key"])
    der = ssl.PEM_cert_to_DER_cert(Path("own.pem").read_text())
    assert fingerprint_in(daemon) == served_fingerprint(daemon) == hashlib.sha256(der).hexdigest()
    assert not (tmp_path / "oriel/certificate.pem").exists()
    oriel.connect(daemon.addresses["address"]).close()

    monkeypatch.setenv("SSL_CERT_FILE", "root.pem")
    trusting = pinned(daemon, "ca")
    oriel.connect(trusting).close()
    misnamed = trusting.replace("127.0.0.1", "localhost")
    assert "hostname mismatch" in str(refusal_of(lambda: oriel.connect(misnamed)))

    for flags, cause in [
        (["--certificate=own.pem", "--key=root.key"], "the key is not that of"),
        (["--certificate=own.pem"], "no private key"),
        (["--certificate=own.key"], "no certificate"),
        (["--certificate=absent.pem"], "cannot read absent.pem"),
        (["--key=own.key"], "needs its certificate"),
        (["--certificate=own.pem", "--tls=off"], "TLS off"),
    ]:
        result = run("serve", "--listen=127.0.0.1:0", *flags)
        assert (result.returncode, cause in result.stderr) == (1, True), result.stderr


OUTSIDE = "192.0.2.1"


def off_loopback(folder):
    """Runs in a network namespace of its own, in which `OUTSIDE` is this machine."""
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(["ip", "address", "add", OUTSIDE, "dev", "lo"], check=True)
    os.environ["XDG_STATE_HOME"] = str(folder)

    daemon = Daemon(folder, host="0.0.0.0")
    try:
        assert urlsplit(daemon.addresses["address"]).netloc.startswith(socket.gethostname())
        with oriel.connect() as scene:
            assert "127.0.0.1" in scene.address
            assert "fingerprint" not in scene.address
            scene.flush()
            invitation = scene.invite()
        remote = invitation.address.replace(f"//{socket.gethostname()}:", f"//{OUTSIDE}:")
        assert remote.endswith(fingerprint_in(daemon))
        oriel.connect(remote).close()
        assert "requires TLS" in str(refusal_of(lambda: oriel.connect(remote.split("&")[0])))
        places = [f"https://{OUTSIDE}", f"http://{OUTSIDE}", "http://127.0.0.1"]
        assert [fetch(f"{at}:{daemon.port}", "/").status for at in places] == [200, 403, 200]
    finally:
        daemon.stop()

    daemon = Daemon(folder, host=OUTSIDE, flags=["--tls=off"])
    try:
        assert "fingerprint" not in daemon.addresses["address"]
        oriel.connect(daemon.addresses["address"]).close()
        wait_until(lambda: "TLS is off" in daemon.log.read_text())
    finally:
        daemon.stop()


def test_off_loopback_tls_is_the_default_and_local_clients_do_without(tmp_path):
    alone = ["unshare", "--map-root-user", "--net"]
    if not shutil.which("ip") or subprocess.run([*alone, "true"]).returncode != 0:
        pytest.skip("needs ip, and the right to make a network namespace")
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [*alone, sys.executable, __file__, tmp_path]
    subprocess.run(command, env=variables, check=True, timeout=DEADLINE)


if __name__ == "__main__":
    off_loopback(Path(sys.argv[1]))
