"""Runs pipelines."""

import os
import warnings
from collections.abc import Generator, Sequence
from typing import Any, TypeAlias, Unpack

from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Layout, readable
from ._devices import claim_engine, is_forked, session_for
from ._options import Options, native_options
from ._pipeline import Pipeline, Steps, StrPath, joined
from ._result import Result

Source: TypeAlias = ArrayLike | StrPath | Sequence[StrPath] | Pipeline


class RunWarning(UserWarning):
    """A problem that did not end the run, which the command line prints as a warning."""


class _Run:
    """A run in the background. Leaving its `with` block early cancels it, and waits until its unfinished files are removed."""

    def __init__(self, source: Any, steps: Sequence[Steps], options: Options, by_frame: bool) -> None:
        if isinstance(source, (str, bytes, os.PathLike)):
            source = [source]
        is_paths = isinstance(source, (list, tuple)) and all(isinstance(item, (str, bytes, os.PathLike)) for item in source)
        if is_paths and len(source) == 1 and os.fsdecode(source[0]).lower().endswith(".ocellus"):
            source = Pipeline(source[0])

        self._array: NDArray[Any] | None = None
        self._layout: Layout | None = None
        native: list[bytes] | _core.Array
        if isinstance(source, Pipeline):
            native, steps = [], [source, *steps]
        elif is_paths:
            if not source and not options.get("group"):
                raise _core.UsageError("The list of inputs is empty.")
            native = [os.fsencode(path) for path in source]
        else:
            self._array = readable(source)
            if self._array.shape[2:] == (1,) and not options.get("axes"):
                options["axes"] = "yxc"
            self._layout = None if by_frame else Layout.of(self._array, options)
            native = _core.Array(self._array)

        pipeline, self._steps = joined(steps)
        session = session_for(options.get("device"), options.get("memory"))
        self._stream = (session.frames if by_frame else session.start)(native, pipeline, native_options(options))

    def __enter__(self) -> "_Run":
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type and not is_forked():
            self._stream.cancel()
            self._wait()

    def _wait(self) -> None:
        while not self._stream.wait():
            claim_engine()

    def next(self) -> Result | None:
        self._wait()
        native = self._stream.next()
        if native is None:
            return None
        for text in native.warnings():
            warnings.warn(text, RunWarning, stacklevel=3)
        return Result(native, self._array, self._layout)


def run(source: Source, *steps: Steps, **options: Unpack[Options]) -> Result:
    """Runs the steps on all frames of the source, with the same results as `ocellus-cli run`.

    Parameters
    ----------
    source : an array, a path, a list of paths, or a workspace
        An array's axes are yx, yxc (up to 4 channels), zyx or zyxc, unless `axes` names them.
    *steps
        Such as `gaussian(sigma=1)`, or lists of them. The first may be a saved pipeline or workspace.
    **options
        Those of the command line, such as `pixel_size="0.8um"`, `channel=1`, `frames=range(100)` or `device="gpu"`.
        `save={"summary": "sizes.csv"}` writes files, and `image=False` saves the time to fetch the pixels. See `Options`.

    Raises
    ------
    FileError, UsageError, DeviceError
        With the command line's message. Ctrl-C stops the run, and leaves existing files unchanged.
    """
    with _Run(source, steps, options, by_frame=False) as running:
        result = running.next()
    assert result is not None
    return result


def frames(source: Source, *steps: Steps, **options: Unpack[Options]) -> Generator[Result, None, None]:
    """Like `run`, but yields a result for each frame, so that a video of any length takes constant memory.

    The next few frames are processed while the loop's body runs. Tracks continue from frame to frame. Leaving the loop stops
    the run, and no file is then written.
    """
    with _Run(source, steps, options, by_frame=True) as running:
        while result := running.next():
            if result.frames:
                yield result
