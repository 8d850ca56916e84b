"""Turns an operation's declared settings into a signature and a docstring.

The build uses this for the type stubs too, where NumPy may be missing.
"""

from __future__ import annotations

import keyword
import textwrap
from inspect import Parameter, Signature
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._core import OperationDescription, SettingDescription

_TYPES = {
    "number": "float",
    "integer": "int",
    "length": "float | str",
    "flag": "bool",
    "text": "str",
    "weights": "ArrayLike | StrPath",
    "image": "ArrayLike | StrPath",
    "file": "StrPath",
}


class _Annotation(str):
    """Source text, which a signature shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


def python_name(name: str) -> str:
    """As in "min_radius" and "with_"."""
    return name.replace("-", "_") + ("_" if keyword.iskeyword(name) else "")


def _default(setting: SettingDescription) -> bool | float | str | None:
    if not setting.default:
        return None
    if setting.kind == "flag":
        return setting.default == "true"
    if setting.kind == "choice":
        return setting.default
    return int(setting.default) if setting.kind == "integer" else float(setting.default)


def _parameter(setting: SettingDescription) -> Parameter:
    type_name = f"Literal{setting.choices}" if setting.kind == "choice" else _TYPES[setting.kind]
    annotation = _Annotation(type_name if setting.default else f"{type_name} | None")
    return Parameter(python_name(setting.name), Parameter.KEYWORD_ONLY, default=_default(setting), annotation=annotation)


def signature(operation: OperationDescription) -> Signature:
    parameters = [_parameter(setting) for setting in operation.settings]
    if operation.takes_arguments:
        parameters.append(Parameter("arguments", Parameter.VAR_KEYWORD, annotation=_Annotation("ArrayLike | StrPath")))
    return Signature(parameters, return_annotation=_Annotation("Step"))


def _paragraph(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 100, initial_indent=indent, subsequent_indent=indent)


def docstring(operation: OperationDescription) -> str:
    """In NumPy's style."""
    lines = []
    for setting in operation.settings:
        allowed = {"image": "an array or an image's file", "flag": "True or False"}.get(setting.kind, setting.allowed)
        if setting.kind == "length":
            allowed += ', or a length such as "12um"'
        lines += [f"{python_name(setting.name)} : {allowed}", _paragraph(setting.help, "    ")]
    if operation.takes_arguments:
        lines += ["**arguments : numbers, arrays or files", '    The kernel\'s own, and its macros as "define.NAME"']
    heading = ["", "Parameters", "----------"] if lines else []
    return "\n".join([_paragraph(operation.summary), *heading, *lines])
