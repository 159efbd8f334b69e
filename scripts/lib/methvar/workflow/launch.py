"""How the Snakefile gets its checked study, on a host that may have only Snakemake and conda.

This and the Snakefile's other imports use nothing but the standard library.
"""

import gc
import hashlib
import json
import os
import pickle
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from methvar.errors import InputError
from methvar.io.files import locked, whole_or_absent
from methvar.workflow.sources import PACKAGE, WORKFLOW

_PLAN_VARIABLE = "METHVAR_PLAN"
# glibc would return each block's arrays to the system, and threads would queue to get them back.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**24), "MALLOC_TRIM_THRESHOLD_": str(2**26)}


def checked_study(config: Mapping[str, Any], workflow: Any) -> dict[str, Any]:
    if not workflow.is_main_process and _PLAN_VARIABLE in os.environ:
        return json.loads(Path(os.environ[_PLAN_VARIABLE]).read_text(encoding="utf-8"))
    files, deployment = list(map(str, workflow.configfiles)), workflow.deployment_settings
    if any(method.name == "CONDA" for method in deployment.deployment_method):
        environments = Path(deployment.conda_prefix or ".snakemake/conda").expanduser().absolute()
        return json.loads(_plan_in(_conda_environment(environments), config, files))
    try:
        from methvar.workflow.study.plan import plan
    except ModuleNotFoundError as error:
        raise InputError(
            f"this Python lacks '{error.name}'. Install methvar in it, or add `--sdm conda`."
        ) from error
    gc.freeze()  # so that the collector need not scan the libraries while Snakemake works
    return json.loads(plan(config, files))


def hand_to_cluster_jobs(study: dict[str, Any], path: Path) -> None:
    """Each parses the Snakefile again, where the checks would cost time and might go online."""
    with whole_or_absent(path) as file:
        file.write_text(json.dumps(study), encoding="utf-8")
    os.environ[_PLAN_VARIABLE] = str(path.absolute())


def keep_freed_memory() -> None:
    """For the jobs, which inherit the environment: glibc reads it only as a process starts."""
    for name, value in KEEP_FREED_MEMORY.items():
        os.environ.setdefault(name, value)


def _conda_environment(environments: Path) -> Path:
    """The rules' own cannot serve: Snakemake makes it only after it has read the Snakefile."""
    recipe = WORKFLOW / "envs" / "methvar.yaml"
    prefix = environments / f"methvar-checks-{hashlib.sha256(recipe.read_bytes()).hexdigest()[:12]}"
    whole = prefix / ".whole"
    if whole.exists():
        return prefix
    conda = shutil.which("conda") or os.environ.get("CONDA_EXE")
    if not conda:
        raise InputError("`--sdm conda` needs the program `conda`. Put it on the PATH.")
    with locked(prefix.with_suffix(".lock"), wait=True):
        if not whole.exists():
            print(f"Creating {prefix}, in which the config is checked.", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            create = [conda, "env", "create", "--quiet", f"--file={recipe}", f"--prefix={prefix}"]
            if subprocess.call(create, stdout=sys.stderr):
                raise InputError(f"conda could not install {recipe}. Its reason is above.")
            whole.touch()
    return prefix


def _plan_in(prefix: Path, config: Mapping[str, Any], files: list[str]) -> bytes:
    # Appended, since beside an installed methvar lie the host's builds of other packages.
    program = (
        f"import runpy, sys; sys.path.append({str(PACKAGE.parent)!r}); "
        "runpy.run_module('methvar.workflow.study.plan', run_name='__main__')"
    )
    done = subprocess.run(
        [prefix / "bin" / "python", "-I", "-c", program],
        input=pickle.dumps((dict(config), files), protocol=4),
        stdout=subprocess.PIPE,
        env=os.environ | {"PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"},
    )
    if done.returncode:
        sys.exit(done.returncode)  # it has said why
    return done.stdout
