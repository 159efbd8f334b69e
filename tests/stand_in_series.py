"""Simulated stand-ins for the published studies' series, with the recorded labels and files.

Whatever is not on record is made up, and such labels begin with "simulated".
"""

import io
import tarfile
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tests.geo_mirror import folder_of, write_file, write_series
from tests.simulated_arrays import idat_pair
from tests.stand_in_platforms import PROBES_PER_GENE

TITLE = "SIMULATED stand-in for {}; no real tissue"
K27, K450, EPIC = "GPL8490", "GPL13534", "GPL21145"
BREAST_STATUS = "status(0=normal 1=normal-adjacent 2=breast cancer 3=normal-brca1 4=cancer-brca1)"
HIGH_GRADE, BORDERLINE = "high-grade serous ovarian carcinoma", "serous borderline ovarian tumor"

# Each state's genes, and the share of samples in which one of their CpGs changes.
_PLANTED = {
    "normal": (range(0), 0),
    "at risk": (range(30), 0.2),
    "lesion": (range(30), 0.5),
    "cancer": (range(40), 0.8),
    **{
        histotype: (range(40 + 6 * at, 46 + 6 * at), 1)
        for at, histotype in enumerate(["CCC", "HGSC", "MC", "EC"])
    },
}


@dataclass(frozen=True)
class StandIn:
    """`levels` gives each level of `column` its size and planted state."""

    platforms: str | dict
    column: str
    levels: dict
    others: dict = field(default_factory=dict)  # columns whose levels repeat in turn
    has_betas: bool = False
    has_idats: bool = False
    files: tuple = ()
    leading: tuple = ()  # one sample of each of these levels comes first
    first_gsm: int | None = None
    has_snps: bool = False  # in the series matrix


def _normal(size, *levels):
    return dict.fromkeys(levels, (size, "normal"))


def _by_age(old, newborn):
    """In the order of GSE30870's records."""
    return [old, newborn, *[old] * 19, *[newborn] * 19]


_AGES = [str(age) for age in range(35, 72)]
SERIES = {
    "cervix": {
        "GSE30758": StandIn(
            K27,
            "simulated outcome",
            {"simulated healthy": (77, "normal"), "simulated CIN2+": (75, "at risk")},
            has_betas=True,
        ),
        "GSE20080": StandIn(
            K27,
            "simulated smear",
            _normal(19, "simulated HPV-")
            | _normal(11, "simulated HPV+")
            | {"simulated dysplasia": (18, "lesion")},
            has_betas=True,
        ),
        "GSE37020": StandIn(
            K27,
            "simulated cytology",
            {"simulated negative": (24, "normal"), "simulated positive": (24, "lesion")},
            has_betas=True,
        ),
        "GSE30759": StandIn(
            K27,
            "status(0=normal,1=cancer)",
            {"0": (15, "normal"), "1": (48, "cancer")},
            {"survival time (years)": ["1.5", "4", "7.25"], "death status": ["0", "1"]},
            has_betas=True,
        ),
    },
    "breast": {
        "GSE69914": StandIn(
            "GPL16304",
            BREAST_STATUS,
            {"0": (50, "normal"), "1": (42, "at risk"), "2": (305, "cancer")}
            | {"3": (7, "normal"), "4": (3, "cancer")},
            {"ki67": ["0", "1", None]},
            has_snps=True,
            has_betas=True,
        ),
        "GSE67919": StandIn(
            K450,
            "tissue type",
            {"simulated adjacent": (70, "at risk")}
            | _normal(8, "simulated prophylactic")
            | _normal(18, "simulated reduction"),
            {"age at surgery": _AGES, "gender": ["simulated female"]}
            | {key: ["simulated a", "simulated b"] for key in ("alcohol use", "race")}
            | {"menopausal status": ["simulated pre", "simulated post"]},
            has_betas=True,
            files=("signals.txt.gz",),
        ),
        "GSE66313": StandIn(
            K450,
            "tissue",
            {"DCIS": (40, "lesion"), "Adjacent-Normal": (15, "at risk")},
            {"gender": ["Female"], "subject age": _AGES},
            has_idats=True,
        ),
    },
    "ageing": {
        "GSE30870": StandIn(
            K450,
            "source name",
            {"Nonagenarians": (20, "lesion"), "Newborns": (20, "normal")},
            {
                "age": _by_age("90 years", "Newborn"),
                "disease status": ["healthy sample"],
                "tissue": _by_age("Whole blood", "Cord blood"),
                "cell type": ["CD4+ cells"] * 2 + ["PBMNC"] * 38,
            },
            leading=("Nonagenarians", "Newborns"),
            first_gsm=765860,
            has_betas=True,
            files=("signal_intensities.txt.gz",),
        )
    },
    "ovary": {
        "GSE326000": StandIn(
            EPIC,
            "histological subtype",
            {"CCC": (13, "CCC"), "EC": (21, "EC"), "HGSC": (45, "HGSC"), "MC": (7, "MC")},
            has_idats=True,
        ),
        "GSE51820": StandIn(
            K450,
            "histologic type",
            {"clear cell": (13, "CCC"), "endometrioid": (11, "EC")}
            | {"mucinous": (8, "MC"), "serous": (53, "HGSC")}
            | _normal(4, "fallopian tube epithelium", "ovarian surface epithelium")
            | _normal(1, "normal lymphocyte DNA", "universally methylated DNA")
            | _normal(1, "universally methylated DNA mixed 1:1 with normal lymphocyte DNA"),
            {"gender": ["female"] * 9 + ["unknown"]},
            files=("non_normalized.txt.gz",),
        ),
        "GSE226823": StandIn(
            K450,
            "histology",
            {"CCOC": (19, "CCC"), "ENOC": (48, "EC"), "HGSC": (60, "HGSC")},
            has_idats=True,
        ),
        "GSE133556": StandIn(
            EPIC,
            "tissue",
            {"High grade serous ovarian cancer": (99, "HGSC")}
            | _normal(13, "Normal Fallopian tube control"),
            has_betas=True,
            has_idats=True,
        ),
        "GSE211686": StandIn(
            {K450: 73, EPIC: 58},
            "cell type",
            {"high grade serous ovarian cancer": (131, "HGSC")},
            {"source name": ["Primary Tumor", "Relapse Tumor"]},
            has_idats=True,
            files=("betaVals.all.txt.gz", "betaVals.platform_corrected_by_combat.txt.gz"),
        ),
        "GSE263434": StandIn(
            EPIC,
            "histology_iti",
            {"Serous carcinoma": (258, "HGSC"), "Endometrioid carcinoma": (12, "EC")}
            | {"Clear cell carcinoma": (5, "CCC"), "Other": (10, "normal")},
            {"histology_cpr": ["HGSC", "EndoG3"]},
            has_idats=True,
        ),
        "GSE267068": StandIn(
            EPIC,
            "description 2",
            {HIGH_GRADE: (92 + 6, "HGSC")}  # how many are FFPE is not on record
            | _normal(3, "low-grade serous ovarian carcinoma")
            | _normal(
                2, *(f"{BORDERLINE} {w} the BRAF V600E mutation" for w in ("with", "without"))
            ),
            {"description": ["simulated"], "source name": ["FFPE"] * 6 + ["Frozen"] * 99},
            has_idats=True,
        ),
        "GSE155760": StandIn(
            EPIC,
            "histology",
            {HIGH_GRADE: (23, "HGSC"), "simulated other tumour": (37, "cancer")}
            | {
                f"{site} mucosa from cancer-free normal control": (12, "normal")
                for site in ("fallopian tube", "cervical", "endometrial")
            },
            has_idats=True,
            files=("signals.csv.gz",),
        ),
        "GSE185008": StandIn(
            {K450: 40, EPIC: 230},
            "histology",
            {"Ovarian Clear Cell Carcinoma (OCCC)": (270, "CCC")},
            has_idats=True,
            files=("OCCC_matrix_processed.txt.gz",),
        ),
    },
    "simulations": {},
}


def _sheet(accession, series):
    cells = [level for level, (size, _) in series.levels.items() for _ in range(size)]
    for level in reversed(series.leading):
        cells.insert(0, cells.pop(cells.index(level)))
    sheet = pd.DataFrame({series.column: cells}, [f"{accession}_s{n}" for n in range(len(cells))])
    for column, levels in series.others.items():
        sheet[column] = np.resize(np.array(levels, object), len(sheet))
    sizes = (
        series.platforms if isinstance(series.platforms, dict) else {series.platforms: len(sheet)}
    )
    return sheet.assign(platform=np.repeat(list(sizes), list(sizes.values())))


def _betas(chip, state, seed):
    betas = chip.planted_betas(seed).to_numpy().copy()
    genes, share = _PLANTED[state]
    probes = np.arange(genes.start * PROBES_PER_GENE, genes.stop * PROBES_PER_GENE)
    changed = probes[np.random.default_rng([4, seed]).random(len(probes)) < share]
    betas[changed] += np.where(chip.typical[changed] < 0.5, 0.4, -0.4)
    return betas.clip(0.001, 0.999)


def _signals(betas):
    """Named by title, with the endings of GSE51820's file."""
    columns = {}
    for title, values in betas.items():
        columns[f"{title} Unmethylated Signal"] = (8000 * (1 - values)).round()
        columns[f"{title} Methylated signal"] = (8000 * values).round()
    return pd.DataFrame(columns).rename_axis("ID_REF").to_csv(sep="\t")


def _archive_without_idats(root, accession):
    name, archive = "simulated_platform_file.txt", io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        tar.addfile(tarfile.TarInfo(name))
    index = f"#Archive/File\tName\tTime\tSize\tType\nFile\t{name}\t01/17/2021 06:19:10\t0\tTXT\n"
    write_file(root / folder_of(accession) / "suppl" / "filelist.txt", index)
    return {f"{accession}_RAW.tar": archive.getvalue()}


def write_stand_in(root, accession, series, chip, measured=True):
    """Unless `measured`, the IDATs are empty, which will do for checks and dry runs."""
    sheet, first = _sheet(accession, series), 1000 * int(accession[3:])
    seeds = dict(zip(sheet.index, range(first, first + len(sheet)), strict=True))
    states = sheet[series.column].map(lambda level: series.levels[level][1])
    values = {s: _betas(chip, states[s], seed) for s, seed in seeds.items()}
    betas = pd.DataFrame(values, chip.probes.index)
    cpgs, idats = betas[~chip.is_snp], {}
    for at, sample in enumerate(sheet.index if series.has_idats else ()):
        stem = root.parent / "scans" / accession / f"{200_000_000_000 + at // 8}_R0{1 + at % 8}C01"
        idats[sample] = idat_pair(stem)
        if measured:
            chip.write_array(stem, seeds[sample], betas=betas[sample])
        else:
            for file in idats[sample]:
                write_file(file, b"")
    files = {
        f"{accession}_{name}": _signals(cpgs) if "non_normalized" in name else "simulated\n"
        for name in series.files
    }
    write_series(
        root,
        accession,
        (betas if series.has_snps else cpgs).round(4) if series.has_betas else None,
        sheet,
        files=files | ({} if idats else _archive_without_idats(root, accession)),
        idats=idats,
        title=TITLE.format(accession),
        first_gsm=series.first_gsm or first,
    )
