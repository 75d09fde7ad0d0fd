"""Shards by hand, and on a Slurm that these tests start."""

import contextlib
import getpass
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cli_helpers import refusal
from harness import DEADLINE, ORIEL, ROOT, output_of, wait_until
from video_helpers import ABOVE, BLURRED, decode, frames_of, record_slide

FILM = ("--fps=11", "--size=96x48", "--set=motion_blur.shutter=0.1", *BLURRED)
DAEMON_PATH = os.environ["PATH"] + ":/usr/sbin"

# With no authentication, it must stay on loopback. Any device file will do for a GPU.
SLURM_CONF = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthType=auth/none
CredType=cred/none
SlurmUser={user}
SlurmdUser={user}
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
MpiDefault=none
MailProg=/bin/true
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 Gres=gpu:1
PartitionName=test Nodes=ALL Default=YES State=UP
"""


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    controller, node = (shutil.which(name, path=DAEMON_PATH) for name in ("slurmctld", "slurmd"))
    if not (controller and node and shutil.which("sbatch")):
        pytest.skip("needs slurmctld, slurmd and slurm-client")
    folder = tmp_path_factory.mktemp("slurm")
    (folder / "spool").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        ports = [each.getsockname()[1] for each in (a, b)]
    conf = folder / "slurm.conf"
    conf.write_text(SLURM_CONF.format(user=getpass.getuser(), ports=ports, folder=folder))
    (folder / "gres.conf").write_text("Name=gpu File=/dev/full\n")
    with pytest.MonkeyPatch.context() as patch, contextlib.ExitStack() as stack:
        for name in [name for name in os.environ if name.startswith(("SLURM", "SBATCH"))]:
            patch.delenv(name)
        patch.setenv("SLURM_CONF", str(conf))
        log = stack.enter_context((folder / "log.txt").open("w"))
        for words in ([controller, "-D"], [node, "-D", "-N", "localhost"]):
            daemon = stack.enter_context(subprocess.Popen(words, stdout=log, stderr=log))
            stack.callback(daemon.terminate)
        wait_until(lambda: "idle" in ask("sinfo", "--noheader"))
        yield
        ask("scancel", "--partition=test")
        wait_for_jobs()


def ask(*words):
    return subprocess.run(words, capture_output=True, text=True, timeout=DEADLINE).stdout


def wait_for_jobs():
    wait_until(lambda: not ask("squeue", "--noheader"))


@pytest.fixture
def slide():
    return record_slide("it's $HOME.oriel")


def test_shards_of_images_are_those_of_one_process(slide):
    whole = frames_of(slide, "--track=tile", *FILM)
    for shard in ("2/3", "0/3", "1/3"):
        output_of("render", slide, "-o", "parts/a.npy", "--track=tile", *FILM, "--shard", shard)
    names = sorted(os.listdir("parts"))
    assert names == [f"a.{i:05}.npy" for i in range(11)]
    assert np.array_equal([np.load(f"parts/{name}") for name in names], whole)


def test_a_killed_shard_is_run_again_and_the_join_is_the_video_of_one_process(slide, spawn):
    output_of("render", slide, "-o", "whole.mp4", *FILM)
    words = ["render", slide, "-o", "a?.mp4", *FILM]
    output_of(*words, "--shard=0/2")
    # The encoder never ends, so the shard cannot finish before it is killed.
    Path("../ffmpeg").write_text(
        '#!/bin/sh\nfor last; do :; done\n[ "$last" = -version ] && exit\n'
        'head -c 9999 >"${last#file:}"\nwhile kill -0 $PPID; do sleep 0.05; done\n'
    )
    Path("../ffmpeg").chmod(0o700)
    path = f"{Path.cwd().parent}:{os.environ['PATH']}"
    doomed = spawn(ORIEL, *words, "--shard=1/2", env=os.environ | {"PATH": path})
    wait_until(lambda: len(os.listdir("a?.mp4.parts")) == 2)
    doomed.kill()
    assert "lacks shard 1 of 2" in refusal(*words, "--join=2")

    output_of(*words, "--shard=1/2")
    assert "lacks shard 0-1 of 2" in refusal(*words, "--join=2", "--fov=30")
    output_of(*words, "--join=2")
    assert np.array_equal(decode("a?.mp4"), decode("whole.mp4"))
    assert sorted(os.listdir()) == ["a?.mp4", slide, "whole.mp4"]


def test_shards_of_a_model_are_not_joined_once_a_mesh_of_it_has_changed():
    mesh = Path("part.obj")
    mesh.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    Path("arm.urdf").write_text(
        '<robot name="r"><link name="a">'
        '<visual><geometry><mesh filename="part.obj"/></geometry></visual></link></robot>'
    )
    words = ["render", "arm.urdf", "-o", "a.mp4", "--time=0:1", "--fps=2", *ABOVE]
    output_of(*words, "--shard=0/2")
    assert "lacks shard 1 of 2" in refusal(*words, "--join=2")
    mesh.write_text(mesh.read_text().replace("v 1", "v 2"))
    assert "lacks shard 0-1 of 2" in refusal(*words, "--join=2")


def test_submit_runs_an_array_and_joins_it_and_then_only_what_is_missing(slurm, slide):
    words = ["submit", slide, "-o", "a.mp4", *FILM, "--shards=3"]
    assert "no body" in refusal(*words, "--track=nothing")
    assert "partition" in refusal(*words, "--sbatch=--partition=none")

    array, join = re.findall(r"job (\d+)", output_of(*words, "--shard-sbatch=--hold"))
    ask("scancel", f"{array}_1")
    ask("scontrol", "release", array)
    wait_for_jobs()
    assert "lacks shard 1 of 3" in Path(f"slurm-{join}.out").read_text()
    assert not Path("a.mp4").exists()

    assert "shard 1 of 3, for 11 frames" in output_of(*words)
    output_of("render", slide, "-o", "whole.mp4", *FILM)
    wait_for_jobs()
    assert np.array_equal(decode("a.mp4"), decode("whole.mp4"))
    assert not Path("a.mp4.parts").exists()


def test_submit_writes_images_with_more_shards_than_frames(slurm, slide):
    flags = ("--fps=2", *ABOVE)
    output_of("submit", slide, "-o", "all/%d.npy", "--shards=5", *flags)
    whole = frames_of(slide, *flags)
    wait_for_jobs()
    assert sorted(os.listdir("all")) == ["0.npy", "1.npy"]
    assert np.array_equal([np.load(f"all/{i}.npy") for i in range(2)], whole)


def test_the_template_gives_a_simulation_its_own_daemon(slurm, monkeypatch):
    source = """
import json, os, oriel, sys
with oriel.connect() as scene:
    scene.add("ball", oriel.Sphere(1))
    scene.commit(time=2)
    scene.flush()
    json.dump([scene.address, os.environ["CUDA_VISIBLE_DEVICES"]], open("seen.json", "w"))
sys.exit(3)
"""
    monkeypatch.setenv("ORIEL", str(ORIEL))
    monkeypatch.setenv("ORIEL_DEVICE", "cpu")
    template = ROOT / "tools/cluster/simulate.sbatch"
    job = ask("sbatch", "--parsable", template, sys.executable, "-c", source).strip()
    wait_for_jobs()
    assert "ExitCode=3:0" in ask("scontrol", "show", "job", job)
    address, gpu = json.loads(Path("seen.json").read_text())
    assert gpu == "0"
    port = re.search(r":(\d+)/", address)[1]
    assert f"ssh -N -L {port}:127.0.0.1:{port}" in Path(f"slurm-{job}.out").read_text()
    assert os.listdir(f"oriel-{job}") == ["default.oriel"]
    output_of("render", f"oriel-{job}/default.oriel", "-o", "a.npy", "--time=2", *ABOVE)
