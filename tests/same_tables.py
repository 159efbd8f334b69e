"""Compares two folders of results byte for byte: `python same_tables.py FIRST SECOND`."""

import hashlib
import sys
from pathlib import Path

TABLES = (".tsv", ".gz", ".npy", ".json", ".bed", ".gmt")


def digests(results, suffixes=TABLES):
    files = (file.relative_to(results) for file in results.rglob("*") if file.suffix in suffixes)
    return {
        str(file): hashlib.sha256((results / file).read_bytes()).hexdigest()
        for file in files
        if not any(part.startswith(".") for part in file.parts)
    }


def differences(first, second):
    return sorted(name for name in first | second if first.get(name) != second.get(name))


if __name__ == "__main__":
    first, second = (digests(Path(folder)) for folder in sys.argv[1:])
    if not first or differences(first, second):
        sys.exit(f"Of {len(first)} files, these differ: {differences(first, second)}")
    print(f"{len(first)} files are identical in {sys.argv[1]} and {sys.argv[2]}")
