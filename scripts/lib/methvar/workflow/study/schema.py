"""Checks a config against config/schema.yaml and fills in its defaults."""

import datetime
import math
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from methvar.errors import InputError, choices, listing
from methvar.io.numbers import as_number
from methvar.workflow.sources import WORKFLOW
from methvar.workflow.study.typed import Typed

Schema = dict[str, Any]

_CELL = ["string", "number", "boolean"]
_TYPE_WORDS = {
    "object": "a set of `key: value` lines",
    "array": "a list",
    "string": "text",
    "number": "a number",
    "integer": "a whole number",
    "boolean": "true or false",
}
_LIMIT_WORDS = {
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be above {}",
    "minItems": "needs at least {} entries",
    "maxItems": "may have at most {} entries",
    "minProperties": "needs at least {} key",
    "maxProperties": "may have at most {} key",
    "minLength": "must not be empty",
    "uniqueItems": "repeats an entry",
}


@cache
def schema() -> Schema:
    return yaml.safe_load((WORKFLOW / "config" / "schema.yaml").read_text(encoding="utf-8"))


def _is_unset(key: str, value: Any) -> bool:
    """`case: null` names a genotype."""
    if isinstance(value, Typed):
        return value.value is None and (key not in ("reference", "case") or value in ("", "~"))
    return value is None


def _as_meant(value: Any, rule: Schema) -> Any:
    """A fresh copy with defaults, in which `age` is `[age]`, `1e-5` a number, `iEVORA` `ievora`."""
    kind = rule.get("type")
    if isinstance(value, Typed) and kind != "array":
        is_text = kind in ("string", _CELL) and value not in ("", "~")
        value = str(value) if is_text else value.value
    if isinstance(value, datetime.date):
        value = str(value)
    if kind in ("object", ["object", "string"]) and isinstance(value, Mapping):
        known, other = rule.get("properties", {}), rule.get("additionalProperties") or {}
        given = {str(key): item for key, item in value.items()}
        given = {k: item for k, item in given.items() if k not in known or not _is_unset(k, item)}
        defaults = {key: part["default"] for key, part in known.items() if "default" in part}
        merged = given | {key: item for key, item in defaults.items() if key not in given}
        # In the schema's order, so that moving a line does not count as a change of settings.
        order = [key for key in known if key in merged] + [
            key for key in merged if key not in known
        ]
        return {key: _as_meant(merged[key], known.get(key, other)) for key in order}
    if kind == "array" and not isinstance(value, Mapping):
        items = value if isinstance(value, list) else [value]
        return [_as_meant(item, rule["items"]) for item in items]
    if kind in ("number", "integer") and type(value) in (str, float):
        number = value if isinstance(value, float) else as_number(value.replace(",", " "))
        if number is None or not math.isfinite(number):
            return str(value)
        return int(number) if kind == "integer" and number.is_integer() else number
    if kind == "string" and type(value) in (int, float):
        return str(value)
    if "enum" in rule and isinstance(value, str):
        plain = value.lower().replace("-", "_").replace(" ", "_").removeprefix("chr")
        return plain if plain in rule["enum"] else value
    return value


def _complaints(error: ValidationError) -> Iterator[str]:
    rule: Any = error.schema
    wanted: Any = error.validator_value
    given: Any = error.instance
    if error.validator == "additionalProperties":
        known = rule["properties"]
        yield from (f"unknown key '{k}'. {choices(k, known)}" for k in given if k not in known)
    elif error.validator == "required":
        yield f"add {listing(key for key in wanted if key not in given)}."
    elif error.validator == "enum":
        yield f"{listing([given])} is not allowed. {choices(given, wanted)}"
    elif error.validator == "type" and not ("pattern" in rule and isinstance(wanted, list)):
        words = _TYPE_WORDS[wanted] if isinstance(wanted, str) else "a single value"
        yield f"expected {words}, but found {'nothing' if given is None else listing([given])}."
    elif error.validator in ("pattern", "type"):
        yield f"{listing([given])} is not allowed. {rule['description']}"
    else:
        yield f"{_LIMIT_WORDS[str(error.validator)].format(wanted)}, but is {listing([given])}."


def with_defaults(config: Mapping[str, Any]) -> dict[str, Any]:
    study = _as_meant(config, schema())
    messages = [
        f"{'.'.join(str(part) for part in error.path if isinstance(part, str)) or 'config'}: {text}"
        for error in Draft202012Validator(schema()).iter_errors(study)
        for text in _complaints(error)
    ]
    if messages:
        raise InputError(*dict.fromkeys(messages))
    return study
