"""What a run returns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Layout


@dataclass(frozen=True)
class Frame:
    """What is known of one frame, besides its detections."""

    source: str
    index: int
    """Among the frames of all inputs."""
    time: float
    """Seconds from the start of its sequence; 0 if not known."""
    group: str
    voxel_size: tuple[float, ...] | None
    """(y, x) or (z, y, x), in micrometres."""
    channels: list[str]
    """Their names. Empty for grey and RGB."""
    automatic: list[tuple[int, str, float | str]]
    """For each setting that was left automatic: its step, counting from 1, its name and its value."""
    motion: list[float] | None
    """From `align`: the 3×3 matrix from the reference to the frame, by rows. None if it could not be aligned."""
    tiles: list[list[float] | None]
    """From `stitch`: x and y of each tile's top left corner, or None if it could not be placed."""


def _objects(items: list[Any]) -> NDArray[Any]:
    return np.fromiter(items, object, len(items))


class Result:
    """The tables and the image of one frame or several. Each is converted when it is first read."""

    def __init__(self, native: _core.Result, source: NDArray[Any] | None, layout: Layout | None) -> None:
        self._native = native
        self._source = source
        self._layout = layout

    @cached_property
    def frames(self) -> list[Frame]:
        """The frames that the result holds, including those with no detection."""
        return [Frame(*fields) for fields in self._native.frames()]

    @cached_property
    def tables(self) -> dict[str, dict[str, NDArray[Any]]]:
        """A table for each kind of detection, as columns with the names of a results file. pandas.DataFrame takes one."""
        return {name: self._table(columns) for name, columns in self._native.tables()}

    @cached_property
    def image(self) -> NDArray[Any]:
        """The filtered pixels. If no step changed an array, this may be a read-only view of it."""
        image = self._array(self._native.image)
        if self._source is not None and np.may_share_memory(image, self._source):
            image.flags.writeable = False
        return image

    @cached_property
    def labels(self) -> NDArray[np.uint32]:
        """An image of the particles' numbers, with 0 for the background."""
        return self._array(self._native.labels)

    def __repr__(self) -> str:
        counts = [f"{len(table['frame'])} {name}" for name, table in self.tables.items()]
        return f"<Result of {len(self.frames)} frame{'' if len(self.frames) == 1 else 's'}: {', '.join(counts) or 'no table'}>"

    def __getstate__(self) -> dict[str, object]:
        state: dict[str, object] = {"frames": self.frames, "tables": self.tables}
        for name in ("image", "labels"):
            try:
                state[name] = getattr(self, name)
            except (_core.UsageError, AttributeError):
                continue  # It was not kept.
        return state

    def _array(self, make: Callable[[], _core.Array]) -> NDArray[Any]:
        array = np.asarray(make())
        return self._layout.restore(array) if self._layout and self._layout.frame_count == len(self.frames) else array

    def _table(self, columns: list[tuple[str, _core.Array, list[int]]]) -> dict[str, NDArray[Any]]:
        table: dict[str, NDArray[Any]] = {}
        for name, buffer, offsets in columns:
            values = np.asarray(buffer)
            table[name] = _objects([values[start:end] for start, end in pairwise(offsets)]) if offsets else values
        frame_of_row = np.searchsorted([frame.index for frame in self.frames], table["frame"])
        if any(frame.group for frame in self.frames):
            table["group"] = _objects([frame.group for frame in self.frames])[frame_of_row]
        return {"source": _objects([frame.source for frame in self.frames])[frame_of_row], **table}
