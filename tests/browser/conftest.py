"""One Chromium for all of these tests, which use the daemon that the other Python tests share."""

import shutil

import pytest

from harness import DEADLINE
from viewer_page import FROM_ABOVE, ViewerPage, add_cubes, link


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    chromium = shutil.which("chromium") or pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Opens a URL as a new user. An exception or an error in the page's console fails the test."""
    contexts, errors = [], []

    def on_console(message):
        # Tests kill daemons, and the browser fetches the icon in its own time.
        late = "ERR_CONNECTION" in message.text and message.location["url"].endswith("/icon.svg")
        if message.type == "error" and "WebSocket connection" not in message.text and not late:
            errors.append(message.text)

    def open_page(url, script=None, **options):
        options.setdefault("viewport", {"width": 1100, "height": 520})
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(DEADLINE * 1000)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", on_console)
        if script:
            page.add_init_script(script)
        page.goto(url)
        return ViewerPage(page)

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def cubes(browser, scene):
    return add_cubes(scene)


@pytest.fixture
def viewer(visit, scene, cubes):
    """The cubes from above, with the edit token."""
    viewer = visit(link(scene.address, FROM_ABOVE))
    viewer.shows((255, 0, 0), -2, 0)
    return viewer
