"""A function for each operation, which makes a step for `run` or `frames`. A setting that is None is chosen automatically."""

from collections.abc import Callable

from . import _core, _declarations
from ._pipeline import Step


def _function_for(operation: _core.OperationDescription) -> Callable[..., Step]:
    name = operation.name

    def function(**settings: object) -> Step:
        return Step(name, **settings)

    function.__name__ = function.__qualname__ = _declarations.python_name(name)
    function.__doc__ = _declarations.docstring(operation)
    vars(function)["__signature__"] = _declarations.signature(operation)
    return function


_functions = {function.__name__: function for function in map(_function_for, _core.operations())}
globals().update(_functions)
__all__ = list(_functions)
