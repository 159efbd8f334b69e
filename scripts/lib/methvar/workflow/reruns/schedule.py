"""Makes Snakemake rerun jobs by the records in `outdir`, not by time stamps and `.snakemake/`.

Snakemake has no hook between building its graph of jobs and running it, and skips `onstart` when
it sees nothing to do. All that reaches into its classes is in this file.
"""

import sys
from typing import Any

from methvar.errors import InputError, explain
from methvar.workflow.reruns.run import Run


async def _no_time(job: Any) -> None:
    return None


def follow_records(run: Run) -> None:
    from snakemake.dag import DAG
    from snakemake.jobs import Job

    build = DAG.init

    async def build_and_decide(dag: Any, *arguments: Any, **options: Any) -> None:
        await build(dag, *arguments, **options)
        dag.cleanup()  # of the jobs beyond --until
        dag.forcefiles.update(file for job in run.outdated(dag.jobs) for file in job.output)
        await dag.update_needrun()
        if dag.workflow.touch or dag.workflow.dag_settings.allowed_rules:
            reason = "--touch and --allowed-rules would pass old results off as new. Omit them."
            sys.exit(explain(InputError(reason)))
        if dag.workflow.executor_plugin:  # not for --summary, --dag and the like
            run.check(list(dag.needrun_jobs()))

    DAG.init = build_and_decide
    Job.output_mintime = property(_no_time)
