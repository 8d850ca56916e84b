"""Steps, and the pipelines and workspaces that the window saves."""

import functools
import os
import tempfile
from collections.abc import Iterable, Mapping
from typing import IO, TypeAlias, cast

import numpy as np

from . import _core
from ._declarations import python_name

StrPath: TypeAlias = str | os.PathLike[str]

_OPERATIONS = {operation.name: operation for operation in _core.operations()}


@functools.cache
def _declared_settings(operation: str) -> dict[str, _core.SettingDescription]:
    settings = _OPERATIONS[operation].settings if operation in _OPERATIONS else []
    return {python_name(setting.name): setting for setting in settings}


class Step:
    """An operation and its settings, as made by a function such as `gaussian`. The settings are checked at once."""

    def __init__(self, operation: str, /, **settings: object) -> None:
        self._operation = operation
        self._settings = {name: value for name, value in settings.items() if value is not None}
        self._files: list[IO[bytes]] = []
        self._native = _core.Step(operation, [self._word(name, value) for name, value in self._settings.items()])

    @property
    def operation(self) -> str:
        return self._operation

    @property
    def settings(self) -> Mapping[str, object]:
        """Those that were given."""
        return dict(self._settings)

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self._settings.items())
        return f"{python_name(self._operation)}({arguments})"

    def __reduce__(self) -> tuple[object, ...]:
        return functools.partial(Step, self._operation, **self._settings), ()

    def _word(self, name: str, value: object) -> tuple[str, bytes]:
        """The setting as on the command line, so that it gets the same checks."""
        declared = _declared_settings(self._operation).get(name)
        key = declared.name if declared else name
        if isinstance(value, (str, bytes, os.PathLike)):
            return key, os.fsencode(value)
        array = np.asarray(value)
        if array.ndim == 0:
            return key, str(array.item()).encode()
        if array.dtype.kind not in "biuf":
            raise _core.UsageError(f"{self._operation}: {name} cannot be an array of {array.dtype}")
        if declared and declared.kind not in ("weights", "image"):
            raise _core.UsageError(f"{self._operation}: {name} must be {declared.allowed}, not an array")
        if declared and declared.kind == "weights" and array.ndim <= 2 and np.isfinite(array).all():
            rows = np.atleast_2d(array).astype(float).tolist()
            return key, f"[{'; '.join(' '.join(map(str, row)) for row in rows)}]".encode()
        # The engine reads it as it would the user's own file. The file lasts as long as the step.
        file = tempfile.NamedTemporaryFile(prefix="ocellus-", suffix=".npy")
        self._files.append(file)
        np.save(file, array)
        file.flush()
        return key, os.fsencode(file.name)


class Pipeline:
    """The steps of a saved pipeline or workspace, from `load`. A workspace also has its sources and measurement settings."""

    def __init__(self, path: StrPath) -> None:
        self._path = os.path.abspath(path)
        self._native = _core.Pipeline.load(os.fsencode(path))

    def __repr__(self) -> str:
        return f"load({self._path!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return Pipeline, (self._path,)


Steps: TypeAlias = Step | Pipeline | StrPath | Iterable[Step]


def load(path: StrPath) -> Pipeline:
    """Reads a pipeline (.json) or a workspace (.ocellus) that the window saved, for `run` or `frames`."""
    return Pipeline(path)


def joined(parts: Iterable[Steps]) -> tuple[_core.Pipeline, list[Step]]:
    """Also returns the steps, which must be kept until the run has ended."""
    pipeline = _core.Pipeline()
    steps: list[Step] = []
    for index, part in enumerate(parts):
        if isinstance(part, (Pipeline, str, os.PathLike)):
            if index > 0:
                raise _core.UsageError("A saved pipeline or workspace must come before any other step.")
            pipeline = (part if isinstance(part, Pipeline) else load(part))._native
        elif isinstance(part, Step) or not isinstance(part, Iterable):
            steps.append(part)
        else:
            steps.extend(cast("Iterable[Step]", part))
    for step in steps:
        if not isinstance(step, Step):
            raise TypeError(f"A step is made by a call such as gaussian(), and this is a {type(step).__name__}.")
        pipeline = pipeline.then(step._native)
    return pipeline, steps
