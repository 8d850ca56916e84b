"""Arrays on their way to the engine and back."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._options import Options

_READ_AS_THEY_ARE = {"u1", "u2", "u4", "i2", "i4", "f4", "f8"}
_WIDENED = {"b1": "u1", "i1": "i2", "f2": "f4"}


def readable(values: ArrayLike) -> NDArray[Any]:
    """Converts only a type that the engine lacks, as it does for a .npy file."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise _core.UsageError(f"Cannot read the array: it holds {array.dtype}, and only integers and floats can be read")
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise _core.UsageError("Cannot read the array: its mask would be ignored. Pass array.filled(value).")
    code = f"{array.dtype.kind}{array.itemsize}"
    dtype = np.dtype(code if code in _READ_AS_THEY_ARE else _WIDENED.get(code, "f8"))
    # The view drops an explicit byte order, which would show in the buffer's format.
    return array.astype(dtype, copy=not array.flags.aligned).view(dtype)


@dataclass(frozen=True)
class Layout:
    """Gives an image that the engine made of a whole array the axes of that array."""

    lengths: dict[str, int]
    """By the axes' letters, in the array's order."""

    @staticmethod
    def of(array: NDArray[Any], options: Options) -> "Layout | None":
        """None if the engine's own order is right, or only part of the array is read."""
        letters = options.get("axes") or ("zyx" if array.ndim == 3 and array.shape[-1] > 4 else "zyxc")
        if len(letters) != array.ndim or options.get("time") is not None or options.get("frames") is not None:
            return None
        return Layout(dict(zip(letters.lower(), array.shape, strict=True)))

    @property
    def frame_count(self) -> int:
        return self.lengths.get("t", 1) * self.lengths.get("z", 1)

    def restore(self, image: NDArray[Any]) -> NDArray[Any]:
        """Returns a view. A channel axis stays only if the image has several channels, or the array had just one."""
        plane = image.shape[1:] if self.frame_count > 1 else image.shape
        lengths = {letter: self.lengths[letter] for letter in "tz" if letter in self.lengths}
        lengths |= dict(zip("yxc", plane, strict=False))
        if self.lengths.get("c") == 1:
            lengths.setdefault("c", 1)
        order = [letter for letter in self.lengths | lengths if letter in lengths]
        return image.reshape(list(lengths.values())).transpose([list(lengths).index(letter) for letter in order])
