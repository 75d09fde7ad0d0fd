"""A virtual X server, real input events for it, and its real pixels."""

import os
import struct
import subprocess
import time

import numpy as np

from harness import DEADLINE, wait_until

WIDTH, HEIGHT = 320, 240
RED, GREEN, BLUE = range(3)


class Desktop:
    def __init__(self, folder, size=(WIDTH, HEIGHT)):
        self._file = folder / "Xvfb_screen0"
        screen = ["-screen", "0", "{}x{}x24".format(*size), "-fbdir", folder]
        self._server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen],
            stdout=subprocess.PIPE,
            text=True,
        )
        self.display = ":" + self._server.stdout.readline().strip()
        assert self.display != ":"

    def close(self):
        with self._server:
            self._server.terminate()

    def send(self, *words):
        """An xdotool command, or several in a row."""
        result = subprocess.run(
            ["xdotool", *" ".join(map(str, words)).split()],
            env=os.environ | {"DISPLAY": self.display},
            capture_output=True,
            text=True,
            timeout=DEADLINE,
            check=False,
        )
        return result.stdout.strip()

    def title(self):
        return self.send("search --onlyvisible --classname oriel getwindowname")

    def click(self, place):
        self.send("mousemove", *np.round(place).astype(int), "click 1")

    def drag(self, start, end, button=1):
        start, end = np.round([start, end]).astype(int)
        self.send("mousemove", *start, "mousedown", button, "mousemove", *end, "mouseup", button)

    def pixels(self):
        """The server keeps its screen as an XWD file."""
        data = self._file.read_bytes()
        header = struct.unpack_from(">25I", data)
        width, height, stride, first = header[4], header[5], header[12], header[0] + 12 * header[19]
        rows = np.frombuffer(data, np.uint8, height * stride, first).reshape(height, -1, 4)
        return rows[:, :width, 2::-1].astype(int)

    def blob(self, channel):
        """The middle and the radius of what is purely of that colour; NaN if nothing is."""
        pixels = self.pixels()
        others = np.delete(pixels, channel, axis=2).max(axis=2)
        rows, columns = np.nonzero((pixels[..., channel] > 150) & (others < 60))
        if len(rows) < 4:
            return np.full(3, np.nan)
        return np.array([columns.mean(), rows.mean(), np.sqrt(len(rows) / np.pi)])

    def settled(self, channel, condition=lambda blob: True):
        """That blob, once it meets the condition and has stopped moving."""

        def look():
            blob = self.blob(channel)
            if np.isnan(blob[0]) or not condition(blob):
                return None
            time.sleep(0.35)
            return [blob] if (abs(self.blob(channel) - blob) < 0.3).all() else None

        return wait_until(look)[0]
