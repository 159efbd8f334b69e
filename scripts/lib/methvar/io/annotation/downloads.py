"""Which public file meets which need, for each array and build."""

from typing import NamedTuple

_GEO_MANIFESTS = {
    "27k": "GPL8nnn/GPL8490/suppl/GPL8490_HumanMethylation27_270596_v.1.2.csv.gz",
    "450k": "GPL13nnn/GPL13534/suppl/GPL13534_HumanMethylation450_15017482_v.1.1.csv.gz",
    "epic": "GPL21nnn/GPL21145/suppl/GPL21145_MethylationEPIC_15073387_v-1-0.csv.gz",
}
_ZHOU_NAMES = {"27k": "HM27", "450k": "HM450", "epic": "EPIC", "epicv2": "EPICv2"}
# A tag, since the lab rebuilds the tables on its main branch under the same names.
_ZHOU_RELEASE = "InfiniumAnnotationData/raw/v8.1"
_GENCODE = {"hg19": "v26lift37", "hg38": "v41"}


class Mirrors(NamedTuple):
    geo: str  # the folder that holds platforms/
    zhou: str  # the folder that holds InfiniumAnnotationData/


def sources(platform: str, build: str, mirrors: Mirrors) -> dict[str, str]:
    """The URL for each need, with `controls` apart from `addresses`.

    `current` lists the probes that Illumina has not withdrawn since its manifest at GEO.
    """

    def zhou(table: str, build: str = build) -> str:
        name, root = _ZHOU_NAMES[platform], mirrors.zhou.rstrip("/")
        return f"{root}/{_ZHOU_RELEASE}/Anno/{name}/{name}.{build}.{table}.tsv.gz"

    # EPICv2 has no manifest at GEO, but its controls are EPIC's, at the same addresses.
    manifest = _GEO_MANIFESTS["epic" if platform == "epicv2" else platform]
    illumina = f"{mirrors.geo.rstrip('/')}/platforms/{manifest}"
    gencode = zhou(f"manifest.gencode.{_GENCODE[build]}")
    # The lab's colours come from alignment, and only in hg38 do all of EPICv2's probes align.
    beads = zhou("manifest", "hg38") if platform == "epicv2" else illumina
    return {
        "addresses": beads,
        "design": beads,
        "genes": gencode if platform == "epicv2" else illumina,
        "positions": illumina
        if platform in ("450k", "epic") and build == "hg19"
        else zhou("manifest"),
        "controls": illumina,
        "tss": gencode,
        # A list of ids serves either build.
        **dict.fromkeys(("snp", "cross_reactive"), zhou("mask", "hg38")),
        # GEO has EPIC's first manifest. The lab's holds the probes of Illumina's last.
        **({"current": zhou("manifest", "hg38")} if platform == "epic" else {}),
    }
