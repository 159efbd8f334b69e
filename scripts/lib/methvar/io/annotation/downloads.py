"""Which public file meets which need, for each array and build."""

from typing import NamedTuple

DEFAULT_ZHOU_URL = "https://github.com/zhou-lab"

_GEO_MANIFESTS = {
    "27k": "GPL8nnn/GPL8490/suppl/GPL8490_HumanMethylation27_270596_v.1.2.csv.gz",
    "450k": "GPL13nnn/GPL13534/suppl/GPL13534_HumanMethylation450_15017482_v.1.1.csv.gz",
    "epic": "GPL21nnn/GPL21145/suppl/GPL21145_MethylationEPIC_15073387_v-1-0.csv.gz",
}
_ZHOU_NAMES = {"27k": "HM27", "450k": "HM450", "epic": "EPIC", "epicv2": "EPICv2"}
_ZHOU_FOLDERS = {"hg19": "InfiniumAnnotationV1", "hg38": "InfiniumAnnotationData"}
_GENCODE = {"hg19": "v26lift37", "hg38": "v41"}
PLATFORMS = tuple(_ZHOU_NAMES)


class Mirrors(NamedTuple):
    geo: str  # the folder that holds platforms/
    zhou: str  # in place of DEFAULT_ZHOU_URL


def sources(platform: str, build: str, mirrors: Mirrors) -> dict[str, str]:
    """The URL for each need that a public file meets, with `controls` apart from `addresses`."""

    def zhou(table: str, build: str = build) -> str:
        name, root = _ZHOU_NAMES[platform], mirrors.zhou.rstrip("/")
        return f"{root}/{_ZHOU_FOLDERS[build]}/raw/main/Anno/{name}/{name}.{build}.{table}.tsv.gz"

    # EPICv2 has no manifest at GEO, but its controls are EPIC's, at the same addresses.
    manifest = _GEO_MANIFESTS["epic" if platform == "epicv2" else platform]
    illumina = f"{mirrors.geo.rstrip('/')}/platforms/{manifest}"
    gencode = zhou(f"manifest.gencode.{_GENCODE[build]}")
    beads = zhou("manifest") if platform == "epicv2" else illumina
    urls = {
        "addresses": beads,
        "design": beads,
        "genes": gencode if platform == "epicv2" else illumina,
        "positions": illumina
        if platform in ("450k", "epic") and build == "hg19"
        else zhou("manifest"),
        "controls": illumina,
        "tss": gencode,
    }
    if platform != "27k":  # a mask is a list of ids, so it serves either build
        urls |= dict.fromkeys(("snp", "cross_reactive"), zhou("mask", "hg38"))
    return urls
