"""Mistakes in a YAML file that are lost once it has been loaded."""

from pathlib import Path

import yaml

from methvar.errors import InputError

_MAX_BYTES = 2**20
_MAX_NODES = 100_000


def check_yaml(path: Path) -> None:
    """Names the line of a syntax error, or of a repeated key, which would replace its twin."""
    if not path.is_file():
        raise InputError(f"the config {path} is not a file. Check its path.")
    if path.stat().st_size > _MAX_BYTES:
        raise InputError(f"the config {path} is over 1 MB. Is it the right file?")
    try:
        root = yaml.compose(path.read_text(encoding="utf-8"), yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{path}, line {line}: {error.problem}. Indent with spaces, not tabs; put a space "
            "after each colon; and quote text that holds : # [ ] { } or starts with a sign."
        ) from error
    except (UnicodeError, yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not a YAML file. Save it as plain UTF-8 text.") from error
    if not isinstance(root, yaml.MappingNode):
        raise InputError(f"{path} holds no settings. Start it with a line `cohorts:`.")
    waiting: list[yaml.Node] = [root]
    for _ in range(_MAX_NODES):
        if not waiting:
            return
        node = waiting.pop()
        if isinstance(node, yaml.SequenceNode):
            waiting += node.value
        elif isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                if str(key.value) in seen:
                    raise InputError(
                        f"{path}, line {key.start_mark.line + 1}: '{key.value}' is given twice. "
                        "Rename or remove one."
                    )
                seen.add(str(key.value))
                waiting.append(value)
    raise InputError(f"{path} expands to over {_MAX_NODES:,} values. Check its aliases.")
