"""What the tests of the Python package share."""

import contextlib
import csv
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

import numpy as np

BUILD = Path(os.environ["OCELLUS_BUILD"])
SOURCE = Path(__file__).resolve().parents[2]


def discs(shift=0.0):
    """Two bright discs, of radius 14 and 22, on a grey background."""
    y, x = np.mgrid[:96, :128]
    image = np.full(x.shape, 40.0)
    for centre_x, centre_y, radius in [(30 + shift, 40, 14), (85 + shift, 50, 22)]:
        image += 160 * np.clip(radius + 0.5 - np.hypot(x - centre_x, y - centre_y), 0, 1)
    return image.round().astype(np.uint8)


def drifting_discs(frames):
    return np.stack([discs(shift) for shift in range(frames)])


class FolderTest(unittest.TestCase):
    """Runs each test in an empty folder."""

    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))

    def call(self, *command, code=0, **options):
        done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done

    def cli(self, arguments, code=0):
        return self.call(BUILD / "bin/ocellus-cli", *arguments.split(), code=code)

    def python(self, script):
        return self.call(sys.executable, "-B", "-c", f"import numpy as np, ocellus as oc\n{textwrap.dedent(script)}")

    def assert_same_table(self, table, path):
        """Every filled cell of the results file is in the table, to the last bit."""
        with open(path, newline="") as file:
            rows = list(csv.DictReader(file))
        self.assertGreater(len(rows), 0)
        for name in rows[0].keys() - {"kind"}:
            cells = [row[name] for row in rows]
            if name in ("source", "group"):
                self.assertEqual(list(table[name]), cells)
            elif any(cells):
                expected = np.array([float(cell or "nan") for cell in cells]).astype(table[name].dtype)
                np.testing.assert_array_equal(table[name], expected, name)
