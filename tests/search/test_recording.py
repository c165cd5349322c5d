import io
import zipfile

import numpy as np
import pytest

from recsight.search import PAPER_SCHEDULES, Recording, prefix_budget, record, score_trees
from search.reference import smooth_problem

PROBLEM = smooth_problem(0, (20, 16, 2), items=400, users=9)

# Two users, as a system outside Python would write them. docs/recordings.md shows the first.
BY_HAND = {
    "format": b"recsight recording",
    "version": 1,
    "depth": 2,
    "k": 2,
    "softmax": b"level",
    "seen_excluded": 0,
    "counts_1": [3, 1],
    "parents_1": [0, 0, 0, 0],
    "counts_2": [2, 2],
    "parents_2": [2, 0, 0, 0],
}


@pytest.fixture(params=[record, score_trees])
def make(request):
    def run(users=PROBLEM.users, **options):
        return request.param(PROBLEM, PROBLEM.catalog, users, **options)

    return run


def assert_same(recording, expected):
    for name in ("counts", "parents", "k", "softmax", "seen_excluded", "tokens", "scores", "items"):
        np.testing.assert_equal(getattr(recording, name), getattr(expected, name))


def test_the_papers_budgets():
    assert list(map(prefix_budget, PAPER_SCHEDULES.values())) == [151, 301, 151, 211]


@pytest.mark.parametrize("users", [4, -1, slice(2, 9, 3), [5, 0, 5], np.arange(9) % 2 == 0, []])
def test_indexing_equals_recording_those_users(make, users):
    assert_same(make()[users], make(np.atleast_1d(np.arange(9)[users])))


def test_saved_parts_concatenate(make, tmp_path):
    for name, users in [("a", range(4)), ("b", []), ("c", range(4, 9))]:
        make(users).save(tmp_path / name)
    assert_same(Recording.concatenate(Recording.load(tmp_path / name) for name in "abc"), make())


@pytest.mark.parametrize("options", [{"k": 3}, {"softmax": "children"}, {"exclude": [[]] * 9}])
def test_unlike_recordings_do_not_concatenate(make, options):
    with pytest.raises(ValueError, match="made differently"):
        Recording.concatenate([make(), make(**options)])


def test_only_whole_trees_replay_past_their_k():
    job = PROBLEM, PROBLEM.catalog, PROBLEM.users
    expected = record(*job, k=20).replay((5, 9, 20)).fell_at
    assert (score_trees(*job, k=3).replay((5, 9, 20), k=20).fell_at == expected).all()
    with pytest.raises(ValueError, match="past the recorded k=3"):
        record(*job, k=3).replay((5, 9, 20), k=20)


def test_round_trip(make, tmp_path):
    recording = make(k=4, softmax="children", exclude=[{1, 2}] * 9)
    path = tmp_path / "束 search" / "my recording.npz"
    recording.save(path)
    assert_same(Recording.load(path), recording)
    assert list(path.parent.iterdir()) == [path]


def test_a_file_written_by_hand(tmp_path):
    np.savez(tmp_path / "own.npz", **BY_HAND)
    outcome = Recording.load(tmp_path / "own.npz").replay((2, 2))
    assert (outcome.search_recall, outcome.budget) == (0.75, 3)
    assert outcome.lost_at_step.tolist() == [1, 0]
    assert outcome.fell_rank.tolist() == [[3, 0], [0, 0]]
    assert outcome.intact.tolist() == [False, True]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "something else"}, "not a Recsight recording"),
        ({"format": None}, "not a Recsight recording"),
        ({"version": 2}, "upgrade Recsight"),
        ({"parents_2": None}, "has no 'parents_2'"),
        ({"depth": 10**12}, "has no 'counts_3'"),
        ({"k": 0}, "k must be"),
        ({"softmax": "<b>"}, "softmax must be"),
        ({"seen_excluded": "no"}, "true or false"),
        ({"counts_2": [2, 2, 0]}, "counts_2 must be 2 integers"),
        ({"counts_2": [2, 2**30]}, "parents_2 must be"),
        ({"counts_2": [5, -1]}, "negative"),
        ({"parents_2": [2.0, 0, 0, 0]}, "integers, not float64"),
        ({"parents_2": [2, 0, 1, 0]}, "rank that its user doesn't have"),
        ({"items": [0, 1, 2, 3]}, "has no 'tokens_1'"),
        ({"parents_2": np.array([{}], dtype=object)}, "damaged or not a Recsight recording"),
    ],
)
def test_inconsistent_files(tmp_path, change, cause):
    arrays = {name: value for name, value in (BY_HAND | change).items() if value is not None}
    np.savez(tmp_path / "bad.npz", **arrays)
    with pytest.raises(ValueError, match=rf"bad\.npz.*{cause}"):
        Recording.load(tmp_path / "bad.npz")


def test_cut_off_files(make, tmp_path):
    path = tmp_path / "cut.npz"
    make().save(path)
    whole = path.read_bytes()
    for length in np.linspace(0, len(whole) - 1, 20, dtype=int):
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match=r"cut\.npz is cut off"):
            Recording.load(path)


def test_a_changed_byte_is_refused_or_harmless(make, tmp_path):
    path, recording = tmp_path / "worn.npz", make([0])
    recording.save(path)
    whole = path.read_bytes()
    for position in range(0, len(whole), 41):
        path.write_bytes(whole[:position] + bytes([whole[position] ^ 0x55]) + whole[position + 1 :])
        try:
            loaded = Recording.load(path)
        except ValueError as error:
            assert "worn.npz" in str(error)
        else:
            assert_same(loaded, recording)


def test_an_archive_that_unpacks_past_the_limit(tmp_path):
    np.savez_compressed(tmp_path / "big.npz", **BY_HAND, padding=np.zeros(10**6, dtype=np.uint8))
    with pytest.raises(ValueError, match="past the limit of 500,000"):
        Recording.load(tmp_path / "big.npz", max_bytes=500_000)


def test_an_array_that_claims_more_than_it_holds(tmp_path):
    header = io.BytesIO()
    claim = {"descr": "<i8", "fortran_order": False, "shape": (10**14,)}
    np.lib.format.write_array_header_1_0(header, claim)
    with zipfile.ZipFile(tmp_path / "claims.npz", "w") as archive:
        archive.writestr("counts_1.npy", header.getvalue())
    with pytest.raises(ValueError, match="damaged"):
        Recording.load(tmp_path / "claims.npz")


def test_a_failed_save_keeps_the_old_file(make, tmp_path, monkeypatch):
    def full_disk(file, **arrays):
        file.write(b"half")
        raise OSError("no space left")

    make().save(tmp_path / "kept.npz")
    monkeypatch.setattr(np, "savez_compressed", full_disk)
    with pytest.raises(OSError, match="no space"):
        make([0]).save(tmp_path / "kept.npz")
    assert_same(Recording.load(tmp_path / "kept.npz"), make())
