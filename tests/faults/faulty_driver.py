"""A daemon whose OpenGL driver fails when it is told to."""

import ctypes
import mmap

from harness import BUILD, Daemon


class Orders(ctypes.Structure):
    """faulty_driver.cpp says what each means."""

    _fields_ = tuple(
        (name, ctypes.c_int64)
        for name in (
            "resets",
            "calls_to_reset",
            "allocations_to_failure",
            "fatal_width",
            "outsized_width",
            "refuses_contexts",
            "stuck",
            "others_stuck",
            "calls",
            "allocations",
            "held_waits",
        )
    )


class FaultyDaemon(Daemon):
    def __init__(self, folder, flags=()):
        file = folder / "orders"
        file.write_bytes(bytes(ctypes.sizeof(Orders)))
        with file.open("r+b") as opened:
            self.driver = Orders.from_buffer(mmap.mmap(opened.fileno(), 0))
        library = BUILD / "tests/faults/libfaulty_driver.so"
        super().__init__(folder, flags, LD_PRELOAD=str(library), FAULTY_DRIVER=str(file))
