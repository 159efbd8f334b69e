"""Probes that the annotation rules out, on a simulated chip."""

import pandas as pd
import pytest

from methvar.cohort.array_layout import NO_COLOUR, WITHDRAWN, ArrayLayout, unread_probes
from methvar.errors import InputError
from methvar.io.annotation.lists import withdrawn
from methvar.io.annotation.model import Annotation
from tests.cohort.studies import matrix_cohort, prepare
from tests.geo_mirror import Mirror
from tests.stand_in_platforms import WITHDRAWN_ROWS, promoter_chip, write_annotation

CHIP = promoter_chip()
TYPE_ONE = CHIP.probes.index[CHIP.probes["design"] == 1]


def without_colour(probes):
    table = CHIP.probes.assign(channel=CHIP.probes["channel"].drop(probes))
    return Annotation(table, CHIP.controls)


def test_a_few_probes_without_a_colour_are_not_read_but_many_are_refused():
    annotation = without_colour(TYPE_ONE[:2])
    assert ArrayLayout(annotation).probes.equals(CHIP.probes.index.drop(TYPE_ONE[:2]))
    unread = unread_probes([annotation, annotation])
    assert unread.to_dict("list") == {"probe": list(TYPE_ONE[:2]), "reason": [NO_COLOUR] * 2}
    with pytest.raises(InputError, match="type I without address B or a colour"):
        ArrayLayout(without_colour(TYPE_ONE[:20]))


def test_a_matrix_loses_the_withdrawn_probes(tmp_path):
    write_annotation(tmp_path, CHIP)
    betas = pd.DataFrame({name: CHIP.planted_betas(at) for at, name in enumerate("abc")})
    cohort = matrix_cohort(tmp_path, betas) | {"platform": "epic", "annotation": {"build": "hg19"}}
    with Mirror(tmp_path) as mirror:
        urls = {"geo_url": f"{mirror.url}/geo", "annotation_url": f"{mirror.url}/zhou"}
        removed = prepare(tmp_path, cohort, **urls).removed
    assert list(removed.index[removed == WITHDRAWN]) == list(CHIP.probes.index[WITHDRAWN_ROWS])


def test_a_partial_manifest_does_not_withdraw_the_other_probes():
    probes = CHIP.probes.index
    with pytest.raises(InputError, match="zhou lacks 30 of the 1,030 probes"):
        withdrawn(probes, probes[30:], "zhou")


def test_idats_lose_and_count_both_kinds(tmp_path):
    for at in (1, 2):
        CHIP.write_array(tmp_path / f"200000000001_R0{at}C01", at)
    table = without_colour(TYPE_ONE[:2]).probes
    table["withdrawn"] = table.index.isin(CHIP.probes.index[WITHDRAWN_ROWS])
    table.to_csv(tmp_path / "probes.txt", index_label="probe")
    CHIP.controls.to_csv(tmp_path / "controls.txt", index=False)
    annotation = {key: str(tmp_path / f"{key}.txt") for key in ("probes", "controls")}
    done = prepare(tmp_path, {"idat": str(tmp_path), "annotation": annotation, "normalise": "noob"})
    counts = done.store.facts["probes_removed"]
    assert (counts[NO_COLOUR], counts[WITHDRAWN], len(done.betas)) == (2, 3, 995)
