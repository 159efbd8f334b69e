"""One array's processing, on simulated arrays with planted betas and against SciPy."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

from methvar.cohort.array_layout import ArrayLayout
from methvar.cohort.arrays import measure_array
from methvar.cohort.noob import expected_signal, huber
from methvar.cohort.swan import swan, swan_weights
from methvar.errors import InputError
from methvar.io.annotation.model import Annotation
from methvar.io.idat import read_idat
from methvar.stats.bmiq import bmiq, why_unfit
from tests.simulated_arrays import SimulatedChip, idat_pair, write_pair

CHIP = SimulatedChip(6000)
LAYOUT = ArrayLayout(CHIP.annotation)
ALL_STEPS = [[], ["noob"], ["swan"], ["noob", "swan"]]


@pytest.fixture
def planted(tmp_path):
    return CHIP.write_array(tmp_path / "a", seed=1).to_numpy()


@pytest.fixture
def pair(tmp_path, planted):
    return idat_pair(tmp_path / "a")


def rewritten(pair, change):
    """`change` takes and returns addresses, intensities and bead counts."""
    green, red = map(read_idat, pair)
    changed = change(green.addresses, np.stack([green.means, red.means]), green.beads)
    return write_pair(pair[0].with_name("changed"), *changed)


def without(dropped):
    def change(addresses, means, beads):
        kept = ~np.isin(addresses, dropped)
        return addresses[kept], means[:, kept], beads[kept]

    return change


def test_each_step_comes_closer_to_the_planted_betas(pair, planted):
    raw, corrected = (measure_array(*pair, LAYOUT, steps).betas for steps in ([], ["noob"]))
    errors = [np.abs(b - planted) for b in (raw, corrected, bmiq(corrected, LAYOUT.type_two))]
    assert np.nanmean(errors[0]) > np.nanmean(errors[1]) > np.nanmean(errors[2])
    assert np.nanmean(errors[1][~LAYOUT.type_two]) < 0.02


def test_dye_correction_centres_half_methylated_type_two(tmp_path):
    CHIP.write_array(tmp_path / "a", seed=1, betas=np.full(len(CHIP.probes), 0.46 / 0.87))
    raw, corrected = (
        np.median(measure_array(*idat_pair(tmp_path / "a"), LAYOUT, steps).betas[LAYOUT.type_two])
        for steps in ([], ["noob"])
    )
    assert abs(corrected - 0.5) < 0.02 < abs(raw - 0.5)


def test_expected_signal_is_a_truncated_normal_mean():
    observed = np.array([1.0, 200, 900, 60_000])
    centre = observed - 800 - 30**2 / 2500
    expected = stats.truncnorm.mean(-centre / 30, np.inf, centre, 30)
    np.testing.assert_allclose(expected_signal(observed, 800, 30, 2500), expected, rtol=1e-7)


def test_huber_balances_its_clipped_residuals():
    values = np.random.default_rng(1).lognormal(size=999)
    centre, scale = huber(np.append(values, np.nan))
    assert scale == pytest.approx(stats.median_abs_deviation(values, scale="normal"), rel=1e-5)
    assert abs(((values - centre) / scale).clip(-1.5, 1.5).mean()) < 1e-6


def test_detection_p_and_beads_of_a_type_one_probe(pair):
    red = read_idat(pair[1])
    silent = (CHIP.probes["channel"] == "red") & (CHIP.probes["chrom"] == "chrY")
    row = np.flatnonzero(silent)[0]
    at = red.addresses.searchsorted(list(CHIP.probes.iloc[row][["address_a", "address_b"]]))
    noise = red.means[np.isin(red.addresses, CHIP.controls.query("type == 'NEGATIVE'")["address"])]
    spread = stats.median_abs_deviation(noise.astype(float), scale="normal")
    values = measure_array(*pair, LAYOUT, [])
    expected = stats.norm.sf(red.means[at].sum(), 2 * np.median(noise), 2 * spread)
    assert values.detection_p[row] == pytest.approx(expected, rel=1e-4)
    assert values.beads[row] == red.beads[at].min()
    assert [values.unmethylated[row], values.methylated[row]] == list(red.means[at])
    assert (values.detection_p[CHIP.probes["chrom"] != "chrY"] < 0.01).all()


@pytest.mark.parametrize("share", [0.97, 0.6])
def test_conversion_follows_the_planted_share(tmp_path, share):
    CHIP.write_array(tmp_path / "a", seed=1, converted=share)
    seen = measure_array(*idat_pair(tmp_path / "a"), LAYOUT, []).conversion
    assert seen == pytest.approx(share, abs=0.06)


def test_snp_probes_leave_the_others_alone(pair):
    layout = ArrayLayout(Annotation(CHIP.probes[~CHIP.is_snp], CHIP.controls))
    np.testing.assert_array_equal(
        measure_array(*pair, LAYOUT, ["noob"]).betas[~CHIP.is_snp],
        measure_array(*pair, layout, ["noob"]).betas,
    )


def test_swan_averages_the_quantiles_of_equal_subsets():
    rng = np.random.default_rng(1)
    one, two = rng.lognormal(8, 1, 300), rng.lognormal(7, 0.5, 300)
    moved = swan(np.concatenate([one, two]), np.arange(600) >= 300, np.ones(600), 1)
    target = (np.sort(one) + np.sort(two)) / 2
    np.testing.assert_allclose(
        [moved[:300][one.argsort()], moved[300:][two.argsort()]], [target] * 2
    )


def test_swan_keeps_differences_that_cpg_content_explains():
    signal = 1000.0 * (1 + LAYOUT.n_cpg)  # type I probes hold more CpGs
    np.testing.assert_allclose(swan(signal, LAYOUT.type_two, swan_weights(LAYOUT), 1), signal)


def test_threads_give_the_same_values(pair):
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: measure_array(*pair, LAYOUT, ["noob", "swan"]), range(4)))
    assert len({run.betas.tobytes() for run in runs}) == 1
    assert runs[0].betas.dtype == np.float32


@pytest.mark.parametrize("steps", ALL_STEPS)
def test_absent_addresses_give_nan(pair, steps):
    dropped = [*CHIP.probes["address_a"][:100], *CHIP.controls["address"][::9]]
    values = measure_array(*rewritten(pair, without(dropped)), LAYOUT, steps)
    for column in (values.betas, values.detection_p, values.beads):
        np.testing.assert_array_equal(np.isnan(column), np.arange(len(column)) < 100)
    assert values.conversion > 0.9


@pytest.mark.parametrize("steps", ALL_STEPS)
@pytest.mark.parametrize("level", [None, 0, 2**16 - 1])
def test_dead_arrays_are_undetected(tmp_path, level, steps):
    CHIP.write_array(tmp_path / "a", seed=1, failed=True)
    pair = idat_pair(tmp_path / "a")
    if level is not None:
        pair = rewritten(pair, lambda at, means, beads: (at, np.full_like(means, level), beads))
    values = measure_array(*pair, LAYOUT, steps)
    assert (values.detection_p > 0.01).mean() > 0.95
    assert np.isnan(values.conversion)
    assert why_unfit(values.betas, LAYOUT.type_two)


@pytest.mark.parametrize(
    ("dropped", "message"),
    [
        (CHIP.probes["address_a"][:4000], "manifest does not fit.*only 34%"),
        (CHIP.controls["address"], "0 of the 200 negative controls"),
    ],
)
def test_another_chips_annotation_is_refused(pair, dropped, message):
    with pytest.raises(InputError, match=message):
        measure_array(*rewritten(pair, without(list(dropped))), LAYOUT, [])


def test_whole_chip_needs_nearly_all_of_the_manifest(pair):
    def as_27k(*fields):
        addresses, means, _ = without(list(CHIP.probes["address_a"][:600]))(*fields)
        extra = 55_300 - len(addresses)
        return np.append(addresses, np.arange(extra)), np.pad(means, [(0, 0), (0, extra)]), None

    with pytest.raises(InputError, match="only 90% of its probes are on this 27k array"):
        measure_array(*rewritten(pair, as_27k), LAYOUT, [])


def test_files_that_are_no_pair_are_refused(pair):
    with pytest.raises(InputError, match="the same colour"):
        measure_array(pair[0], pair[0], LAYOUT, [])
    other = rewritten(pair, without([CHIP.controls["address"][0]]))
    with pytest.raises(InputError, match="different addresses"):
        measure_array(pair[0], other[1], LAYOUT, [])


@pytest.mark.parametrize(
    ("probes", "controls", "message"),
    [
        (CHIP.probes.drop(columns="address_a"), CHIP.controls, "address A.*`probes`"),
        (CHIP.probes.assign(channel=None), CHIP.controls, "'cg.*type I without.*`probes`"),
        (CHIP.probes, None, "control probes.*`controls`"),
        (CHIP.probes, CHIP.controls[200:], "no negative controls.*`controls`"),
        (CHIP.probes.drop(columns="n_cpg"), CHIP.controls, "number of CpGs.*`probes`"),
        (CHIP.probes[~CHIP.type_two], CHIP.controls, "one design only"),
    ],
)
def test_incomplete_annotation_says_what_to_add(pair, probes, controls, message):
    with pytest.raises(InputError, match=message):
        measure_array(*pair, ArrayLayout(Annotation(probes, controls)), ["swan"])
