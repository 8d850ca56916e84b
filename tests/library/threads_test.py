"""Threads, Ctrl-C, forks and the interpreter's exit. The endless runs would take hours, so a failure shows as a timeout."""

import os
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import ocellus as oc
from numpy.testing import assert_array_equal
from support import FolderTest, discs, drifting_discs

ENDLESS = "np.broadcast_to(np.zeros((512, 512), np.uint8), (2**30, 512, 512))"


class Threads(FolderTest):
    def test_runs_from_several_threads(self):
        stack = drifting_discs(12)
        with ThreadPoolExecutor(4) as pool:
            images = list(pool.map(lambda image: oc.run(image, oc.gaussian()).image, stack))
        assert_array_equal(images, oc.run(stack, oc.gaussian()).image)

    def test_runs_while_streams_are_paused(self):
        endless = np.broadcast_to(discs(), (2**30, 96, 128))
        for _, first, second in zip(range(20), oc.frames(endless), oc.frames(endless, oc.gaussian()), strict=False):
            assert_array_equal(oc.run(first.image, oc.gaussian()).image, second.image)

    def test_leaving_the_loop_writes_nothing(self):
        for _ in oc.frames(drifting_discs(200), save={"out": "out.npy"}):
            break
        self.assertEqual(os.listdir(), [])

    def test_closing_the_device_is_no_silent_end(self):
        with self.assertRaisesRegex(oc.UsageError, "closed before the run ended"):
            for _ in oc.frames(drifting_discs(200)):
                oc.close_devices()

    def test_ctrl_c(self):
        """Another Python thread sends the signal once the run has begun its file, which needs the GIL to be free."""
        Path("out.csv").write_text("older")
        done = self.python(f"""
            import os, signal, threading, time
            def interrupt():
                while len(os.listdir()) == 1:
                    time.sleep(0.01)
                os.kill(os.getpid(), signal.SIGINT)
            signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Thread(target=interrupt).start()
            try:
                oc.run({ENDLESS}[:10**6], oc.gaussian(sigma=50), save={{"results": "out.csv"}})
            except KeyboardInterrupt:
                print(os.listdir(), oc.run(np.ones((9, 9)), oc.gaussian()).image.shape)
            """)
        self.assertEqual(done.stdout, "['out.csv'] (9, 9)\n")
        self.assertEqual(Path("out.csv").read_text(), "older")

    def test_exit_with_runs_in_progress(self):
        done = self.python(f"""
            import threading
            threading.Thread(target=oc.run, args=[{ENDLESS}], kwargs=dict(image=False), daemon=True).start()
            stream = oc.frames({ENDLESS}, oc.gaussian())
            image = next(stream).image
            """)
        self.assertEqual(done.stderr, "")

    def test_fork(self):
        done = self.python("""
            import os, sys
            for _ in range(2):
                if os.fork() == 0:
                    try:
                        print(oc.run(np.ones((9, 9)), oc.gaussian()).image.shape)
                    except oc.DeviceError as error:
                        print("spawn" in str(error))
                    sys.exit()
                assert os.wait()[1] == 0
                stream = oc.frames(np.ones((99, 9, 9)), oc.gaussian())
                next(stream)
            """)
        self.assertEqual(done.stdout, "(9, 9)\nTrue\n")


if __name__ == "__main__":
    unittest.main()
