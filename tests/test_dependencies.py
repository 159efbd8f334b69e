"""pip and conda must install the same libraries, in versions that the code can use."""

import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PIP_NAMES = {"matplotlib-base": "matplotlib", "py-xgboost": "xgboost", "xgboost-cpu": "xgboost"}


def bounds(requirements):
    parsed = map(Requirement, requirements)
    return {(PIP_NAMES.get(each.name, each.name), str(each.specifier)) for each in parsed}


def test_the_conda_environment_has_the_bounds_of_the_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    by_pip = [line for line in project["dependencies"] if not line.startswith("snakemake")]
    by_conda = yaml.safe_load((ROOT / "envs" / "methvar.yaml").read_text())["dependencies"]
    without_builds = ["".join(line.split()[:2]) for line in by_conda]
    assert bounds(without_builds) == bounds([*by_pip, f"python{project['requires-python']}"])
