"""One small simulated chip, served under the names of every platform's public annotation."""

import io
import zipfile

import numpy as np
import pandas as pd

from methvar.io.annotation.downloads import Mirrors, sources
from tests.geo_mirror import write_file
from tests.simulated_arrays import SimulatedChip

GENES, PROBES_PER_GENE = 200, 5
WITHDRAWN_ROWS = [902, 907, 912]  # in GEO's manifests, but not in the Zhou lab's
_CPGS = GENES * PROBES_PER_GENE
_GENE = np.arange(_CPGS) // PROBES_PER_GENE
_SYMBOLS = np.array([f"SIM{gene}" for gene in range(GENES)])
# The manifests know every tenth gene by an old symbol.
_OLD_SYMBOLS = np.where(np.arange(GENES) % 10, _SYMBOLS, np.char.add("OLD", _SYMBOLS))
_DISTANCE = -150 + 60 * (np.arange(_CPGS) % PROBES_PER_GENE)


def promoter_chip():
    """Its CpGs lie in promoters, in order. The last genes are on X and Y."""
    chip = SimulatedChip(_CPGS, n_snps=30)
    chroms = np.array([*(f"chr{1 + gene % 22}" for gene in range(GENES - 9)), *["chrX"] * 7])
    cpgs = chip.probes.index[:_CPGS]
    chip.probes.loc[cpgs, "chrom"] = np.append(chroms, ["chrY"] * 2)[_GENE]
    chip.probes.loc[cpgs, "pos"] = 100_000 * (1 + _GENE) + _DISTANCE
    return chip


def _illumina_manifest(chip, platform):
    probes = chip.probes
    table = pd.DataFrame(
        {"Name": probes.index, "AddressA_ID": probes.address_a, "AddressB_ID": probes.address_b}
    ).rename_axis("IlmnID")
    table["Color_Channel"] = probes.channel.map({"green": "Grn", "red": "Red"})
    genes = pd.Series(_OLD_SYMBOLS[_GENE], probes.index[:_CPGS]).replace("SIM195", "1-Mar")
    chroms, in_island = probes.chrom.str.removeprefix("chr"), chip.typical < 0.2
    if platform == "27k":
        own = {"GenomeBuild": 36, "Chr": chroms, "MapInfo": probes.pos + 7000, "Symbol": genes}
        own["CPG_ISLAND"] = np.where(in_island, "TRUE", "FALSE")
    else:
        own = {"Genome_Build": 37, "CHR": chroms, "MAPINFO": probes.pos}
        own["Infinium_Design_Type"] = probes.design.map({1: "I", 2: "II"})
        own["UCSC_RefGene_Name"] = genes
        own["UCSC_RefGene_Group"] = pd.Series(
            np.where(_DISTANCE < 0, "TSS200", "1stExon"), genes.index
        )
        own["Relation_to_UCSC_CpG_Island"] = np.where(in_island, "Island", "")
    controls = chip.controls.to_csv(header=False, index=False)
    return f"[Heading]\n[Assay]\n{table.assign(**own).to_csv()}[Controls]\n{controls}"


def _zhou_tables(chip):
    probes = chip.probes[:_CPGS]
    place = pd.DataFrame(
        {"CpG_chrm": probes.chrom, "CpG_beg": probes.pos - 1, "CpG_end": probes.pos + 1}
    )
    genes, current = _SYMBOLS[_GENE], chip.probes.index.delete(WITHDRAWN_ROWS)
    tables = {
        "positions": place.reindex(current).assign(Probe_ID=current),
        "tss": place.assign(
            probe_strand="+",
            probeID=probes.index,
            genesUniq=genes,
            geneNames=genes,
            transcriptTypes="protein_coding",
            transcriptIDs=[f"T{gene}" for gene in _GENE],
            distToTSS=_DISTANCE,
        ),
        "snp": pd.DataFrame({"Probe_ID": probes.index[803:900:10]})
        .assign(mask=["M_nonuniq", "M_SNPcommon_5pt"] * 5)
        .assign(maskUniq=lambda table: table["mask"], M_general="TRUE"),
    }
    return {need: table.to_csv(sep="\t", index=False) for need, table in tables.items()}


def write_annotation(root, chip):
    """Under `root`/geo and `root`/zhou."""
    zhou, folders = _zhou_tables(chip), Mirrors("geo", "zhou")
    for platform in ("27k", "450k", "epic"):
        for build in ("hg19", "hg38"):
            for need, path in sources(platform, build, folders).items():
                if need == "addresses":
                    write_file(root / path, _illumina_manifest(chip, platform))
                elif need in zhou and path.startswith("zhou"):
                    write_file(root / path, zhou[need])


def write_resources(root):
    """Simulated pathways, links and symbols, in the folders reactome, string and hgnc."""
    previous = np.where(_OLD_SYMBOLS == _SYMBOLS, "", _OLD_SYMBOLS)
    symbols = pd.DataFrame({"symbol": _SYMBOLS, "alias_symbol": "", "prev_symbol": previous})
    write_file(root / "hgnc" / "hgnc_complete_set.txt", symbols.to_csv(sep="\t", index=False))
    sets = [[f"Simulated {at}", f"R-SIM-{at}", *_SYMBOLS[at : at + 20]] for at in range(0, 180, 10)]
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("ReactomePathways.gmt", "".join("\t".join(own) + "\n" for own in sets))
    write_file(root / "reactome" / "ReactomePathways.gmt.zip", archive.getvalue())
    pairs = [(gene, (gene + step) % GENES) for gene in range(GENES) for step in (1, 2, 3, 5, 8)]
    links = [f"9606.P{a} 9606.P{b} 900\n9606.P{b} 9606.P{a} 900\n" for a, b in pairs]
    names = [f"9606.P{gene}\t{symbol}\n" for gene, symbol in enumerate(_SYMBOLS)]
    for table, lines in {
        "info": ["#string_protein_id\tpreferred_name\n", *names],
        "links": ["protein1 protein2 combined_score\n", *links],
    }.items():
        name = f"protein.{table}.v12.0"
        write_file(root / "string" / name / f"9606.{name}.txt.gz", "".join(lines))
