"""Real 27K arrays and real 450K intensities, against minfi's method and minfi's own output."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from methvar.cohort.array_layout import GREEN, ArrayLayout
from methvar.cohort.arrays import measure_array
from methvar.errors import InputError
from methvar.io.annotation.downloads import Mirrors
from methvar.io.annotation.load import load_annotation
from methvar.io.annotation.model import Annotation
from methvar.io.idat import platform_of, read_idat
from methvar.io.idat_files import check_chips, find_idats, sheet_of_folder
from methvar.io.sheet import read_sheet
from tests.io.annotation.builders import named
from tests.shared import SHARED, needs_shared
from tests.simulated_arrays import idat_bytes, idat_pair, write_pair

pytestmark = needs_shared
DATA = SHARED / "data" / "idat"
ARRAYS = ["4207113116_A", "4207113116_B", "5318317007_A", "5318317007_B", "5318317007_C"]


@cache
def table(name):
    return pd.read_csv(DATA / name, sep="\t", index_col=0)


def layout_of(manifest, controls):
    probes = pd.DataFrame(
        {
            "address_a": manifest["AddressA"].astype("Int64"),
            "address_b": manifest["AddressB"].astype("Int64"),
            "design": manifest["Type"].map({"I": 1, "II": 2}).astype("Int8"),
            "channel": manifest["Color"].map({"Grn": "green", "Red": "red"}),
        }
    )
    controls = controls.set_axis(["address", "type", "colour", "name"], axis=1)
    return ArrayLayout(Annotation(probes, controls))


@cache
def layout_27k():
    manifest = pd.concat([table("hm27_manifest.tsv.gz"), table("hm27_snp_probes.tsv")])
    return layout_of(manifest.assign(Type="I"), table("hm27_controls.tsv").reset_index())


def test_reader_agrees_with_an_independent_one():
    for name, expected in table("hm27_idat_checks.tsv").iterrows():
        idat = read_idat(DATA / "hm27" / f"{name}.idat.gz")
        seen = len(idat.addresses), idat.addresses[0], idat.means[0], idat.means.sum()
        assert seen == tuple(expected["n_addresses":])


def test_folder_without_a_sheet():
    sheet = sheet_of_folder(DATA / "hm27")
    assert list(sheet.table.index) == ARRAYS
    assert list(sheet.table.loc["5318317007_C"]) == ["5318317007", "C"]
    assert check_chips(find_idats(DATA / "hm27", sheet)) == "27k"


@pytest.mark.parametrize("name", ARRAYS)
def test_27k_matches_the_reference(name):
    pair, expected = idat_pair(DATA / "hm27" / name, True), table("hm27_reference_values.tsv.gz")
    raw, corrected = (measure_array(*pair, layout_27k(), steps) for steps in ([], ["noob"]))
    rows = layout_27k().probes.get_indexer(expected.index)
    seen = {"raw_beta": raw.betas, "noob_beta": corrected.betas, "detection_p": raw.detection_p}
    for column, values in seen.items():
        np.testing.assert_allclose(values[rows], expected[f"{name}.{column}"], atol=1e-4, rtol=0)
    assert np.isfinite(corrected.betas[layout_27k().is_snp]).sum() == 16
    assert 10 < np.median(raw.beads) < 25
    assert 0.85 < raw.conversion < 1


def test_swan_is_refused_on_27k():
    with pytest.raises(InputError, match="one design only, as 27K"):
        measure_array(*idat_pair(DATA / "hm27" / ARRAYS[0], True), layout_27k(), ["swan"])


def test_450k_subset_gives_minfis_signals(tmp_path):
    green, red = (table(f"hm450_subset/{c}_by_address.tsv.gz") for c in ("green", "red"))
    for name in green:
        write_pair(tmp_path / name.split("_")[0] / name, green.index, [green[name], red[name]])
    controls = pd.read_csv(DATA / "controls" / "450k_controls.csv.gz")
    layout = layout_of(table("hm450_subset/manifest.tsv"), controls)
    sheet = read_sheet(SHARED / "data" / "geo" / "minfiData_SampleSheet.csv")
    idats = find_idats(tmp_path, sheet)
    assert len(idats) == 6
    for sample, pair in idats.items():
        name = "_".join(sheet.table.loc[sample, ["Sentrix_ID", "Sentrix_Position"]])
        values = measure_array(*pair, layout, ["noob"])
        for seen, kind in ((values.methylated, "meth"), (values.unmethylated, "unmeth")):
            expected = table(f"hm450_subset/minfi_raw_{kind}.tsv.gz").loc[layout.probes, name]
            np.testing.assert_array_equal(seen, expected)
        assert 0.9 < values.conversion < 1
        assert values.beads is None


@pytest.mark.slow
def test_whole_450k_channel(tmp_path):
    name, folder = "5723646052_R02C02", DATA / "hm450_whole"
    green, red = folder / f"{name}_Grn.idat.gz", tmp_path / f"{name}_Red.idat"
    chip = read_idat(green)
    assert (len(chip.addresses), platform_of(len(chip.addresses))) == (622_399, "450k")
    means = pd.Series(chip.means, chip.addresses)
    known, reds = (table(f"hm450_subset/{c}_by_address.tsv.gz")[name] for c in ("green", "red"))
    np.testing.assert_array_equal(means[known.index], known)

    # No real red file is at hand: this one is real only at the subset's addresses.
    red.write_bytes(idat_bytes(chip.addresses, reds.combine_first(means), chip.beads))
    files = {
        "probes": [str(folder / "hm450_addresses.tsv.gz")],
        "controls": str(DATA / "controls" / "450k_controls.csv.gz"),
    }
    layout = ArrayLayout(load_annotation(named(files), None, {"addresses"}, Mirrors("", ""), None))
    assert (len(layout.probes), layout.type_two.sum(), layout.is_snp.sum()) == (
        485_577,
        350_076,
        65,
    )
    values = measure_array(green, red, layout)
    assert np.isfinite(values.betas).all()
    for seen, kind in ((values.methylated, "meth"), (values.unmethylated, "unmeth")):
        expected = table(f"hm450_subset/minfi_raw_{kind}.tsv.gz")[name]
        np.testing.assert_array_equal(seen[layout.probes.get_indexer(expected.index)], expected)
    in_green = ~layout.type_two & (layout.methylated_colour == GREEN)
    assert in_green.sum() == 46_298
    assert (values.detection_p[in_green] < 0.01).mean() > 0.99
    assert 10 < np.median(values.beads) < 20


def test_champs_sheet_with_bare_carriage_returns():
    sheet = read_sheet(SHARED / "data" / "geo" / "ChAMPdata_lung_SampleSheet.csv")
    assert list(sheet.table["Sample_Group"]) == list("CCCCTTTT")
    assert sheet.table.loc["T4", "Sentrix_Position"] == "R01C02"
