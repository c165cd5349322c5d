import hashlib
import socket

import pytest
from click.testing import CliRunner

from data import amazon_files
from recsight import data
from recsight.cli.data import data as data_command
from recsight.cli.lab import fetch_beauty
from recsight.data import sources

REVIEWS, METADATA = "reviews_Beauty_5.json.gz", "meta_Beauty.json.gz"
GOOD = {REVIEWS: amazon_files.reviews(), METADATA: amazon_files.metadata()}


@pytest.fixture(autouse=True)
def tiny_beauty(monkeypatch):
    """Beauty is three invented items here, and its host a loopback port that nobody listens on."""
    item_hash = hashlib.sha256(b"007\nX1\nX2").hexdigest()
    monkeypatch.setitem(sources.SOURCES, "beauty", sources.Source("Beauty", item_hash, ""))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("RECSIGHT_MIRROR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield


def run(*arguments):
    return CliRunner().invoke(data_command, list(map(str, arguments)), catch_exceptions=False)


def assert_is_tiny_beauty(dataset):
    assert [sequence.tolist() for sequence in dataset.sequences] == [[1, 2, 0], [0, 2, 1]]
    assert dataset.item_texts() == ["Acme", 'Salt & Pepper\'s "Mill". A > B', ""]


def test_downloads_once(monkeypatch):
    with amazon_files.serving(GOOD) as (address, asked):
        monkeypatch.setenv("RECSIGHT_MIRROR", address)
        first, second = run("beauty"), run("beauty")
    assert "100%" in first.stderr
    assert "ready to use" in second.stdout
    assert asked == [REVIEWS, METADATA]
    assert_is_tiny_beauty(data.load("beauty"))


def test_takes_files_already_on_disk(write):
    run("beauty", write(GOOD[REVIEWS], REVIEWS), write(GOOD[METADATA], METADATA))
    assert_is_tiny_beauty(data.load("beauty"))


@pytest.mark.parametrize(
    ("files", "missing_bytes", "cause"),
    [
        (GOOD, 100, "download was cut off"),
        ({**GOOD, METADATA: GOOD[METADATA][:-20]}, 0, f"{METADATA}: the gzip archive is cut off"),
        ({**GOOD, REVIEWS: b"<html>Sign in to this network</html>"}, 0, "no user column"),
        ({**GOOD, REVIEWS: amazon_files.reviews([("A", "X9", 16_000)])}, 0, "not those of Amazon"),
        ({REVIEWS: GOOD[REVIEWS]}, 0, "404"),
    ],
    ids=["cut off", "short archive", "login page", "other items", "moved"],
)
def test_a_bad_download_leaves_nothing(files, missing_bytes, cause, monkeypatch, data_folder):
    with amazon_files.serving(files, missing_bytes) as (address, _):
        monkeypatch.setenv("RECSIGHT_MIRROR", address)
        with pytest.raises(ValueError, match=cause) as error:
            run("beauty")
    assert "\n" not in str(error.value)
    assert not list(data_folder.iterdir())


def test_other_histories_are_reported_and_kept(monkeypatch, write):
    monkeypatch.setitem(sources.SOURCES, "beauty", sources.Source("Beauty", "", "other"))
    assert "some histories differ" in run("beauty", write(GOOD[REVIEWS])).stderr
    assert data.available("beauty")


def test_yelp_is_brought_by_the_user(write):
    with pytest.raises(ValueError, match="no automatic download"):
        run("yelp")
    assert "item list differs" in run("yelp", write("1 5 6 7\n2 7 5 6\n", "Yelp.txt")).stderr
    assert len(data.load("yelp").sequences) == 2


def test_the_command_prepares_and_lists_a_users_own_data(write):
    log = write("who;what;stamp\na;x;2\na;y;1\nb;x;3\n")
    run("shop", log, "--user", "who", "--item", "what", "--time", "stamp")
    assert data.load("shop").sequences[0].tolist() == [1, 0]
    listing = run().stdout
    assert "shop: 2 users, 2 items, 3 interactions" in listing
    assert "beauty: not here" in listing


def test_lab_fetches_beauty_once(monkeypatch):
    with amazon_files.serving(GOOD) as (address, asked):
        monkeypatch.setenv("RECSIGHT_MIRROR", address)
        fetch_beauty()
        fetch_beauty()
    assert asked == [REVIEWS, METADATA]
    assert data.available("beauty")


def test_lab_carries_on_without_a_network(capsys):
    fetch_beauty()
    assert "can't be reached" in (said := capsys.readouterr().out)
    assert "Carrying on" in said
    assert not data.available("beauty")
