"""The samples that cannot run here, as they need root, a GPU, a display, Slurm, another host or
minutes. Each has the test or the script that does the same under control. `oriel` and the
project's scripts must still accept their arguments."""

import re

SHARDS = "tests/cli/test_shards.py::"
INSTALL = "tests/install/test_install.py::"
TLS = "tests/web_api/test_tls.py::"

# By a pattern for the command.
COMMANDS = {
    r"oriel bench": "tests/cli/test_bench.py",
    r"oriel view|--window": "tests/window/test_window.py::test_windows_and_a_daemon_that_stops",
    r"oriel submit": SHARDS + "test_submit_runs_an_array",
    r"oriel render .* --join": SHARDS + "test_a_killed_shard_is_run_again",
    r"^sbatch tools/cluster/simulate": SHARDS + "test_the_template_gives_a_simulation",
    r"oriel serve .*--follow": "tests/web_api/test_replicas.py",
    r"oriel serve --listen 0\.0\.0\.0": TLS + "test_off_loopback_tls_is_the_default",
    r"^curl --cacert": TLS + "test_pages_metrics_and_commands_use_tls",
    r"--device gpu": "tests/server/device_choice_test.cpp",
    r"socat - /run/haproxy": "tests/web_api/test_haproxy.py",
    r"oriel\.service|/etc/default/oriel|systemctl|/run/oriel/": (
        "tests/web_api/test_shared_nodes.py::test_the_systemd_unit_is_valid"
    ),
    r"^sudo meson install": INSTALL + "test_the_command_renders",
    r"^g\+\+ .*pkg-config": INSTALL + "test_an_outside_program_builds",
    r"^tools/run (deb|wheel|packages)|^sudo apt install|^pip install|^meson configure|^ninja ": (
        "tools/check_install"
    ),
    r"^xacro ": "tests/import/test_urdf.py::test_xacro_is_told_how_to_expand",
    r"^tools/run demo": "tests/cli/test_demo.py",
    r"^tools/run (build|test)|^micromamba create": ".ci/run",
}

# By page and language.
BLOCKS = {
    ("install.md", "cmake"): INSTALL + "test_an_outside_program_builds",
    ("http.md", "yaml"): "tests/web_api/test_http.py::test_prometheus_reads_the_metrics",
}


def cover_of(command):
    return next((cover for pattern, cover in COMMANDS.items() if re.search(pattern, command)), None)
