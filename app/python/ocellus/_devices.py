"""The devices, which stay open from one call to the next."""

import atexit
import os
from typing import NamedTuple

from . import _core

_sessions: dict[tuple[str, str], _core.Session] = {}
_using_process: int | None = None


class Device(NamedTuple):
    """An OpenCL device. Its `id`, or part of its name, serves as the `device` option. `memory` is in bytes."""

    id: int
    name: str
    type: str
    platform: str
    driver: str
    memory: int


def is_forked() -> bool:
    """Whether the engine was started by a parent process. Its threads and OpenCL drivers do not survive a fork."""
    return _using_process not in (None, os.getpid())


def claim_engine() -> None:
    """Raises an error where a call would hang."""
    global _using_process
    if is_forked():
        raise _core.DeviceError(
            "Ocellus was used before this process was forked, so it cannot run here. "
            'Use threads, or multiprocessing.get_context("spawn").'
        )
    _using_process = os.getpid()


def devices() -> list[Device]:
    """Lists the OpenCL devices."""
    claim_engine()
    return [Device(*fields) for fields in _core.devices()]


def session_for(device: str | int | None, memory: str | int | None) -> _core.Session:
    claim_engine()
    key = ("auto" if device is None else str(device), "" if memory is None else str(memory))
    return _sessions.get(key) or _sessions.setdefault(key, _core.Session(*key))


def close_devices() -> None:
    """Frees the devices and their memory, and ends any run with an error. The next call opens them again."""
    while _sessions and not is_forked():
        _sessions.popitem()[1].close()


@atexit.register
def _close_at_exit() -> None:
    _core.prepare_for_exit()
    close_devices()
