"""Is each sample who the sheet says: sex from the X chromosome, individuals from SNP probes."""

import numpy as np
import pandas as pd

from methvar.io.sex import as_sex, sex_column
from methvar.io.sheet import Level, Sheet
from methvar.stats.quality import genotype_agreement

FEWEST_X_PROBES, FEWEST_SNPS = 100, 12
FEMALE_BELOW, MALE_ABOVE = 0.45, 0.65
SAME_ABOVE, DIFFERENT_BELOW = 0.9, 0.7
_FEWEST_UNMETHYLATED = 0.1


def sex_from_x(samples: pd.DataFrame) -> pd.DataFrame:
    """An inactive X is methylated where the active one is not, so few X probes stay near 0."""
    readable = (samples["x_probes"] >= FEWEST_X_PROBES) & (
        samples["other_unmethylated"] >= _FEWEST_UNMETHYLATED
    )
    ratio = (samples["x_unmethylated"] / samples["other_unmethylated"]).where(readable)
    calls = np.select([ratio < FEMALE_BELOW, ratio > MALE_ABOVE], ["female", "male"], "unclear")
    table = pd.DataFrame({"x_ratio": ratio, "predicted_sex": calls})
    return table.assign(predicted_sex=table["predicted_sex"].where(readable))


def sex_check(samples: pd.DataFrame, sheet: Sheet, column: Level | None) -> pd.DataFrame:
    name = sex_column(sheet, column)
    return sex_from_x(samples).assign(stated_sex=name and as_sex(sheet.column(name)))


def identity_check(genotypes: pd.DataFrame, patients: pd.Series) -> tuple[pd.DataFrame, list[int]]:
    """Pairs that match or should, and a histogram of the agreement of all other pairs.

    `genotypes` is samples x SNP probes; `patients` is NaN where the sheet names none.
    """
    agreement, shared = genotype_agreement(genotypes.to_numpy(float).T)
    codes = pd.factorize(patients)[0]
    expected = (codes[:, None] == codes) & (codes >= 0)
    comparable = np.triu(shared >= FEWEST_SNPS, 1)
    listed = comparable & (expected | (agreement >= SAME_ABOVE))
    first, second = np.nonzero(listed)
    shares, same = agreement[listed].astype(float), expected[listed]
    verdicts = {
        "duplicate": ~same,
        "mismatch": shares < DIFFERENT_BELOW,
        "match": shares >= SAME_ABOVE,
    }
    table = pd.DataFrame(
        {
            "first": genotypes.index[first],
            "second": genotypes.index[second],
            "snps": shared[listed].astype(int),
            "agreement": shares,
            "verdict": np.select(list(verdicts.values()), list(verdicts), "unclear"),
        }
    )
    return table, np.histogram(agreement[comparable & ~listed], 20, (0, 1))[0].tolist()
