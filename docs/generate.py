"""Writes config/schema.yaml, and the pages' tables of keys, from the settings: `make docs`.

A table stands between `<!-- keys: PATH -->` and `<!-- end -->`. PATH is its place in a config, such
as `cohorts.filters`; the keys that follow it, if any, are the only ones shown.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from methvar.analyses.simulations.settings import DEFAULTS
from methvar.engine.methods.registry import METHODS
from methvar.workflow.study.load import study_model

ROOT = Path(__file__).parents[1]
GENERATED = re.compile(r"<!-- keys: (.*?) -->\n.*?<!-- end -->", re.DOTALL)

Rule = dict[str, Any]


def schema() -> Rule:
    return study_model().model_json_schema()


def _resolved(rule: Rule, whole: Rule) -> Rule:
    """Without the choice of leaving it out, and with what it refers to."""
    options = [own for own in rule.get("anyOf", []) if own != {"type": "null"}]
    rule = options[0] | rule if len(options) == 1 else rule
    return whole["$defs"][rule["$ref"].rpartition("/")[2]] | rule if "$ref" in rule else rule


def _block(path: str, whole: Rule) -> Rule:
    """The keys at that place, looking through lists and named entries."""
    rule = whole
    for key in path.split(".") if path != "study" else ():
        rule = _resolved(rule["properties"][key], whole)
        if "properties" not in rule:
            inner = rule.get("items") or next(iter(rule["patternProperties"].values()))
            rule = _resolved(inner, whole)
    return rule


def _value(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_value, value))
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or isinstance(value, dict):
        return ""
    return f"`{value}`" if isinstance(value, str) else f"{value:g}"


def _allowed(rule: Rule) -> str:
    rule = rule.get("items") or rule.get("additionalProperties") or rule
    if "enum" in rule:
        return _value(rule["enum"])
    if "exclusiveMinimum" in rule:
        most = f", to {rule['maximum']:,}" if "maximum" in rule else ""
        return f"above {rule['exclusiveMinimum']:,}{most}"
    if "maximum" in rule:
        return f"{rule['minimum']:,} to {rule['maximum']:,}"
    return f"from {rule['minimum']:,}" if "minimum" in rule else ""


def _table(headings: list[str], rows: list[list[str]]) -> str:
    def line(cells: list[str]) -> str:
        return "|" + "".join(f" {cell} |".replace("  ", " ") for cell in cells) + "\n"

    return line(headings) + "|---" * len(headings) + "|\n" + "".join(map(line, rows))


def _keys(path: str, only: list[str], whole: Rule) -> str:
    block, rows = _block(path, whole), []
    required = block.get("required", [])
    for key in only or sorted(block["properties"], key=lambda key: key not in required):
        if meaning := block["properties"][key].get("description"):
            rule = _resolved(block["properties"][key], whole)
            default = "required" if key in required else _value(rule.get("default"))
            rows.append([f"`{key}`", default, _allowed(rule), meaning.replace("|", "\\|")])
    return _table(["Key", "Default", "Allowed", "Meaning"], rows)


def _methods(whole: Rule) -> str:
    rows = []
    for name, method in METHODS.items():
        options = dict(_block(f"comparisons.{name}", whole)["properties"])
        shared = [_value(options.pop(key)["default"]) for key in ("q", "adjust")]
        others = [
            f"`{key}`: {_value(rule['default']) or 'see below'}"
            + "".join(f" or `{x}`" for x in rule.get("enum", []) if x != rule["default"])
            for key, rule in options.items()
        ]
        designs = ", ".join(method.designs) + "; unpaired" * (not method.allows_pairs)
        rows.append([f"`{name}`", designs, *shared, "; ".join(others)])
    return _table(["Method", "Designs", "`q`", "`adjust`", "Other options, default first"], rows)


def _simulations() -> str:
    keys = dict.fromkeys(key for own in DEFAULTS.values() for key in own)
    rows = [[f"`{key}`", *(_value(own.get(key)) for own in DEFAULTS.values())] for key in keys]
    return _table(["Default of", *map(_value, DEFAULTS)], rows)


def files() -> Iterator[tuple[Path, str]]:
    """Each file, with the text that it should have."""
    whole = schema()

    def table(found: re.Match[str]) -> str:
        path, *only = found[1].split()
        special = {"methods": _methods(whole), "simulation_defaults": _simulations()}
        text = special.get(path) or _keys(path, only, whole)
        return f"<!-- keys: {found[1]} -->\n{text}<!-- end -->"

    heading = "# Written by `make docs` from the package's settings.\n"
    text = yaml.safe_dump(whole, sort_keys=False, allow_unicode=True, default_flow_style=None)
    yield ROOT / "config" / "schema.yaml", heading + text
    for page in sorted((ROOT / "docs").glob("*.md")):
        yield page, GENERATED.sub(table, page.read_text(encoding="utf-8"))


def main() -> None:
    for file, text in list(files()):
        file.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
