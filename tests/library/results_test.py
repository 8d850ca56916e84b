"""The package gives what the command line gives."""

import inspect
import json
import os
import pickle
import threading
import unittest
import warnings
import weakref
from pathlib import Path
from unittest import mock

import numpy as np
import ocellus as oc
from numpy.testing import assert_allclose, assert_array_equal
from support import FolderTest, discs, drifting_discs


class SameAsCommandLine(FolderTest):
    def test_array_and_path(self):
        np.save("a.npy", discs())
        self.cli("run a.npy --step gaussian sigma=1 --step circles min-radius=10 --results a.csv --out out.npy")
        for source in (discs(), "a.npy", Path("a.npy"), ["a.npy"]):
            result = oc.run(source, oc.gaussian(sigma=1), oc.circles(min_radius=10))
            assert_allclose(sorted(result.tables["circles"]["radius"]), [14, 22], atol=0.3)
            assert_array_equal(result.image, np.load("out.npy"))
        self.assert_same_table(result.tables["circles"], "a.csv")

    def test_measuring_options_and_saved_tables(self):
        np.save("a.npy", drifting_discs(6))
        self.cli(
            "run a.npy --step circles min-radius=5um --step track --pixel-size 0.5um --unit nm --frame-rate 20 --frames 1:5 "
            "--region 0,0,128,90 --leave-out ellipse:0,0,9,9 --filter radius=20: --drop-cut --score-limit 0.5 --group a=a.npy "
            "--count-line 87.5,0,87.5,96 --results a.csv --summary summary.csv"
        )
        result = oc.run(
            "a.npy",
            [oc.circles(min_radius="5um"), oc.track()],
            pixel_size="0.5um",
            unit="nm",
            frame_rate=20,
            frames=range(1, 5),
            region=(0, 0, 128, 90),
            leave_out=["ellipse:0,0,9,9"],
            filter={"radius": (20, None)},
            drop_cut=True,
            score_limit=0.5,
            group={"a": "a.npy"},
            count_line=[(87.5, 0, 87.5, 96)],
            save={"summary": "ours.csv"},
        )
        self.assert_same_table(result.tables["circles"], "a.csv")
        self.assertEqual(result.tables["circles"]["track"].tolist(), [1] * 4)
        self.assertEqual(Path("ours.csv").read_text(), Path("summary.csv").read_text())
        self.assertEqual(result.frames[0].voxel_size, (0.5, 0.5))

    def test_frames_one_by_one(self):
        np.save("a.npy", drifting_discs(5))
        whole = oc.run("a.npy", oc.circles(), oc.track())
        parts = list(oc.frames("a.npy", oc.circles(), oc.track()))
        self.assertEqual([part.frames[0].index for part in parts], [0, 1, 2, 3, 4])
        assert_array_equal([part.image for part in parts], drifting_discs(5))
        for name, column in whole.tables["circles"].items():
            assert_array_equal(np.concatenate([part.tables["circles"][name] for part in parts]), column)

    def test_particles_in_a_volume(self):
        volume = np.zeros((6, 20, 24), np.uint16)
        volume[1:4, 3:8, 3:9] = volume[2:6, 12:16, 14:20] = 900
        np.save("a.npy", volume)
        self.cli("run a.npy --step volume --step particles level=100 split=false --results a.csv --labels labels.npy")
        steps = oc.volume(), oc.particles(level=100, split=False)
        result = oc.run("a.npy", steps)
        self.assert_same_table(result.tables["particles"], "a.csv")
        assert_array_equal(result.labels, np.load("labels.npy"))
        assert_array_equal([part.labels for part in oc.frames(volume, steps)], result.labels)
        assert_allclose(oc.run(volume, steps, voxel_size=(2, 0.5, 0.5)).tables["particles"]["volume_um3"], [45, 48])

    def test_lists_and_automatic_values(self):
        np.save("a.npy", discs())
        self.cli("run a.npy --step features export-descriptors=true --step threshold --results a.json")
        [expected] = json.loads(Path("a.json").read_text())["frames"]
        result = oc.run(discs(), oc.features(export_descriptors=True), oc.threshold())
        descriptors = np.stack(result.tables["keypoints"]["descriptor"])
        assert_array_equal(descriptors, np.float32([row["descriptor"] for row in expected["keypoints"]]))
        [level] = [value for step, name, value in result.frames[0].automatic if (step, name) == (2, "level")]
        self.assertAlmostEqual(level, expected["automatic"][-1]["value"], places=3)

    def test_sources_that_differ(self):
        np.save("grey.npy", discs())
        np.save("two.npy", np.dstack([discs(), discs()]))
        self.cli("run grey.npy two.npy --step circles --results a.csv")
        result = oc.run(["grey.npy", "two.npy"], oc.circles())
        self.assert_same_table(result.tables["circles"], "a.csv")
        with self.assertRaisesRegex(oc.UsageError, "differ in size or type"):
            _ = result.image

    def test_workspace_and_pipeline(self):
        np.save("a.npy", discs())
        self.cli("run a.npy --step circles --pixel-size 2um --filter radius=:20 --results a.csv --save-workspace a.ocellus")
        for result in (oc.run("a.ocellus"), oc.run(oc.load("a.ocellus")), oc.run(discs(), "a.ocellus")):
            table = result.tables["circles"]
            self.assert_same_table(table | {"source": ["a.npy"]}, "a.csv")

        steps = [{"op": "invert", "enabled": False}, {"op": "gaussian"}, {"op": "gradient"}, {"op": "combine", "with": 2}]
        Path("p.json").write_text(json.dumps({"format": "ocellus-pipeline", "version": 1, "steps": steps}))
        self.cli("run a.npy --pipeline p.json --out out.npy")
        assert_array_equal(oc.run(discs(), "p.json").image, np.load("out.npy"))
        assert_array_equal(oc.run(discs(), oc.gaussian(), oc.gradient(), oc.combine(with_=1)).image, np.load("out.npy"))
        assert_array_equal(oc.run(discs(), oc.load("p.json"), oc.crop(x=8)).image, np.load("out.npy")[:, 8:])

    def test_saved_kernel_needs_acceptance(self):
        np.save("a.npy", discs())
        Path("k.cl").write_text("kernel void k(global float* out, float n) { out[get_global_id(0)] = n * SCALE; }")
        self.assertEqual(oc.run(discs(), oc.kernel(file="k.cl", n=7, **{"define.SCALE": 2})).image[0, 0], 14)

        self.enterContext(mock.patch.dict(os.environ, XDG_CONFIG_HOME=os.path.abspath("elsewhere")))
        self.cli("run a.npy --step kernel file=k.cl n=7 define.SCALE=3 --out out.npy --save-workspace k.ocellus")
        self.assertEqual(oc.run("k.ocellus").image[0, 0], 21)
        Path("k.cl").write_text(Path("k.cl").read_text().replace("*", "* ", 1))
        with self.assertRaisesRegex(oc.UsageError, "you have not accepted this version"):
            oc.run("k.ocellus")
        self.assertEqual(oc.run("k.ocellus", allow_kernels=True).image[0, 0], 21)

    def test_error_messages(self):
        np.save("a.npy", discs())
        for arguments, code, kind, call in [
            ("missing.png", 1, OSError, lambda: oc.run("missing.png")),
            ("a.npy --step gaussian sigma=-1", 2, ValueError, lambda: oc.gaussian(sigma=-1)),
            ("a.npy --step gaussian sigm=1", 2, ValueError, lambda: oc.gaussian(sigm=1)),
            ("a.npy --step circles rims=outr", 2, ValueError, lambda: oc.circles(rims="outr")),
            ("a.npy --pixel-size 3", 2, ValueError, lambda: oc.run("a.npy", pixel_size=3)),
            ("a.npy --step track", 2, ValueError, lambda: oc.run("a.npy", oc.track())),
            ("a.npy --out a.npy", 2, ValueError, lambda: oc.run("a.npy", save={"out": "a.npy"})),
            ("a.npy --memory 1", 2, ValueError, lambda: oc.run("a.npy", memory=1)),
            ("a.npy --device none", 3, RuntimeError, lambda: oc.run("a.npy", device="none")),
        ]:
            with self.subTest(arguments), self.assertRaises(oc.Error) as caught:
                call()
            self.assertIsInstance(caught.exception, kind)
            self.assertEqual(f"Error: {caught.exception}\n", self.cli(f"run {arguments} --quiet", code).stderr)

    def test_unreadable_frame(self):
        np.save("a.npy", discs())
        Path("b.png").write_text("no image")
        with self.assertWarnsRegex(oc.RunWarning, "Skipped frame 1"):
            self.assertEqual(len(list(oc.frames(["a.npy", "b.png"], keep_going=True))), 1)

    def test_a_function_for_each_operation(self):
        stubs = Path(oc.__file__).with_name("operations.pyi").read_text()
        for operation in json.loads(self.cli("ops --json").stdout):
            function = getattr(oc, operation["name"].replace("-", "_"))
            self.assertIn(f"def {function.__name__}{inspect.signature(function)}:", stubs)
            defaults = {name: parameter.default for name, parameter in inspect.signature(function).parameters.items()}
            defaults.pop("arguments", None)
            self.assertEqual(list(defaults.values()), [setting["default"] for setting in operation["settings"]])
            for text in [operation["summary"], *(setting["help"] for setting in operation["settings"])]:
                self.assertIn("".join(text.split()), "".join(function.__doc__.split()))
            function(**defaults)


class Arrays(FolderTest):
    def test_types_and_strides(self):
        pixels = np.random.default_rng(1).integers(0, 100, (4, 9, 11, 3))
        for dtype in ["?", "u1", "i1", "u2", ">u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]:
            stack = pixels.astype(dtype)
            unaligned = np.zeros(stack.shape, [("pad", "u1"), ("value", dtype)])["value"]
            unaligned[...] = stack
            views = [stack, stack[0], stack[:1], stack[0, ..., :1], stack[..., 1], stack[::-1, ::2, ::-1, ::-1]]
            for view in [*views, np.asfortranarray(stack), np.broadcast_to(stack[0, 0, :, 0], (7, 11)), unaligned]:
                with self.subTest(dtype=dtype, strides=view.strides):
                    assert_array_equal(oc.run(view).image, view.astype(float))
                    assert_array_equal(oc.run(view, oc.expression(formula="2*v")).image, 2.0 * view.astype(float))

    def test_named_axes(self):
        pixels = np.random.default_rng(1).random((2, 3, 4, 8, 9), np.float32)
        for axes in ("tzcyx", "cztyx", "xyzct"):
            assert_array_equal(oc.run(pixels, oc.expression(formula="2*v"), axes=axes).image, 2 * pixels)
        assert_array_equal(oc.run(pixels, axes="tzcyx", channel=1).image, pixels[:, :, 1])
        assert_array_equal(oc.run(pixels, oc.project(), axes="tzcyx", channel=2, time=1).image, pixels[1, :, 2].max(0))

    def test_input_is_neither_copied_nor_changed_nor_kept(self):
        pixels = discs()
        image = oc.run(pixels, oc.circles()).image
        self.assertTrue(np.shares_memory(image, pixels))
        self.assertFalse(image.flags.writeable)
        oc.run(pixels, oc.invert()).image[:] = 0
        assert_array_equal(pixels, discs())
        with warnings.catch_warnings(action="ignore"):
            oc.run(pixels, oc.align())  # Its reference is cached.

        released = threading.Event()
        weakref.finalize(pixels, released.set)
        del pixels, image
        self.assertTrue(any(released.wait(0.01) for _ in range(6000)))

    def test_results_outlive_later_runs_and_the_device(self):
        pixels = discs()
        results = []
        for value in range(4):
            pixels[:] = value
            results.append(oc.run(pixels, oc.expression(formula="2*v")))
        oc.close_devices()
        self.assertEqual([np.unique(result.image).tolist() for result in results], [[0], [2], [4], [6]])

    def test_arrays_as_settings(self):
        assert_array_equal(oc.run(discs(), oc.convolve(weights=[[0, 0, 0], [0, 3, 0], [0, 0, 0]])).image, 3.0 * discs())
        weights = np.random.default_rng(1).normal(size=(3, 5)) * [1e-9, 1, 1, 1, 1e3]
        np.save("weights.npy", weights)
        assert_array_equal(*(oc.run(discs(), oc.convolve(weights=given)).image for given in (weights, "weights.npy")))
        labels = np.where(discs() > 100, 7, 0)
        result = oc.run(discs(), pickle.loads(pickle.dumps(oc.particles(labels=labels))))
        assert_array_equal(pickle.loads(pickle.dumps(result)).labels, labels)

    def test_large_image_is_kept_only_if_asked_for(self):
        stack = np.broadcast_to(np.ones((2048, 2048), np.uint8), (65, 2048, 2048))
        with self.assertRaisesRegex(oc.UsageError, "ask for the image to be kept"):
            _ = oc.run(stack, save={"results": "a.csv"}).image
        self.assertEqual(oc.run(stack, save={"results": "a.csv"}, image=True).image.shape, stack.shape)

    def test_nothing_found(self):
        table = oc.run(np.zeros((40, 40)), oc.circles()).tables["circles"]
        self.assertEqual(table.keys(), oc.run(discs(), oc.circles()).tables["circles"].keys())
        self.assertEqual({column.shape for column in table.values()}, {(0,)})

    def test_what_is_refused(self):
        huge = np.broadcast_to(discs(), (2**30, 96, 128))
        for source, message in [
            (np.zeros(5), "it has 1 axes"),
            (np.zeros((0, 5)), "no pixels"),
            (np.zeros((5, 5), complex), "holds complex128"),
            (None, "holds object"),
            (np.ma.masked_equal(discs(), 40), "mask would be ignored"),
            ([], "empty"),
            (np.broadcast_to(np.uint8(0), (2**16, 2**16)), "the limit is"),
            (huge, "one by one"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(oc.UsageError, message):
                oc.run(source)
        with self.assertRaisesRegex(TypeError, 'Did you mean "pixel_size"'):
            oc.run(discs(), pixelsize="1um")
        with self.assertRaisesRegex(TypeError, "this is a function"):
            oc.run(discs(), oc.circles)
        with self.assertRaisesRegex(oc.UsageError, "No image was kept"):
            _ = oc.run(discs(), image=False).image


if __name__ == "__main__":
    unittest.main()
