"""Naming an argument of the wrong type, instead of failing somewhere deep inside."""

import inspect
from collections.abc import Callable, Collection
from functools import cache, wraps
from itertools import starmap
from numbers import Integral, Real
from types import UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

from corpus_engine.errors import EngineError

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_ALSO_TAKEN = {int: Integral, float: Real, bool: object}
_hints_of = cache(get_type_hints)


def typed(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Check the arguments against their annotations, but only once a call has failed."""

    @wraps(function)
    def checked(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        try:
            return function(*args, **kwargs)
        except EngineError:
            raise
        except (AttributeError, TypeError, ValueError):
            given = inspect.signature(function).bind(*args, **kwargs).arguments
            for name, hint in get_type_hints(function).items():
                if name in given and (fault := _fault(name, given[name], hint)):
                    raise EngineError(fault) from None
            raise

    return checked


def _fault(name: str, value: Any, hint: Any) -> str | None:
    """Say what is wrong with a value, with any of its items, or with a document's fields."""
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    option = next((each for each in options if isinstance(value, _class_of(each))), None)
    if option is None:
        names = dict.fromkeys((get_origin(each) or each).__name__ for each in options)
        wanted = " or ".join(names).replace("Literal", "str").replace("NoneType", "None")
        return f"Give {name} as {wanted}, not as {type(value).__name__}."
    if isinstance(value, Collection) and len(inner := get_args(option)) == 1:
        parts = [(f"each of {name}", item, inner[0]) for item in value]
    elif hasattr(value, "__struct_fields__"):
        fields = _hints_of(option).items()
        parts = [(f"a {option.__name__}'s {key}", getattr(value, key), h) for key, h in fields]
    else:
        return None
    return next(filter(None, starmap(_fault, parts)), None)


def _class_of(hint: Any) -> Any:
    kind = get_origin(hint) or hint
    return str if kind is Literal else _ALSO_TAKEN.get(kind, kind)
