"""GPU image analysis: the engine of the Ocellus workbench, for NumPy arrays and files.

    import ocellus as oc

    result = oc.run(array_or_path, oc.gaussian(sigma=1), oc.circles(min_radius=10))
    result.tables["circles"]["radius"]
    result.image

Each operation is a function that makes a step; `help(oc.operations)` lists them. `oc.frames` goes through a long video frame by
frame, and `oc.load` reads a pipeline or a workspace that the window saved.
"""

from pathlib import Path as _Path

try:
    from . import _core
except ImportError as error:
    _list = _Path(__file__).with_name("system-packages.txt")
    if not _list.exists():
        raise
    raise ImportError(f"{error}\nOcellus needs these system packages: {' '.join(_list.read_text().split())}") from None

from . import operations as operations
from ._core import DeviceError as DeviceError
from ._core import Error as Error
from ._core import FileError as FileError
from ._core import UsageError as UsageError
from ._devices import Device as Device
from ._devices import close_devices as close_devices
from ._devices import devices as devices
from ._options import Options as Options
from ._pipeline import Pipeline as Pipeline
from ._pipeline import Step as Step
from ._pipeline import load as load
from ._result import Frame as Frame
from ._result import Result as Result
from ._running import RunWarning as RunWarning
from ._running import frames as frames
from ._running import run as run
from .operations import *

__version__: str = _core.version
