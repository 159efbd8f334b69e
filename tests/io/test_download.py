"""Downloads from a server on loopback that fails in the ways real ones do."""

import gzip
import logging
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from methvar.errors import InputError
from methvar.io import web
from methvar.io.download import Downloads
from tests.geo_mirror import Mirror
from tests.shared import ROOT

CONTENT = np.random.default_rng(0).bytes(300_000)
OTHER = CONTENT[::-1]


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(web, "FIRST_PAUSE", 0.001)


@pytest.fixture
def mirror(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "a.bin").write_bytes(CONTENT)
    with Mirror(tmp_path / "site") as server:
        yield server


@pytest.fixture
def downloads(tmp_path):
    return Downloads(tmp_path / "cache")


def test_a_file_keeps_its_name_and_is_fetched_once(mirror, downloads, caplog):
    with caplog.at_level(logging.INFO, "methvar"):
        path = downloads.fetch(f"{mirror.url}/a.bin")
    assert (path.name, path.read_bytes()) == ("a.bin", CONTENT)
    assert "downloading a.bin (300.0 kB)" in caplog.text
    assert Downloads(downloads.cache).fetch(f"{mirror.url}/a.bin") == path
    assert len(mirror.requests) == 1


def test_each_address_has_a_place_of_its_own_within_the_cache(downloads):
    endings = ["a/x", "b/x", "a/x?v=1", "a/x?v=2", "a/x y", "a/x_y", "a/..", "a/%2e%2e%2fx", "a/"]
    paths = {downloads.path(f"http://127.0.0.1/{ending}").resolve() for ending in endings}
    assert len(paths) == len(endings)
    assert {path.parents[1] for path in paths} == {downloads.cache}


def test_dropped_connections_resume_for_as_long_as_they_make_progress(mirror, downloads):
    mirror.fail("a.bin", *["drop"] * 10)
    assert downloads.fetch(f"{mirror.url}/a.bin").read_bytes() == CONTENT
    assert [r.range for r in mirror.requests[:3]] == [None, "bytes=150000-", "bytes=225000-"]


def test_a_server_that_ignores_range_starts_again(mirror, downloads):
    mirror.ranges = False
    mirror.fail("a.bin", "drop", "drop")
    assert downloads.fetch(f"{mirror.url}/a.bin").read_bytes() == CONTENT


def test_a_server_that_never_finishes_is_given_up(mirror, downloads):
    mirror.ranges = False
    mirror.fail("a.bin", *["drop"] * 50)
    with pytest.raises(InputError, match="connection broke"):
        downloads.fetch(f"{mirror.url}/a.bin")
    assert len(mirror.requests) == web.ATTEMPTS


def test_a_silent_server_times_out_and_resumes(mirror, downloads, monkeypatch):
    monkeypatch.setattr(web, "TIMEOUTS", (4, 0.3))
    mirror.fail("a.bin", "stall")
    assert downloads.fetch(f"{mirror.url}/a.bin").read_bytes() == CONTENT


@pytest.mark.parametrize("if_range", [True, False])
@pytest.mark.parametrize("new", [OTHER, OTHER[:1000]], ids=["same length", "shorter"])
def test_a_file_that_changed_is_not_spliced(mirror, downloads, if_range, new):
    mirror.if_range = if_range
    mirror.fail("a.bin", "drop", 400)
    with pytest.raises(InputError, match="400"):
        downloads.fetch(f"{mirror.url}/a.bin")
    (mirror.root / "a.bin").write_bytes(new)
    assert downloads.fetch(f"{mirror.url}/a.bin").read_bytes() == new


def test_a_killed_process_resumes_to_the_same_bytes(mirror, downloads):
    url = f"{mirror.url}/a.bin"
    mirror.fail("a.bin", "stall")
    code = (
        "import sys, pathlib; from methvar.io.download import Downloads; "
        "Downloads(pathlib.Path(sys.argv[1])).fetch(sys.argv[2])"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT / "scripts" / "lib")}
    process = subprocess.Popen([sys.executable, "-c", code, downloads.cache, url], env=environment)
    try:
        deadline = time.monotonic() + 30
        while sum(file.stat().st_size for file in downloads.cache.rglob("a.bin")) < 150_000:
            assert time.monotonic() < deadline
            time.sleep(0.01)
    finally:
        process.kill()
        process.wait()
    assert not downloads.path(url).exists()
    assert downloads.fetch(url).read_bytes() == CONTENT
    assert mirror.requests[-1].range == "bytes=150000-"


def test_pauses_double_and_honour_retry_after(mirror, downloads, monkeypatch):
    pauses = []
    monkeypatch.setattr(web.time, "sleep", pauses.append)
    mirror.fail("a.bin", 503, 500, 429)
    downloads.fetch(f"{mirror.url}/a.bin")
    mirror.retry_after = "7"
    mirror.fail("again", 429)
    downloads.fetch(f"{mirror.url}/a.bin?again")
    assert pauses == [0.001, 0.002, 0.004, 7]
    mirror.retry_after = "86400"
    mirror.fail("tomorrow", 429)
    with pytest.raises(InputError, match=r"429.*long pause"):
        downloads.fetch(f"{mirror.url}/a.bin?tomorrow")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(CONTENT)[:9000], "gzip file is cut short"),
        (gzip.compress(CONTENT)[:-8] + bytes(8), "cut short or damaged"),
        (b"\n<html><body>Server error</body></html>", "HTML page"),
        (b"", "empty file"),
        (None, "404"),
    ],
    ids=["cut", "wrong checksum", "html", "empty", "absent"],
)
def test_a_bad_file_never_gets_its_name(mirror, downloads, content, message):
    if content is not None:
        (mirror.root / "b.gz").write_bytes(content)
    with pytest.raises(InputError, match=message):
        downloads.fetch(f"{mirror.url}/b.gz")
    assert not list(downloads.cache.rglob("b.gz"))


@pytest.mark.parametrize("status", [403, 404])
def test_a_refusal_is_tried_again_and_never_remembered(mirror, downloads, status):
    mirror.fail("a.bin", *[status] * (2 * web.ATTEMPTS - 1))
    with pytest.raises(InputError, match=f"a.bin cannot be downloaded: .* answered {status}"):
        downloads.fetch(f"{mirror.url}/a.bin")
    assert downloads.fetch(f"{mirror.url}/a.bin").read_bytes() == CONTENT


def test_a_size_that_was_not_given_is_asked_for_again(mirror, downloads):
    assert downloads.size(f"{mirror.url}/late.bin") is None
    (mirror.root / "late.bin").write_bytes(b"12345")
    assert downloads.size(f"{mirror.url}/late.bin") == 5


def test_a_passing_error_page_is_tried_again(mirror, downloads):
    mirror.fail("a.bin", "html")
    assert downloads.fetch(f"{mirror.url}/a.bin").read_bytes() == CONTENT


def test_the_callers_check_comes_before_the_name(mirror, downloads):
    def refuse(path):
        raise InputError(f"{path} is no manifest")

    with pytest.raises(InputError, match=f"{mirror.url}/a.bin is no manifest"):
        downloads.fetch(f"{mirror.url}/a.bin", refuse)
    assert not list(downloads.cache.rglob("a.bin"))


def test_jobs_at_once_share_one_download(mirror, downloads):
    def fetch(_):
        return Downloads(downloads.cache).fetch(f"{mirror.url}/a.bin").read_bytes()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fetch, range(4))) == [CONTENT] * 4
    assert len(mirror.requests) == 1


def test_no_network_is_one_error_at_once(tmp_path, downloads, monkeypatch):
    monkeypatch.undo()
    with Mirror(tmp_path) as stopped:
        pass
    start = time.monotonic()
    with pytest.raises(InputError, match=r"cannot be reached\. Check the network"):
        downloads.fetch(f"{stopped.url}/a.bin")
    assert time.monotonic() - start < 5


def test_a_cache_that_cannot_be_written_is_named(mirror, downloads):
    downloads.cache.write_text("a file, not a folder")
    with pytest.raises(InputError, match="cannot be written"):
        downloads.fetch(f"{mirror.url}/a.bin")
