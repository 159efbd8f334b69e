"""Where the workflow's own files are, and digests of the files that a rule depends on."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; in a checkout the package is inside it.
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[2]
REGISTRY = "workflow/features.py"
# Parsing every module would add most of a second to each start of the workflow.
_IMPORT = re.compile(r"(?m)^ *(?:from|import) (methvar[\w.]*)(?: import (\([^)]*\)|.*))?")


@cache
def _imports(source: Path) -> frozenset[Path]:
    """The package's modules that a file names in its imports."""
    found = _IMPORT.findall(source.read_text(encoding="utf-8"))
    named = [f"{module}.{name}" for module, names in found for name in re.findall(r"\w+", names)]
    modules = _modules(PACKAGE)
    return frozenset(modules[x] for x in [*(x for x, _ in found), *named] if x in modules)


@cache
def _modules(package: Path) -> dict[str, Path]:
    names = {".".join(x.relative_to(package.parent).parts): x for x in package.rglob("*.py")}
    return {name.removesuffix(".py").removesuffix(".__init__"): x for name, x in names.items()}


@cache
def _digest(source: Path) -> bytes:
    return hashlib.sha256(source.read_bytes()).digest()


def published_studies() -> dict[str, Path]:
    return {file.stem: file for file in sorted((WORKFLOW / "config" / "studies").glob("*.yaml"))}


def reached_from(sources: Iterable[Path]) -> set[Path]:
    """These, and all of the package that they import other than through the `REGISTRY`."""
    reached, waiting = set(), list(sources)
    while waiting:
        if (source := waiting.pop()) not in reached:
            reached.add(source)
            waiting += _imports(source) - {PACKAGE / REGISTRY}
    return reached


def code_hash(script: str, *modules: str) -> str:
    """Of a script, these `modules` of the package, and all that they import.

    As a rule's parameter, this reruns the rule when code that it uses changes, or the list of
    libraries, and only then. The `REGISTRY` stands for every feature and template, and counts only
    where it is among the `modules`.
    """
    reached = reached_from([WORKFLOW / "scripts" / script, *(PACKAGE / m for m in modules)])
    if REGISTRY in modules:
        reached |= set(PACKAGE.glob("**/templates/*.*"))
    reached.add(WORKFLOW / "envs" / "methvar.yaml")
    each = sorted(map(_digest, reached))
    return hashlib.sha256(b"".join(each)).hexdigest()[:16]
