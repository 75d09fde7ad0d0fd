import oriel


def from_above(size=(41, 41), height=4.1, **options):
    """Looks down from z = 10 with +X to the right. By default a pixel is 0.1 m."""
    return oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), height, size, **options)


def seen_at(scene, x, y, channel="id", **options):
    frame = scene.capture(from_above(**options), channels=channel)
    return getattr(frame, channel)[round(20 - 10 * y), round(20 + 10 * x)]
