"""What several test modules share lives in a support module, so that each can change alone."""

import ast

from tests.shared import ROOT


def imported_names(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (f"{getattr(node, 'module', '')}.{alias.name}" for alias in node.names)


def test_nothing_imports_a_test_module():
    files = [*(ROOT / "tests").rglob("*.py"), *(ROOT / "benchmarks").glob("*.py")]
    test_modules = {file.stem for file in files if file.name.startswith("test_")}
    assert "test_imports" in test_modules
    found = [
        f"{file.relative_to(ROOT)} imports {name}"
        for file in files
        for name in imported_names(file)
        if "tests" in name.split(".") and test_modules.intersection(name.split("."))
    ]
    assert not found
