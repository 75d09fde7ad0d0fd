"""The configuration that is shipped, with only its addresses changed."""

import os
import re
import shutil
import socket
import subprocess

import oriel
import pytest

from cluster_helpers import CAMERA, status_of
from harness import DEADLINE, ROOT, wait_until

HAPROXY = shutil.which("haproxy", path=os.environ["PATH"] + ":/usr/sbin")


class Balancer:
    def __init__(self, folder, replicas):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.folder = folder
        ports = {"7410": self.port, "7421": replicas[0].port, "7422": replicas[1].port}
        text = (ROOT / "tools/cluster/haproxy.cfg").read_text()
        text = re.sub(r"(?<=127\.0\.0\.1:)\d+", lambda port: str(ports[port[0]]), text)
        text, count = re.subn(r"stats socket \S+", f"stats socket {folder}/admin", text)
        assert count == 1
        (folder / "haproxy.cfg").write_text(text)
        self.process = subprocess.Popen([HAPROXY, "-db", "-f", folder / "haproxy.cfg"])
        wait_until((folder / "admin").exists)

    def tell(self, command):
        with socket.socket(socket.AF_UNIX) as admin:
            admin.connect(str(self.folder / "admin"))
            admin.sendall(command.encode() + b"\n")
            return admin.makefile().read()

    def states(self):
        rows = [line.split(",") for line in self.tell("show stat").splitlines()]
        return [row[17] for row in rows if row[0] == "replicas" and row[1] != "BACKEND"]


@pytest.mark.skipif(not HAPROXY, reason="needs haproxy")
def test_viewers_carry_on_when_a_replica_is_drained_or_killed(
    serve, follow, open_page, tmp_path, tmp_path_factory, request
):
    # TLS passes through, to replicas that share a certificate.
    source = serve(flags=["--tls=on"])
    secure = ["--tls=on", f"--certificate={tmp_path}/oriel/certificate.pem"]
    replicas = [follow(source, secure), follow(source, secure)]
    balancer = Balancer(tmp_path_factory.mktemp("haproxy"), replicas)
    request.addfinalizer(lambda: (balancer.process.terminate(), balancer.process.wait(DEADLINE)))
    front = {
        k: v.replace(f":{source.port}", f":{balancer.port}") for k, v in source.addresses.items()
    }
    scene = oriel.connect(source.addresses["address"])
    request.addfinalizer(scene.close)
    ball = scene.add("ball", oriel.Sphere(1))
    views = []

    def add_viewers(count):
        for _ in range(count):
            viewer = oriel.connect(front["view_address"])
            request.addfinalizer(viewer.close)
            views.append(viewer.view(CAMERA, channels="depth"))

    def all_see(x):
        ball.set_poses((x, 0, 0))
        step = scene.commit()
        for view in views:
            while (frame := view.next(DEADLINE)).step != step:
                pass
            assert frame.depth[12, 16] == pytest.approx(3 + x)

    def loads():
        return [status_of(replica)["views"] for replica in replicas]

    add_viewers(4)
    all_see(0)
    assert loads() == [2, 2]

    balancer.tell("set server replicas/replica1 state drain")
    add_viewers(2)
    all_see(1)
    assert loads() == [2, 4]
    balancer.tell("shutdown sessions server replicas/replica1")
    all_see(2)
    wait_until(lambda: loads() == [0, 6])

    balancer.tell("set server replicas/replica1 state ready")
    replicas[1].kill()
    all_see(3)
    assert status_of(replicas[0])["views"] == 6
    page = open_page(front["view_url"])
    page.view()
    assert page.frame()["step"] == 4

    # Alive but without its source, a replica is taken out too.
    source.kill()
    wait_until(lambda: balancer.states() == ["DOWN", "DOWN"])
    serve(port=source.port, flags=["--tls=on"])
    all_see(4)
    assert balancer.states()[0].startswith("UP")
