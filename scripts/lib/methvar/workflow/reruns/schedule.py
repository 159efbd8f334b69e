"""Has a `Run` choose and guard methvar's jobs, and leaves those of an importing workflow alone.

Snakemake has no hook between building its graph of jobs and running it, skips `onstart` when it
sees nothing to do, and ignores a module's handlers. All that replaces its methods is in this file.
"""

import math
import os
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

from methvar.errors import InputError, explain
from methvar.workflow.environment import ONE_THREAD
from methvar.workflow.reruns.run import Run
from methvar.workflow.warm import CAN_FORK, in_fork, run_script


@cache  # each `use rule` of an importing workflow reads the Snakefile again
def follow_records() -> None:
    from snakemake.dag import DAG
    from snakemake.jobs import Job

    _require(DAG, "init", "cleanup", "update_needrun", "needrun")
    _require(Job, "output_mintime")
    build, oldest_output = DAG.init, Job.output_mintime.fget

    async def build_and_decide(dag: Any, *arguments: Any, **options: Any) -> None:
        await build(dag, *arguments, **options)
        dag.cleanup()  # of the jobs beyond --until
        _require(dag, "forcefiles", "forcerules")
        is_forced = bool(dag.forcefiles or dag.forcerules)  # by the user: `_decide` adds more
        by_outdir = defaultdict(list)
        for job in dag.jobs:
            if run := _run_of(job):
                by_outdir[run.outdir].append(job)
        for jobs in by_outdir.values():
            await _decide(dag, jobs, is_forced)

    async def newer_than_any_input(job: Any) -> float | None:
        return math.inf if _run_of(job) else await oldest_output(job)

    DAG.init, Job.output_mintime = build_and_decide, property(newer_than_any_input)


def _run_of(job: Any) -> Run | None:
    """The `RUN` of the Snakefile that defined the job's rule, if that is methvar's."""
    _require(job.rule, "module_globals")
    run = job.rule.module_globals.get("RUN")
    return run if isinstance(run, Run) else None


async def _decide(dag: Any, jobs: list[Any], is_forced: bool) -> None:
    from snakemake.logging import logger

    run, workflow = _run_of(jobs[0]), dag.workflow
    assert run is not None
    _require(workflow, "touch", "executor_plugin", "_onstart", "_onsuccess", "_onerror")
    if workflow.touch or workflow.dag_settings.allowed_rules:
        reason = "--touch and --allowed-rules would pass old results off as new. Omit them."
        sys.exit(explain(InputError(reason)))
    dag.forcefiles.update(file for job in run.outdated(jobs) for file in job.output)
    await dag.update_needrun()
    needed = list(filter(dag.needrun, jobs))
    if needed and workflow.executor_plugin:  # not for --summary, --dag and the like
        run.check(needed)
        if workflow.executor_plugin.common_settings.local_exec:
            # The limit is for clusters. It polls once a second for each job, and delays the exit.
            workflow.scheduling_settings.max_jobs_per_timespan = None
        if CAN_FORK:
            _forked_rules().update({job.rule.name: run for job in needed})
        start = partial(run.start, jobs, needed, logger, is_forced)
        workflow.onstart(partial(_in_turn, start, workflow._onstart))
        workflow.onsuccess(partial(_in_turn, run.succeed, workflow._onsuccess))
        workflow.onerror(partial(_in_turn, run.fail, workflow._onerror))


@cache
def _forked_rules() -> dict[str, Run]:
    """The scripts of these rules run as forks, unless they are to start in some other way."""
    from snakemake.script import PythonScript
    from snakemake.shell import shell

    _require(PythonScript, "execute_script")
    _require(shell, "_process_prefix")
    rules: dict[str, Run] = {}
    execute = PythonScript.execute_script

    def fork_or_execute(script: Any, file: str, **options: Any) -> None:
        ways = (script.conda_env, script.container_img, script.env_modules, shell._process_prefix)
        is_plain = not any(ways) and script.bench_record is None and script.is_local
        if script.rulename not in rules or not is_plain:
            return execute(script, file, **options)
        environment = os.environ | ONE_THREAD
        if scratch := script.resources.get("tmpdir"):
            environment |= dict.fromkeys(("TMPDIR", "TMP", "TEMPDIR", "TEMP"), scratch)
        status = in_fork(file, script.local_path, partial(run_script, file), environment)[0]
        rules[script.rulename].note_end(Path(script.log[0]), status)
        if status:
            raise CalledProcessError(status, f"{sys.executable} {file}")
        return None

    PythonScript.execute_script = fork_or_execute
    return rules


def _in_turn(own: Callable[[], None], importers: Callable[[Any], None], log: Any) -> None:
    own()
    importers(log)


def _require(part: Any, *names: str) -> None:
    if gone := [name for name in names if not hasattr(part, name)]:
        reason = f"this Snakemake has no `{gone[0]}`, which reruns rely on. Install Snakemake 9."
        sys.exit(explain(InputError(reason)))
