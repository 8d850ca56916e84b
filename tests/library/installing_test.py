"""The wheel and the C++ library work when installed, away from the build."""

import csv
import io
import os
import sys
import unittest
import venv
from pathlib import Path

import numpy as np
from support import BUILD, SOURCE, FolderTest, drifting_discs


class Installing(FolderTest):
    def setUp(self):
        super().setUp()
        np.save("a.npy", drifting_discs(2))
        printed = self.cli("run a.npy --step gaussian sigma=1 --step circles min-radius=10").stdout
        self.radii = [float(row["radius"]) for row in csv.DictReader(io.StringIO(printed))]
        self.assertEqual(len(self.radii), 4)
        # With an empty cache, the driver is probed and tested, which needs the installed worker. PoCL keeps its own cache.
        self.environment = os.environ | {"PYTHONPATH": "", "XDG_CACHE_HOME": os.path.abspath("cache")}
        os.mkdir("cache")
        os.symlink(Path(os.environ["XDG_CACHE_HOME"], "pocl"), "cache/pocl")

    def test_wheel(self):
        wheel = self.call(sys.executable, "-B", SOURCE / "installer/python/wheel_backend.py", BUILD / "python/ocellus", ".")
        venv.create("venv", system_site_packages=True, with_pip=True)
        self.call("venv/bin/python", "-m", "pip", "install", "--no-index", wheel.stdout.strip(), env=self.environment)
        script = """if True:
            import importlib.metadata, ocellus as oc
            print(oc.__file__)
            print(*importlib.metadata.metadata("ocellus").get_all("Requires-External"))
            print(*oc.run("a.npy", oc.gaussian(sigma=1), oc.circles(min_radius=10)).tables["circles"]["radius"])
            """
        path, packages, radii = self.call("venv/bin/python", "-c", script, env=self.environment).stdout.splitlines()
        self.assertTrue(Path(path).is_relative_to(Path("venv").resolve()))
        self.assertIn("opencv", packages)
        self.assertNotIn("qt", packages.lower())
        self.assertEqual([float(radius) for radius in radii.split()], self.radii)

    def test_cmake_package(self):
        self.call("cmake", "--install", BUILD, "--component", "library", "--prefix", "prefix")
        self.call(
            "cmake",
            "-G",
            "Ninja",
            "-S",
            SOURCE / "engine/api/example",
            "-B",
            "example",
            "-DCMAKE_PREFIX_PATH=" + os.path.abspath("prefix"),
        )
        self.call("cmake", "--build", "example")
        printed = self.call("example/droplets", "a.npy", env=self.environment).stdout
        np.testing.assert_allclose([float(line.split()[-1]) for line in printed.splitlines()], self.radii, rtol=1e-5)
        self.assertAlmostEqual(float(self.call("example/droplets", env=self.environment).stdout.split()[-1]), 30, delta=0.3)
        self.assertIn("missing.png", self.call("example/droplets", "missing.png", code=1).stderr)

        libraries = self.call("ldd", "example/droplets").stdout
        self.assertIn(os.path.abspath("prefix"), libraries)
        self.assertNotIn("Qt", libraries)


if __name__ == "__main__":
    unittest.main()
