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


def _claim_engine() -> None:
    """OpenCL drivers and the engine's threads do not survive a fork. A call would hang."""
    global _using_process
    _using_process = _using_process or os.getpid()
    if _using_process != os.getpid():
        raise _core.DeviceError(
            "Ocellus was used before this process was forked, so it cannot run here. "
            'Use threads, or multiprocessing.get_context("spawn").'
        )


def devices() -> list[Device]:
    """Lists the OpenCL devices."""
    _claim_engine()
    return [Device(*fields) for fields in _core.devices()]


def session_for(device: str, memory: str) -> _core.Session:
    _claim_engine()
    key = (device, memory)
    return _sessions.get(key) or _sessions.setdefault(key, _core.Session(device, memory))


def close_devices() -> None:
    """Frees the devices and their memory, and ends any run with an error. The next call opens them again."""
    while _sessions and _using_process == os.getpid():
        _sessions.popitem()[1].close()


@atexit.register
def _close_at_exit() -> None:
    _core.prepare_for_exit()
    close_devices()
