from types import SimpleNamespace

import pytest


class Steered:
    """A scene whose viewer is the test."""

    def __init__(self, scene):
        self._scene = scene
        self.held = None
        self.pauses = 0

    def __getattr__(self, name):
        return getattr(self._scene, name)

    def hold(self, instance, local, target):
        ((node, index),) = self._scene.names([instance]).values()
        self.held = SimpleNamespace(id=instance, node=node, index=index, local=local, target=target)

    def drag(self):
        return self.held

    def should_step(self):
        self.pauses -= 1
        return self.pauses < 0


@pytest.fixture
def steered(scene):
    return Steered(scene)
