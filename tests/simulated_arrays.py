"""Simulated Infinium arrays of any size, written as IDAT pairs with a manifest and controls.

    chip = SimulatedChip(3000)
    manifest, controls = chip.write_annotation(folder)
    planted = chip.write_array(folder / "200000000001_R01C01", seed=1, sex="male", individual=7)

Levels of background, brightness and dye bias are set near those of real 450K arrays. Type II
probes leak signal between their alleles, which draws their betas towards 0.5.
"""

import gzip
import struct
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from methvar.io.annotation.model import Annotation

BACKGROUND = np.array([[250.0], [400.0]])  # green, red
DYE = np.array([[1.0], [1.4]])
BRIGHTNESS = 9000
TYPE_TWO_LEAK = (0.04, 0.09)  # into the methylated and the unmethylated signal


def idat_bytes(addresses, means, beads=None):
    fields = {
        1000: struct.pack("<i", len(addresses)),
        102: np.asarray(addresses, "<i4").tobytes(),
        103: (np.asarray(means) // 8).astype("<u2").tobytes(),
        104: np.asarray(means, "<u2").tobytes(),
    }
    if beads is not None:
        fields[107] = np.asarray(beads, "u1").tobytes()
    header, offset = b"IDAT" + struct.pack("<qi", 3, len(fields)), 16 + 10 * len(fields)
    for code, content in fields.items():
        header += struct.pack("<Hq", code, offset)
        offset += len(content)
    return header + b"".join(fields.values())


def idat_pair(stem, gzipped=False):
    ending = ".idat.gz" if gzipped else ".idat"
    return Path(f"{stem}_Grn{ending}"), Path(f"{stem}_Red{ending}")


def write_pair(stem, addresses, intensities, beads=None, gzipped=False):
    """`intensities` is green above red."""
    pair = idat_pair(stem, gzipped)
    pair[0].parent.mkdir(parents=True, exist_ok=True)
    for path, means in zip(pair, intensities, strict=True):
        content = idat_bytes(addresses, means, beads)
        path.write_bytes(gzip.compress(content, 1, mtime=0) if gzipped else content)
    return pair


def _controls():
    """With each control's brightness in green and red, before background and dye bias."""
    rows = [("NEGATIVE", "Black", f"Negative {n}", 0, 0) for n in range(200)]
    for base, green in zip("ATCG", (0, 0, 1, 1), strict=True):
        colour = "Green" if green else "Red"
        rows += [(f"NORM_{base}", colour, f"Norm_{base}{n}", green, 1 - green) for n in range(30)]
    for n, green in enumerate((1, 1, 1, 0, 0, 0), 1):
        rows += [
            ("BISULFITE CONVERSION I", "Blue", f"BS Conversion I-{side}{n}", green, 1 - green)
            for side in "CU"
        ]
    rows += [("BISULFITE CONVERSION II", "Red", f"BS Conversion II-{n}", 1, 1) for n in range(1, 5)]
    return pd.DataFrame(rows, columns=["type", "colour", "name", "green", "red"])


class SimulatedChip:
    """`n_probes` CpGs, 4% on X and 1.5% on Y, and `n_snps` rs probes after them."""

    def __init__(self, n_probes=3000, n_snps=60, type_two_share=0.72, seed=0):
        rng, size = np.random.default_rng(seed), n_probes + n_snps
        names = [f"cg{n:08}" for n in range(n_probes)] + [f"rs{n + 1000}" for n in range(n_snps)]
        self.is_snp = np.arange(size) >= n_probes
        self.type_two = rng.random(size) < type_two_share
        chroms = [f"chr{name}" for name in [*range(1, 23), "X", "Y"]]
        chrom = rng.choice(chroms, size, p=[0.945 / 22] * 22 + [0.04, 0.015])
        self._controls = _controls()
        addresses = 10_000_000 + 7 * rng.permutation(2 * size + len(self._controls))
        self._controls.insert(0, "address", addresses[2 * size :])
        self.controls = self._controls[["address", "type", "colour", "name"]]
        self.probes = pd.DataFrame(
            {
                "chrom": np.where(self.is_snp, "chr1", chrom),
                "pos": pd.array(rng.integers(10_000, 40_000_000, size), "Int64"),
                "design": pd.array(1 + self.type_two, "Int8"),
                "channel": rng.choice(["green", "red"], size, p=[0.35, 0.65]),
                "address_a": pd.array(addresses[:size], "Int64"),
                "address_b": pd.array(addresses[size : 2 * size], "Int64"),
                "n_cpg": pd.array(rng.poisson(np.where(self.type_two, 1.3, 3)), "Int8"),
            },
            index=pd.Index(names, name="probe"),
        )
        self.probes.loc[self.type_two, ["channel", "address_b"]] = None
        state = rng.choice(3, size, p=[0.42, 0.16, 0.42])
        self.typical = rng.beta(np.array([2, 4, 30])[state], np.array([45, 4, 2.5])[state])
        self._affinity = rng.lognormal(0, 0.35, size)

    @property
    def annotation(self):
        return Annotation(self.probes, self.controls, build="hg19")

    def write_annotation(self, folder):
        """The paths of the manifest and of the controls."""
        manifest, controls = folder / "manifest.tsv", folder / "controls.tsv"
        self.probes.to_csv(manifest, sep="\t", na_rep="NA")
        self.controls.to_csv(controls, sep="\t", index=False)
        return manifest, controls

    def planted_betas(self, seed, sex="female", individual=None):
        """Samples of one `individual` (a number; by default the seed) share their genotypes."""
        rng = np.random.default_rng([1, seed])
        betas = expit(logit(self.typical) + rng.normal(0, 0.2, len(self.typical)))
        if sex == "female":  # the inactive X methylates promoters
            silenced = (self.probes["chrom"] == "chrX").to_numpy() & (self.typical < 0.2)
            betas[silenced] += 0.4
        person = np.random.default_rng([2, seed if individual is None else individual])
        betas[self.is_snp] = person.binomial(2, 0.5, self.is_snp.sum()) * 0.48 + 0.02
        return pd.Series(betas, self.probes.index)

    def _probe_light(self, betas, copies, rng):
        """Addresses, and the light at each in green and red."""
        two, one = self.type_two, ~self.type_two
        total = self._affinity * copies * rng.lognormal(0, 0.08, len(betas))
        seen = np.where(two, TYPE_TWO_LEAK[0] + betas * (1 - sum(TYPE_TWO_LEAK)), betas)
        methylated, unmethylated = total * seen, total * (1 - seen)
        channel = self.probes["channel"][one]
        colours = np.stack([channel == "green", channel == "red"])
        first, second = self.probes["address_a"], self.probes["address_b"]
        addresses = np.concatenate(
            [part.to_numpy(int) for part in (first[two], first[one], second[one])]
        )
        light = [
            np.stack([methylated[two], unmethylated[two]]),
            colours * unmethylated[one],
            colours * methylated[one],
        ]
        return addresses, np.hstack(light)

    def _control_light(self, converted):
        light = self._controls[["green", "red"]].to_numpy(float).T.copy()
        names = self._controls["name"]
        light[:, names.str.contains("I-C")] *= converted
        light[:, names.str.contains("I-U")] *= 1 - converted
        light[:, names.str.contains("II-")] *= [[1 - converted], [converted]]
        return light

    def write_array(
        self,
        stem,
        seed,
        *,
        sex="female",
        individual=None,
        betas=None,
        failed=False,
        converted=0.99,
        gzipped=False,
    ):
        """Writes STEM_Grn.idat and STEM_Red.idat, and returns the planted betas.

        `betas` replaces those of `planted_betas`. A `failed` array has background only.
        `converted` sets the conversion controls. A female's Y probes have no signal, and NaN.
        """
        rng = np.random.default_rng([3, seed])
        betas = np.asarray(self.planted_betas(seed, sex, individual) if betas is None else betas)
        sex_copies = {"female": {"chrY": 0}, "male": {"chrX": 0.55, "chrY": 0.55}}[sex]
        copies = self.probes["chrom"].map(sex_copies).fillna(1).to_numpy(float)
        addresses, light = self._probe_light(betas, copies, rng)
        addresses = np.concatenate([addresses, self.controls["address"]])
        light = np.hstack([light, self._control_light(converted)])
        gain = 0 if failed else BRIGHTNESS * DYE * rng.lognormal(0, 0.1, (2, 1))
        signal = gain * light * rng.lognormal(0, 0.05, light.shape)
        background = BACKGROUND * rng.lognormal(0, 0.1) * rng.gamma(12, 1 / 12, light.shape)
        intensities = (signal + background).round().clip(0, 2**16 - 1)
        order = np.argsort(addresses)
        beads = 1 + rng.poisson(13, len(order))
        write_pair(stem, addresses[order], intensities[:, order], beads, gzipped)
        return pd.Series(np.where(copies > 0, betas, np.nan), self.probes.index)
