import pytest

from methvar.analyses.modules import network
from methvar.analyses.modules.network import read_network
from methvar.errors import InputError

EDGES = [("TP53", "MDM2"), ("TP53", "ATM"), ("ATM", "CHEK2"), ("CHEK2", "TP53"), ("WNT1", "FZD1")]


def lines(pattern, head=""):
    return head + "".join(pattern.format(a=a, b=b, n=n) + "\n" for n, (a, b) in enumerate(EDGES, 1))


def read(tmp_path, content, name="network.txt"):
    (tmp_path / name).write_text(content)
    return read_network(tmp_path / name)


def pairs(found):
    return {frozenset(found.genes[edge]) for edge in found.edges}


@pytest.mark.parametrize(
    "content",
    [
        lines("{a}\t{b}"),
        lines("{a},{b}", "gene_a,gene_b\n"),
        lines("{a};{b};0,9{n}", "Exported interactions\n\nSource;Target;Score\n"),
        lines("{a}  {b} 9{n}0", "protein1 protein2 combined_score\n"),
        lines("{a}\t{b}\t0.{n}", "# a comment\n"),
        lines("{a}\t{b}\t0.{n}", "left\tright\tweight\n"),
        lines(
            "{a}\t{b}\t9606.x{n}\t9606.y{n}", "#node1\tnode2\tnode1_string_id\tnode2_string_id\n"
        ),
        lines("{n}\t1{n}\t{a}\t{b}", "#ID A\tID B\tOfficial Symbol A\tOfficial Symbol B\n"),
        lines('"{n}" "{a}" "{b}"', '"from" "to"\n'),
        lines("{n},{a},{b}"),
        lines("{a}\t{b}\tbinding"),
        lines("{a}\tpp\t{b}"),
        lines("{a} pp {b} 0.{n}"),
        lines("{a}\t{b}").lower(),
        lines("{a}\t{b}.\tseen in study {n}"),
        "TP53 pp MDM2 ATM CHEK2\nATM pd CHEK2\nWNT1 pp FZD1\nEGFR\n",
    ],
)
def test_layouts_give_the_same_edges(tmp_path, content):
    assert pairs(read(tmp_path, content)) == set(map(frozenset, EDGES))


def test_entrez_ids_are_told_from_scores(tmp_path):
    found = read(tmp_path, "7157\t4193\t900\n7157.0\t472\t850\n472\t11200\t999\n")
    assert list(found.genes) == ["11200", "4193", "472", "7157"]
    assert len(found.edges) == 3


def test_repeats_loops_and_half_edges_are_counted(tmp_path):
    found = read(tmp_path, lines("{a}\t{b}") + "mdm2\tTp53\nATM\tATM\nATM\tNA\nATM\t\n")
    assert (len(found.edges), found.duplicates, found.loops, found.lone) == (5, 1, 1, 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "two columns of genes"),
        ("gene_a\tgene_b\n", "no edge"),
        ("TP53\nATM\nMDM2\n", "gene list"),
        ("TP53\t0.5\nATM\t1.5\nMDM2\t2.5\n", "gene list"),
        (",TP53,ATM,MDM2\nTP53,0,1,1\nATM,1,0,0\nMDM2,1,0,0\n", "adjacency matrix"),
        ("TP53,ATM,MDM2\nATM,MDM2,TP53\nMDM2,TP53,ATM\n", "any of columns 1, 2, 3"),
        (lines("{a}\t{b}") + "2-Sep\tTP53\n", "dates: '2-Sep'"),
        ('TP53\t"ATM\n' + lines("{a}\t{b}"), "line 1: a quote"),
    ],
)
def test_other_files_are_refused_with_their_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_an_edge_list_named_sif_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 1: SIF needs"):
        read(tmp_path, lines("{a}\t{b}"), "network.sif")


def test_the_size_limit_is_stated(tmp_path, monkeypatch):
    monkeypatch.setattr(network, "MAX_LINES", 4)
    with pytest.raises(InputError, match="limit of 4 lines"):
        read(tmp_path, lines("{a}\t{b}"))
