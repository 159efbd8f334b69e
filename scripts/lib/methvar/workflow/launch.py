"""How the Snakefile gets its checked study, on a host that may have only Snakemake and conda.

This and the Snakefile's other imports use nothing but the standard library.
"""

import hashlib
import json
import os
import pickle
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from methvar.errors import InputError, explain
from methvar.io.files import locked, whole_or_absent
from methvar.workflow.environment import killed_by, spare_collector
from methvar.workflow.sources import PACKAGE, WORKFLOW
from methvar.workflow.study.kept import KeptPlan
from methvar.workflow.warm import CAN_FORK, in_fork

_PLAN_VARIABLE = "METHVAR_PLAN"


def checked_study(config: Mapping[str, Any], workflow: Any) -> dict[str, Any]:
    if not workflow.is_main_process and _PLAN_VARIABLE in os.environ:
        return json.loads(Path(os.environ[_PLAN_VARIABLE]).read_text(encoding="utf-8"))
    spare_collector()
    files, deployment = list(map(str, workflow.configfiles)), workflow.deployment_settings
    prefix = None
    if any(method.name == "CONDA" for method in deployment.deployment_method):
        environments = Path(deployment.conda_prefix or ".snakemake/conda").expanduser().absolute()
        prefix = _conda_environment(environments)
    python = str(prefix / "bin" / "python") if prefix else sys.executable
    kept = KeptPlan(config, files, python)
    if recalled := kept.recall():
        return json.loads(recalled)
    work = partial(_check, dict(config), files, kept)
    if CAN_FORK and not prefix:
        status, plan = in_fork(PACKAGE / "workflow/study/plan.py", "checks", work, os.environ)
    else:
        status, plan = _in_new_python(prefix, work)
    if status < 0:
        raise InputError(f"the checks were {killed_by(-status)}")
    if status:
        sys.exit(status)  # it has said why
    return json.loads(plan)


def _check(config: Mapping[str, Any], files: list[str], kept: KeptPlan) -> str:
    """In a process of its own, so that Snakemake's holds none of our libraries."""
    try:
        from methvar.workflow.study.plan import plan
    except ModuleNotFoundError as error:
        reason = f"this Python lacks '{error.name}'. Install methvar in it, or add `--sdm conda`."
        sys.exit(explain(InputError(reason)))
    try:
        return kept.make(partial(plan, config, files))
    except InputError as error:
        sys.exit(explain(error))


def hand_to_cluster_jobs(study: dict[str, Any], path: Path) -> None:
    """Each parses the Snakefile again, where the checks would cost time and might go online."""
    with whole_or_absent(path) as file:
        file.write_text(json.dumps(study), encoding="utf-8")
    os.environ[_PLAN_VARIABLE] = str(path.absolute())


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


def _in_new_python(prefix: Path | None, work: Callable[[], str]) -> tuple[int, bytes]:
    """That of a conda environment, or else this one."""
    python, environment, at = [sys.executable, "-P"], dict(os.environ), "0"
    if prefix:
        # Appended, since beside an installed methvar lie the host's builds of other packages.
        python, at = [str(prefix / "bin" / "python"), "-I"], "len(sys.path)"
        environment["PATH"] = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
    program = (
        f"import pickle, sys; sys.path.insert({at}, {str(PACKAGE.parent)!r}); "
        "print(pickle.load(sys.stdin.buffer)())"
    )
    done = subprocess.run(
        [*python, "-c", program],
        input=pickle.dumps(work, protocol=4),
        stdout=subprocess.PIPE,
        env=environment,
    )
    return done.returncode, done.stdout
