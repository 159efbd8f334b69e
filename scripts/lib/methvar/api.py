"""The Python API, which runs the same code as the workflow's rules. See docs/library.md."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd
from pydantic import Field

from methvar.analyses.comparisons.tables import facts, run_comparison
from methvar.analyses.de_novo.settings import CheckedDeNovo
from methvar.analyses.regions.settings import RegionSets
from methvar.cohort.frames import from_frames
from methvar.cohort.settings import CohortColumns, CohortSettings
from methvar.engine.comparison import Plan
from methvar.engine.design import Design
from methvar.engine.from_sheet import build_design
from methvar.engine.hidden import absorbed
from methvar.engine.settings import CheckedComparison, ComparisonSettings
from methvar.errors import InputError, choices, placed
from methvar.io.columns import names_person
from methvar.io.config import parse
from methvar.io.settings import Count, Settings
from methvar.io.store import Dataset, Store
from methvar.progress import one_blas_thread
from methvar.workflow.reruns.records import read_state
from methvar.workflow.reruns.tenancy import plan_file


def _recorded(store: Path) -> dict[str, Any]:
    """The cohort's settings in the last run, or else in its QC; empty if neither is there.

    The QC of 0.1.0 records only `patients_named`, and not the column.
    """
    outdir = store.parent.parent
    plan = read_state(plan_file(outdir)) or {}
    qc = read_state(outdir / "qc" / store.name / "facts.json") or {}
    return plan.get("cohorts", {}).get(store.name) or qc | qc.get("settings", {})


class Cohort:
    """Beta values and their sample sheet, joined by sample id.

    The frames are copied and read as the workflow reads files. Values become float32, samples are
    sorted by id, genotyping and control probes are dropped, and EPICv2's replicates are averaged.

    Parameters
    ----------
    betas : pandas.DataFrame
        Probes x samples, from 0 to 1, with NaN where a value is missing. The probe ids are the
        index or the first column. Columns that `samples` does not list are left out.
    samples : pandas.DataFrame
        A row per sample, in any order. The ids are the index, or the first column if the index
        only numbers the rows. A categorical column is a factor.
    patient : str, optional
        The column that names the individual. Set it whenever someone gave several samples.
    annotation : pandas.DataFrame, optional
        `chrom` and `pos`, and optionally `gene`, `region` and `island`, by probe id.
    sex : str, optional
        The column of stated sex, if its heading does not show it.
    batches : list of str, optional
        Columns to check for confounding with the groups; by default those named like a batch.
    column_types : dict, optional
        "factor" or "number", for each column that could be either.

    Raises
    ------
    InputError
        If ids are missing, repeated or unmatched, or the values are no beta values.
    """

    def __init__(
        self,
        betas: pd.DataFrame,
        samples: pd.DataFrame,
        patient: str | None = None,
        annotation: pd.DataFrame | None = None,
        *,
        sex: str | None = None,
        batches: Sequence[str] | None = None,
        column_types: Mapping[str, str] | None = None,
    ) -> None:
        settings = parse(CohortSettings, {"column_types": column_types})
        data = from_frames(betas, samples, annotation, settings)
        self._hold(data, {"patient": patient, "sex": sex, "batches": batches})

    @classmethod
    def open(
        cls,
        folder: str | Path,
        patient: str | None = None,
        *,
        sex: str | None = None,
        batches: Sequence[str] | None = None,
    ) -> Self:
        """Opens a store that the workflow has made. Comparisons read it a block at a time.

        Parameters
        ----------
        folder : str or pathlib.Path
            Such as `results/cohorts/liver`.
        patient, sex, batches : optional
            As for `Cohort`. By default those of the study's last run in that results folder.

        Returns
        -------
        Cohort
        """
        folder = Path(folder).expanduser().resolve()
        if not (folder / "store.json").is_file():
            raise InputError(f"{folder} has no store.json. Give a folder in results/cohorts.")
        study = _recorded(folder)
        given = {"patient": patient, "sex": sex, "batches": batches}
        columns = {key: study.get(key) if x is None else x for key, x in given.items()}
        cohort = cls.__new__(cls)
        cohort._hold(Store(folder), columns, study)
        return cohort

    def _hold(
        self, data: Dataset, columns: Mapping[str, Any], study: dict[str, Any] | None = None
    ) -> None:
        self._data, self._study = data, study
        self._columns = parse(CohortColumns, columns)
        for key, value in self._columns.dump().items():
            with placed(key):
                for name in value if key == "batches" else [value]:
                    data.sheet.heading(name)

    @cached_property
    def betas(self) -> pd.DataFrame:
        """Probes x samples in float32. It is read-only: make a new cohort from a changed copy."""
        data = self._data
        values = data.read(slice(0, data.n_probes))
        values.flags.writeable = False
        return pd.DataFrame(values, data.probes.copy(), data.sheet.table.index.copy(), copy=False)

    @property
    def samples(self) -> pd.DataFrame:
        """A copy of the sheet, as text, in the order of the columns of `betas`."""
        return self._data.sheet.table.copy()

    def __repr__(self) -> str:
        return f"<Cohort of {self._data.n_probes:,} probes and {self._data.n_samples:,} samples>"

    def _check_patients(self, design: Design) -> None:
        """Refuses where a store's study may have named them, since the tables would not be its."""
        if self._columns.patient is not None:
            return
        sheet = self._data.sheet
        remedy = (
            f"Give the cohort its `patient`, which is '{sheet.table.index.name}' if no one gave "
            "several samples."
        )
        if self._study and self._study.get("patients_named"):
            raise InputError(f"the study named a `patient`, but its column is not known. {remedy}")
        for name in filter(names_person, sheet.intact):
            if sheet.individuals(name)[design.samples.index].dropna().duplicated().any():
                repeats = f"the column '{name}' repeats among the compared samples. {remedy}"
                if self._study == {}:
                    raise InputError(f"the store has no record of its study, and {repeats}")
                warnings.warn(f"Every sample counts as an individual, but {repeats}", stacklevel=3)
                return


@dataclass(frozen=True, eq=False)
class ComparisonResult:
    """What the workflow writes to `comparisons/NAME`. docs/results.md explains the columns.

    Attributes
    ----------
    probes : pandas.DataFrame
        As `probes.tsv.gz`: a row per probe, with its effect sizes and each method's results.
    hits : pandas.DataFrame
        As `hits.tsv`: a row for each method and probe that it selected, best first.
    summary : pandas.DataFrame
        As `summary.tsv`: a row per method, with its counts beside those that chance gives.
    contrasts : pandas.DataFrame
        As `contrasts.tsv.gz`: at the selected probes, which levels differ, or an interaction's
        effect within each level.
    facts : dict
        As `facts.json`, with the group sizes, `samples_left_out`, batches that are `confounding`,
        and why any method's significance was `withheld`.
    """

    probes: pd.DataFrame = field(repr=False)
    hits: pd.DataFrame = field(repr=False)
    summary: pd.DataFrame
    facts: dict[str, Any] = field(repr=False)
    contrasts: pd.DataFrame = field(repr=False)


class _Run(Settings):
    seed: int = Field(ge=0)
    threads: Count


def _checked(cohort: Cohort, keys: dict[str, Any]) -> CheckedComparison:
    if not isinstance(cohort, Cohort):
        raise InputError("this takes a cohort: give `methvar.Cohort(betas, samples)`.")
    for key in sorted(keys.keys() & {*CohortColumns.model_fields, "column_types", "annotation"}):
        raise InputError(f"{key}: this belongs to the cohort. Give it to `methvar.Cohort`.")
    # The order of a set changes from one Python process to the next, and that of `levels` matters.
    keys = {k: sorted(x, key=str) if isinstance(x, set | frozenset) else x for k, x in keys.items()}
    settings = parse(ComparisonSettings, keys | {"cohort": cohort._data.name})
    settings.require_consistent()
    return CheckedComparison.of(settings, cohort._columns)


def compare(cohort: Cohort, *, seed: int = 1, threads: int = 1, **keys: Any) -> ComparisonResult:
    """Tests every probe for differences in variability and in mean, with a permutation FDR.

    Parameters
    ----------
    cohort : Cohort
        From data frames, or from `Cohort.open`.
    seed : int
        Fixes the permutations. With a study's seed, the tables are that study's.
    threads : int
        How many cores to use. It changes no result.
    **keys
        Any key of a comparison in docs/config.md but `regions` and `cell_specific`. Give `group`
        with `reference` and `case`, or `group` with `levels`, or `exposure`. Among the others are
        `covariates`, `paired`, `where`, `interaction`, `trend`, `hidden_factors`, `methods`,
        `permutations`, `fdr`, and a method's options as in `limma={"treat": 0.5}`.

    Returns
    -------
    ComparisonResult
        With the data frames `probes`, `hits` and `summary`.

    Raises
    ------
    InputError
        If a key, column or level is unknown, the design cannot be tested, or an opened store
        needs a `patient` that is not recorded.

    Warns
    -----
    UserWarning
        If the cohort has no `patient`, but individuals seem to have given several samples;
        or if hidden factors explain much of what is compared.

    References
    ----------
    docs/methods.md describes the methods and the permutations. The default methods come from
    Bartlett (1937); Teschendorff et al. (2016) for iEVORA; Phipson and Oshlack (2014) for DiffVar;
    Ahn and Wang (2013) for the joint score test; Wahl et al. (2014) for GAMLSS; and Smyth (2004)
    for limma.

    Examples
    --------
    >>> result = methvar.compare(cohort, group="status", reference="normal", case="hcc")
    >>> result.hits.query("method == 'ievora' and significant")
    """
    if "regions" in keys:
        raise InputError(
            "regions: `compare` tests probes. Use `methvar.find_regions` to find regions, or the "
            "workflow to test your own."
        )
    settings, run = _checked(cohort, keys), parse(_Run, {"seed": seed, "threads": threads})
    with one_blas_thread():
        plan = Plan(cohort._data, settings)
        cohort._check_patients(plan.design)
        result, tables = run_comparison(plan, run.seed, run.threads)
        probes, hits, contrasts = (
            pd.concat(tables[name], ignore_index=True) for name in ("probes", "hits", "contrasts")
        )
    if caution := absorbed(plan.design):
        warnings.warn(caution, stacklevel=2)
    return ComparisonResult(probes, hits, tables["summary"], facts(result), contrasts)


def find_regions(
    cohort: Cohort,
    *,
    seed: int = 1,
    threads: int = 1,
    max_gap: int | None = None,
    min_probes: int | None = None,
    **keys: Any,
) -> pd.DataFrame:
    """Finds regions that differ in mean or in variability, each search with a permutation FDR.

    Parameters
    ----------
    cohort : Cohort
        With an `annotation` that has `chrom` and `pos`, or an opened store that has positions.
    seed, threads : int
        As for `compare`.
    max_gap, min_probes : int, optional
        The widest gap within a region, by default 500 bp, and its fewest probes, by default 2.
    **keys
        The design, `permutations` and `fdr`, as for `compare`.

    Returns
    -------
    pandas.DataFrame
        As `de_novo.tsv` in docs/de-novo-regions.md: the significant regions and the next best.
        Its `attrs["summary"]` has the rows of `de_novo_summary.tsv`, with what chance gives.

    Raises
    ------
    InputError
        As `compare` does, and if the probes have no positions or no neighbours.

    Warns
    -----
    UserWarning
        As `compare` does, and if the design lets a search call nothing, or only large shifts.

    Examples
    --------
    >>> regions = methvar.find_regions(cohort, group="status", reference="normal", case="hcc")
    >>> regions.query("test == 'variability' and significant")
    """
    # These load numba, which takes most of a second.
    from methvar.analyses.de_novo.describe import region_table
    from methvar.analyses.de_novo.run import find_de_novo
    from methvar.analyses.de_novo.tables import summary_table

    allowed = sorted(CheckedDeNovo.model_fields.keys() - {"cohort", *CohortColumns.model_fields})
    for key in sorted(keys.keys() - allowed - CohortColumns.model_fields.keys()):
        raise InputError(f"{key}: this has no part in finding regions. {choices(key, allowed)}")
    comparison, run = _checked(cohort, keys), parse(_Run, {"seed": seed, "threads": threads})
    own = parse(RegionSets, {"max_gap": max_gap, "min_probes": min_probes})
    with one_blas_thread():
        settings = CheckedDeNovo.asked_by(comparison, own)
        cohort._check_patients(build_design(settings, cohort._data.sheet))
        result = find_de_novo(cohort._data, settings, run.seed, run.threads)
        if result.lack:
            raise InputError(f"no region can be found: {result.lack}")
        regions = region_table(result)
    for test, reason in result.withheld.items():
        warnings.warn(f"No region is called significant for its {test}: {reason}.", stacklevel=2)
    if (least := result.scan.least_shift) and "mean" not in result.withheld:
        skew = "a group is small or varies more, and its skewness could pass for a smaller shift"
        warnings.warn(f"Only shifts of {least} or more were searched for: {skew}.", stacklevel=2)
    regions.attrs["summary"] = summary_table(result, regions).to_dict("records")
    return regions
