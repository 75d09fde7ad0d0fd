import pytest


@pytest.fixture
def workplace(scene, tmp_path, monkeypatch):
    """An empty working folder, from which clients that name no daemon reach `scene`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ORIEL_ADDRESS", scene.address)
