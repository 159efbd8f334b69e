"""Constructed annotation files in each layout, and where the real ones are."""

import json

import pytest

from methvar.io.annotation.downloads import Mirrors
from methvar.io.annotation.load import load_annotation
from methvar.io.annotation.model import AnnotationFiles
from methvar.io.config import parse
from tests.shared import SHARED

REAL = SHARED / "data" / "annotation"
IDAT = SHARED / "data" / "idat"
UPSTREAM = REAL / "upstream_formats"

ROWS = """\
IlmnID,Name,AddressA_ID,AlleleA_ProbeSeq,AddressB_ID,AlleleB_ProbeSeq,Infinium_Design_Type,\
Color_Channel,Genome_Build,CHR,MAPINFO,UCSC_RefGene_Name,UCSC_RefGene_Group,\
Relation_to_UCSC_CpG_Island
cg01,cg01,0011,ACRTTCRAC,,,II,,37,16,5000,RBL2;AKTIP,TSS1500;3'UTR,N_Shore
cg02,cg02,21,ACATCACA,22,ACGTCGCG,I,Grn,37,X,7000,,,
ch.1.3R,ch.1.3R,31,ACTT,,,II,,36,1,9000,SEPT9,Body,Island
rs04,rs04,41,ACT,42,ACC,I,Red,,,,,,
"""
PREAMBLE = "Illumina, Inc.,,,\n[Heading],,,\nLoci Count ,4,,\n[Assay],,,\n"
CONTROLS = "[Controls],,,,\n91,NEGATIVE,Red,Negative 1,,\n92,NORM_A,Red,Norm_A1,,\n"
MANIFEST = PREAMBLE + ROWS + CONTROLS
SOFT = (
    "^PLATFORM = GPL0\n"
    + "!Platform_sample_id = GSM1\n" * 400
    + "#ID = IlmnID\n!platform_table_begin\n"
    + ROWS.replace("IlmnID", "ID").replace(",", "\t")
)
EXPECTED = {
    "chrom": ["chr16", "chrX", "chr1", None],
    "pos": [5000, 7000, 9000, None],
    "gene": ["RBL2;AKTIP", None, "SEPT9", None],
    "region": ["TSS1500;3'UTR", None, "Body", None],
    "island": ["shore", "open_sea", "island", None],
    "design": [2, 1, 2, 1],
    "channel": [None, "green", None, "red"],
    "address_a": [11, 21, 31, 41],
    "address_b": [None, 22, None, 42],
    "n_cpg": [2, 2, 0, 0],
}
MANIFEST_27K = """\
[Heading]
[Assay]
IlmnID,Name,AddressA_ID,AlleleA_ProbeSeq,AddressB_ID,AlleleB_ProbeSeq,GenomeBuild,Chr,MapInfo,\
Color_Channel,Gene_ID,Symbol,Product,CPG_ISLAND
cg02,cg02,21,CATCA,22,CGTCG,36,16,28797601,Red,GeneID:487,ATP2A1,"ATPase, fast",TRUE
[Controls]
91,Negative,Red,Negative 1
"""
ZHOU_MANIFEST = """\
CpG_chrm CpG_beg CpG_end address_A address_B target nextBase channel Probe_ID type
chr16 5999 6001 11 NA CG R NA cg01 II
chrX 7999 8001 21 22 CG C G cg02 I
NA NA NA 91 NA NA NA NA ctl_91 II
""".replace(" ", "\t")
# PLUS starts at 10,000 and 10,500; MINUS at 50,000; ONCE has one probe; LINC is not coding.
GENCODE = """\
CpG_chrm CpG_beg CpG_end probe_strand probeID genesUniq geneNames transcriptTypes \
transcriptIDs distToTSS
chr1 9899 9901 + cg01 PLUS PLUS;PLUS protein_coding;retained_intron T1;T2 -100;-600
chr1 11999 12001 - cg02 PLUS PLUS;PLUS protein_coding;retained_intron T1;T2 2000;1500
chr2 50299 50301 + cg03 MINUS;LINC MINUS;LINC protein_coding;lncRNA T3;T4 -300;10
chr2 50349 50351 + cg04 MINUS;LINC MINUS;LINC protein_coding;lncRNA T3;T4 -350;60
chr3 99 101 + cg05 ONCE ONCE protein_coding T5 20
NA NA NA * cg06 NA NA NA NA NA
""".replace(" ", "\t")
MASK = """\
Probe_ID mask maskUniq M_general
cg01 M_nonuniq M_nonuniq TRUE
cg02 M_SNPcommon_5pt;rs1 M_SNPcommon_5pt TRUE
ch.1.3R M_SNPcommon_1pt;rs2 M_SNPcommon_1pt FALSE
rs04 M_mapping M_mapping TRUE
""".replace(" ", "\t")


def named(block):
    """The settings of an `annotation` block, whose files may be paths."""
    return parse(AnnotationFiles, json.loads(json.dumps(block, default=str)))


def local(**given):
    return load_annotation(named(given), None, [], Mirrors("", ""), pytest.fail)


def values(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


def saved(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return str(path)
