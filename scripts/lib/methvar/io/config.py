"""Reads settings as the user meant them, or says in plain words what is wrong with them."""

import datetime
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

import numpy as np
from pydantic import ValidationError

from methvar.errors import InputError, choices, listing
from methvar.io.numbers import as_number
from methvar.io.settings import Settings, shown
from methvar.io.typed import Typed

Model = TypeVar("Model", bound=Settings)

_MAPPING = "a set of `key: value` lines"
_EXPECTED = {
    "model_type": _MAPPING,
    "dict_type": _MAPPING,
    "is_instance_of": _MAPPING,
    "tuple_type": "a list",
    "string_type": "text",
    "string_unicode": "text",
    "float_type": "a number",
    "int_type": "a whole number",
    "bool_type": "true or false",
}
_LIMITS = {
    "greater_than_equal": "must be at least {ge:g}",
    "less_than_equal": "must be at most {le:.10g}",
    "greater_than": "must be above {gt:g}",
    "too_short": "needs at least {min_length} entries",
    "too_long": "may have at most {max_length} entries",
    "string_too_short": "must not be empty",
}


class _Unknown(NamedTuple):
    """Stands for the value of an unknown key, so that the complaint can list the known ones."""

    known: list[str]


def parse(model: type[Model], given: Mapping[str, Any]) -> Model:
    """Raises one `InputError` for all the mistakes."""
    try:
        return model.model_validate(_as_meant(given, model), strict=True, by_name=False)
    except ValidationError as error:
        mistakes = filter(_is_mistake, error.errors())
        raise InputError(*dict.fromkeys(map(_complaint, mistakes))) from None


def _kinds_of(annotation: Any) -> Iterator[Any]:
    """The types that it allows, without their limits."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        yield from _kinds_of(parts[0])
    elif origin in (Union, UnionType):
        yield from (kind for part in parts for kind in _kinds_of(part))
    elif annotation is not NoneType:
        yield annotation


def _is_unset(key: str, value: Any) -> bool:
    """`case: null` names a genotype."""
    if isinstance(value, Typed):
        return value.value is None and (key not in ("reference", "case") or value in ("", "~"))
    return value is None


def _as_meant(value: Any, annotation: Any) -> Any:
    """A fresh copy, in which `age` is `[age]`, `1e-5` a number and `iEVORA` `ievora`."""
    kinds = {get_origin(kind) or kind: get_args(kind) for kind in _kinds_of(annotation)}
    if isinstance(value, Mapping):
        given = {str(key): item for key, item in value.items()}
        if Mapping in kinds:
            return {key: _as_meant(item, kinds[Mapping][1]) for key, item in given.items()}
        models = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Settings)]
        return _keys_as_meant(given, models[0]) if models else given
    is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    if tuple in kinds and (is_list or str not in kinds):
        return tuple(_as_meant(item, kinds[tuple][0]) for item in (value if is_list else [value]))
    return _value_as_meant(value, kinds)


def _keys_as_meant(given: dict[str, Any], model: type[Settings]) -> dict[str, Any]:
    known = {field.alias or key: field for key, field in model.model_fields.items()}
    return {
        key: _as_meant(value, known[key].annotation) if key in known else _Unknown(list(known))
        for key, value in given.items()
        if key not in known or not _is_unset(key, value)
    }


def _value_as_meant(value: Any, kinds: Mapping[Any, tuple[Any, ...]]) -> Any:
    if isinstance(value, Typed):
        value = str(value) if str in kinds and value not in ("", "~") else value.value
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, datetime.date) or (set(kinds) == {str} and type(value) in (int, float)):
        return str(value)
    if set(kinds) <= {int, float} and type(value) in (str, float):
        number = value if isinstance(value, float) else as_number(value.replace(",", " "))
        if number is None or not math.isfinite(number):
            return str(value)
        return int(number) if int in kinds and number.is_integer() else number
    if Literal in kinds and isinstance(value, str):
        plain = value.lower().replace("-", "_").replace(" ", "_").removeprefix("chr")
        return plain if plain in kinds[Literal] else value
    return value


def _is_mistake(error: Mapping[str, Any]) -> bool:
    """pydantic also calls a list too short when it is long enough, but has wrong entries."""
    return error["type"] != "too_short" or len(error["input"]) < error["ctx"]["min_length"]


def _complaint(error: Mapping[str, Any]) -> str:
    path = [part for part in error["loc"] if isinstance(part, str)]
    kind, given, details = error["type"], error["input"], error.get("ctx", {})
    if path[-1:] == ["[key]"]:
        del path[-2:]
    if kind == "extra_forbidden":
        key = path.pop()
        text = f"unknown key '{key}'. {choices(key, given.known)}"
    elif kind == "missing":
        text = f"add '{path.pop()}'."
    elif kind == "literal_error":
        allowed = re.findall("'(.*?)'", details["expected"])
        text = f"{listing([given])} is not allowed. {choices(given, allowed)}"
    elif kind in _EXPECTED:
        text = f"expected {_EXPECTED[kind]}, but found {shown(given)}."
    elif kind in _LIMITS:
        text = f"{_LIMITS[kind].format(**details)}, but is {shown(given)}."
    else:
        text = str(details.get("error", error["msg"]))
    return f"{'.'.join(path) or 'config'}: {text}"
