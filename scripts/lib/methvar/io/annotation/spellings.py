"""How annotation tables head their columns and spell their values."""

import re

CPG_ID = re.compile(r"cg\d+(_\w+)?$|ch\.\w+\.\d+[FR](_\w+)?$")
SNP_ID = r"rs\d+(_|$)"

# Headings as `text.key` reduces them. Where a table has several, the first listed wins.
_HEADINGS = {
    "probe": "ilmnid probeid probe probes probename targetid cpg cpgid cpgs cpgsite id idref name "
    "compositeelementref",
    "chrom": "chrom chr chromosome cpgchrm seqnames seqname chromosomename chromosomescaffoldname",
    "pos": "pos position mapinfo coordinate bp",
    "pos_from_zero": "cpgbeg chromstart txstart",
    "start": "start startposition genestart genestartbp",
    "end": "end txend chromend endposition geneend geneendbp",
    "build": "build genomebuild genome assembly",
    "gene": "gene ucscrefgenename symbol genesymbol genename genenames genes genesuniq "
    "hgncsymbol externalgenename name2 approvedsymbol",
    "previous_symbols": "prevsymbol previoussymbols",
    "aliases": "aliassymbol aliassymbols",
    "region": "region ucscrefgenegroup generegion genegroup feature",
    "island": "island islandrelation relationtoucsccpgisland relationtoisland cgiposition cgi "
    "islandrelationhg19 islandrelationhg38 islandrelation450k cpgisland inisland",
    "design": "design infiniumdesigntype designtype infiniumdesign type probetype",
    "channel": "channel colorchannel colourchannel color colour col",
    "address_a": "addressa addressaid",
    "address_b": "addressb addressbid",
    "ordering_u": "u",
    "ordering_m": "m",
    "n_cpg": "ncpg",
    "sequence_a": "alleleaprobeseq probeseqa",
    "sequence_b": "allelebprobeseq probeseqb",
    "snp": "snp masksnp5gmaf1p",
    "cross_reactive": "crossreactive masksub30copy",
    "masked": "masked mgeneral maskgeneral",
    "withdrawn": "withdrawn",
    "mask_names": "maskuniq masks mask",
    "snp_at_cpg": "cpgrs rs",
    "snp_at_extension": "sbers",
    "transcript_genes": "genenames",
    "transcript_types": "transcripttypes",
    "transcripts": "transcriptids",
    "distances": "disttotss",
    "tss": "tss tsspos tssposition transcriptionstartsite transcriptionstartsitetss",
    "strand": "strand genestrand",
    "address": "address addressid",
    "control_type": "type controltype",
    "control_name": "name extendedtype",
}
FIELDS = {field: names.split() for field, names in _HEADINGS.items()}
KNOWN = {name for names in FIELDS.values() for name in names}

TRUE = ("true", "t", "yes", "y", "1", "10")  # 1.0 reduces to 10
FALSE = ("false", "f", "no", "n", "0", "00")

VALUES: dict[str, dict[str, str | int | None]] = {
    "design": {
        f"{prefix}{numeral}": design
        for prefix in ("", "type", "inf", "infinium")
        for numeral, design in {"i": 1, "1": 1, "10": 1, "ii": 2, "2": 2, "20": 2}.items()
    },
    "channel": {
        **dict.fromkeys(("grn", "green", "g"), "green"),
        **dict.fromkeys(("red", "r"), "red"),
        **dict.fromkeys(("both", "2"), None),
    },
    "island": {
        **dict.fromkeys(("island", "cpgisland", *TRUE), "island"),
        **dict.fromkeys(("shore", "nshore", "sshore"), "shore"),
        **dict.fromkeys(("shelf", "nshelf", "sshelf"), "shelf"),
        **dict.fromkeys(("opensea", "sea"), "open_sea"),
        **dict.fromkeys(FALSE, None),  # outside an island, but perhaps on its shore
    },
}
# Under these headings an empty cell means open sea, not unknown.
BLANK_IS_OPEN_SEA = ("relationtoucsccpgisland", "cgiposition")
