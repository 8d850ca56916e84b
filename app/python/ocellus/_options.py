"""The keyword arguments of `run` and `frames`."""

import difflib
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

from . import _core
from ._pipeline import StrPath

_Shape: TypeAlias = str | Sequence[float]
_Limits: TypeAlias = tuple[float | None, float | None]


class Options(TypedDict, total=False):
    """The options of `ocellus-cli run`, with underscores. One that may be repeated there also takes a list."""

    device: str | int | None
    memory: str | int | None
    series: int | None
    channel: int | None
    time: int | None
    axes: str | None
    frames: slice | range | None
    keep_going: bool
    pixel_size: str | None
    voxel_size: Sequence[float] | None
    unit: str | None
    frame_rate: float | None
    region: _Shape | Sequence[_Shape]
    leave_out: _Shape | Sequence[_Shape]
    drop_cut: bool
    score_limit: float | None
    filter: str | Sequence[str] | Mapping[str, _Limits]
    count_line: _Shape | Sequence[_Shape]
    group: str | Sequence[str] | Mapping[str, StrPath]
    group_by_folder: bool
    compare: str | Sequence[str]
    allow_kernels: bool
    allow_checksum: str | Sequence[str]
    save: Mapping[str, StrPath]
    csv_style: str
    image: bool | None


def _shapes(value: Any) -> list[str]:
    """Takes one shape or several, each as text or as numbers."""
    is_one = isinstance(value, str) or (len(value) > 0 and not hasattr(value[0], "__len__"))
    return [shape if isinstance(shape, str) else ",".join(map(str, shape)) for shape in ([value] if is_one else value)]


def _texts(value: Any) -> list[bytes]:
    """Takes one text, several, or a mapping that stands for "KEY=VALUE"."""

    def text_of(item: Any) -> str:
        if isinstance(item, (tuple, list)):
            return ":".join("" if limit is None else str(limit) for limit in item)
        return os.fsdecode(item)

    if isinstance(value, Mapping):
        value = [f"{key}={text_of(item)}" for key, item in value.items()]
    return [os.fsencode(text) for text in ([value] if isinstance(value, str) else value)]


def _set(native: _core.Options, name: str, value: Any) -> None:
    match name:
        case "frames":
            if not isinstance(value, (slice, range)) or value.step not in (None, 1):
                raise _core.UsageError(f"frames must be a range or a slice with no step, such as range(10, 20), not {value!r}")
            native.first_frame, native.end_frame = value.start or 0, value.stop
        case "voxel_size":
            if len(value) not in (2, 3):
                raise _core.UsageError(f"voxel_size must be (y, x) or (z, y, x) in micrometres, not {value!r}")
            native.set_voxel_size(value[-1], value[-2], value[0] if len(value) == 3 else None)
        case "save":
            native.save = {kind.replace("_", "-"): os.fsencode(path) for kind, path in value.items()}
        case "region" | "leave_out" | "count_line":
            setattr(native, name, _shapes(value))
        case "filter" | "group" | "compare" | "allow_checksum":
            setattr(native, name, _texts(value))
        case "pixel_size":
            setattr(native, name, str(value))
        case _:
            setattr(native, name, value)


def native_options(options: Options) -> _core.Options:
    native = _core.Options()
    for name, value in options.items():
        if name not in Options.__annotations__:
            nearest = difflib.get_close_matches(name, Options.__annotations__, 1)
            raise TypeError(f'There is no option "{name}".' + "".join(f' Did you mean "{other}"?' for other in nearest))
        if value is None or name in ("device", "memory"):
            continue
        try:
            _set(native, name, value)
        except (TypeError, AttributeError):
            raise TypeError(f"The option {name} cannot be {value!r}.") from None
    return native
