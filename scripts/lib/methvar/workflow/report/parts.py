"""Each analysis's part of the report: its findings, and what its templates give."""

from dataclasses import dataclass
from pathlib import Path

from methvar.analyses.feature import Feature
from methvar.io.results import Results
from methvar.render.findings import Findings
from methvar.workflow.features import FEATURES


@dataclass(frozen=True)
class Part:
    feature: Feature
    results: Results
    findings: Findings

    @property
    def anchor(self) -> str:
        return f"{self.feature.name}-{self.results.name}"


def read_parts(outdir: Path, names: dict[str, list[str]]) -> list[Part]:
    """`names` lists the entries of each feature."""
    return [
        Part(feature, results, feature.findings(results))
        for feature in map(FEATURES.__getitem__, names)
        for results in (feature.results(outdir / feature.folder / x) for x in names[feature.name])
    ]


def simulated_sources(parts: list[Part]) -> list[str]:
    return [part.results.name for part in cohorts_first(parts) if part.findings.is_simulated_source]


def cohorts_first(parts: list[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: part.feature.section != "cohorts")
