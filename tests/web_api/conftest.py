import oriel
import pytest

from harness import Daemon
from web_helpers import Page


@pytest.fixture
def open_page():
    pages = []

    def start(url, **hello):
        pages.append(Page(url, **hello))
        return pages[-1]

    yield start
    for page in pages:
        page.close()


@pytest.fixture
def page(scene, open_page):
    """With the edit token."""
    return open_page(scene.url)


@pytest.fixture
def ball(scene):
    """A red unit ball at the origin, which glows, before a black background."""
    scene.set({"background.mode": "color", "background.color": (0, 0, 0)})
    red = scene.add_material("red", base_color=(0, 0, 0), emissive=(0.8, 0, 0), roughness=0.35)
    node = scene.add("ball", oriel.Sphere(1), material=red)
    scene.commit(time=1.5)
    scene.flush()
    return node


@pytest.fixture
def serve(tmp_path):
    """Starts daemons that share their tokens, and stops them."""
    daemons = []

    def start(folder=tmp_path, **options):
        daemons.append(Daemon(folder, **options))
        return daemons[-1]

    yield start
    for daemon in daemons:
        daemon.stop()


@pytest.fixture
def follow(serve, tmp_path_factory):
    """Starts replicas, which know of their source only its address."""

    def start(source, flags=(), **options):
        flags = ["--follow", source.addresses["address"], *flags]
        return serve(tmp_path_factory.mktemp("replica"), flags=flags, **options)

    return start
