"""A config's values with the text that was typed, since YAML reads the id `1.10` as 1.1."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml


class Typed(str):
    """Unquoted text that YAML takes for a number, a truth value, a date or nothing."""

    value: Any


class _Loader(yaml.SafeLoader):
    def typed(self, node: yaml.ScalarNode) -> Typed:
        text = Typed(node.value)
        text.value = yaml.SafeLoader.yaml_constructors[node.tag](self, node)
        return text


for _tag in ("int", "float", "bool", "null", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.typed)


def meant(value: Any) -> Any:
    """As YAML reads it."""
    if isinstance(value, Mapping):
        return {meant(key): meant(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(meant, value))
    return value.value if isinstance(value, Typed) else value


def _overlaid(value: Any, typed: Any) -> Any:
    """What another file or `--config` has replaced stays as it is."""
    if meant(value) == meant(typed):
        return typed
    if isinstance(value, Mapping) and isinstance(typed, Mapping):
        return {k: _overlaid(item, typed[k]) if k in typed else item for k, item in value.items()}
    return value


def as_typed(config: Mapping[str, Any], files: Iterable[Path]) -> Mapping[str, Any]:
    for file in files:
        config = _overlaid(config, yaml.load(file.read_text(encoding="utf-8"), _Loader))
    return config
