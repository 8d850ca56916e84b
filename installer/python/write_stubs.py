"""Writes operations.pyi into the assembled package, from the settings that its module declares.

usage: write_stubs.py PACKAGE-FOLDER
"""

import importlib
import sys
import textwrap
from pathlib import Path

HEADER = """\
# Generated from the operations' declared settings.

from typing import Literal

from numpy.typing import ArrayLike

from ._pipeline import Step, StrPath

"""


def stubs_of(package: Path) -> str:
    # These two are imported alone, since the whole package needs NumPy and a build may not have it.
    sys.path.insert(0, str(package))
    core, declarations = map(importlib.import_module, ["_core", "_declarations"])
    operations = {declarations.python_name(operation.name): operation for operation in core.operations()}
    text = HEADER + f"__all__ = {list(operations)}\n"
    for name, operation in operations.items():
        docstring = textwrap.indent(f'r"""{declarations.docstring(operation)}\n"""', "    ")
        text += f"\ndef {name}{declarations.signature(operation)}:\n{docstring}\n"
    return text


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "operations.pyi").write_text(stubs_of(folder), encoding="utf-8")
