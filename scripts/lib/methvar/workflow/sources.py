"""Where the workflow's own files are, and digests of the files that a rule depends on."""

import ast
import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; in a checkout the package is inside it.
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[2]
REGISTRY = "workflow/features.py"


@cache
def _imports(source: Path) -> frozenset[Path]:
    """The package's modules that a file names in its imports."""
    modules = set()
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            modules |= {node.module or "", *(f"{node.module}.{alias.name}" for alias in node.names)}
    stems = [PACKAGE.parent / m.replace(".", "/") for m in modules if m.split(".")[0] == "methvar"]
    files = [file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py")]
    return frozenset(file for file in files if file.is_file())


def published_studies() -> dict[str, Path]:
    return {file.stem: file for file in sorted((WORKFLOW / "config" / "studies").glob("*.yaml"))}


def code_hash(script: str, *modules: str) -> str:
    """Of a script, these `modules` of the package, and all that they import.

    As a rule's parameter, this reruns the rule when code that it uses changes, or the list of
    libraries, and only then. The `REGISTRY` stands for every feature and template, and counts only
    where it is among the `modules`.
    """
    reached, waiting = set(), [WORKFLOW / "scripts" / script, *(PACKAGE / m for m in modules)]
    while waiting:
        if (source := waiting.pop()) not in reached:
            reached.add(source)
            waiting += _imports(source) - {PACKAGE / REGISTRY}
    if REGISTRY in modules:
        reached |= set(PACKAGE.glob("**/templates/*.*"))
    reached.add(WORKFLOW / "envs" / "methvar.yaml")
    each = sorted(hashlib.sha256(file.read_bytes()).digest() for file in reached)
    return hashlib.sha256(b"".join(each)).hexdigest()[:16]
