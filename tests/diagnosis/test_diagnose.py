import json

import numpy as np
import pytest

from diagnosis.toy import USERS, catalog, scorer
from recsight.diagnosis import CodeTable, diagnose
from recsight.search import Recording, beam_search, exact_top_k, record

WIDTHS = (5, 9, 5)


@pytest.fixture(scope="module")
def found():
    return diagnose(scorer, catalog, USERS, widths=WIDTHS, timed_users=3, batch_size=50)


def shown(users, widths, **options):
    return beam_search(scorer, catalog, users, widths, **options).items


def search_recall(users, widths, **options):
    exact = exact_top_k(scorer, catalog, users, 5, **options).items
    return (exact[:, :, None] == shown(users, widths, **options)[:, None]).any(axis=2).mean()


def test_figures_are_those_of_real_beams(found):
    assert found.k == 5
    assert found.current.search_recall == pytest.approx(search_recall(USERS, WIDTHS))
    assert found.current.interval[0] < found.current.search_recall < found.current.interval[1] < 1
    exact = exact_top_k(scorer, catalog, USERS, 5).items
    fell = [beam_search(scorer, catalog, USERS, WIDTHS, follow=items).fell_at for items in exact.T]
    assert list(found.current.lost_at_step) == np.bincount(np.ravel(fell), minlength=4)[1:].tolist()
    for trial in found.held_out.values():
        expected = search_recall(found.held_out_users, trial.widths)
        assert trial.search_recall == pytest.approx(expected)
    assert found.recommended.budget == found.current.budget
    assert found.recommended.gain_interval[0] > 0
    assert str(found).startswith(f"Use widths {found.recommended.widths}")


def test_a_model_gives_the_share_of_unchanged_lists_and_a_recording_bounds_it(found):
    replayed = diagnose(found.recording, widths=WIDTHS)
    users = found.held_out_users
    for name, trial in found.held_out.items():
        same = (shown(users, WIDTHS) == shown(users, trial.widths)).all(axis=1).mean()
        low, high = replayed.held_out[name].same_top_k
        assert trial.same_top_k == (same, same) and low <= same <= high
    assert replayed.recommended.same_top_k[0] < replayed.recommended.same_top_k[1]
    assert replayed.latency is None


def test_held_out_users_have_no_say_in_the_schedules(found):
    assert sorted([*found.tuning_users, *found.held_out_users]) == USERS.tolist()
    others = USERS.copy()
    others[found.held_out_users] = found.held_out_users[0]
    changed = diagnose(found.recording[others], widths=WIDTHS)
    assert changed.recommended.search_recall != found.recommended.search_recall
    assert [t.widths for t in changed.held_out.values()] == [
        t.widths for t in found.held_out.values()
    ]


def test_every_decoder_is_timed(found):
    assert list(found.latency.index) == [*found.held_out, "exact"]
    assert (found.latency > 0).all(axis=None)
    assert found.latency.loc["current", "prefixes"] == 15
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["version"] == 1


def test_seen_items_and_the_softmax_reach_every_search():
    seen = list(exact_top_k(scorer, catalog, USERS, 2, softmax="children").items)
    found = diagnose(
        scorer, catalog, USERS, widths=WIDTHS, exclude=seen, softmax="children", timed_users=2
    )
    assert (found.recording.softmax, found.recording.seen_excluded) == ("children", True)
    users = found.held_out_users
    options = {"exclude": [seen[user] for user in users], "softmax": "children"}
    widths = found.recommended.widths
    assert found.recommended.search_recall == pytest.approx(search_recall(users, widths, **options))
    same = shown(users, WIDTHS, **options) == shown(users, widths, **options)
    assert found.recommended.same_top_k[0] == same.all(axis=1).mean()


def test_repeated_codes_are_searched_once_and_named(found):
    codes = catalog.codes[[0, 0, *range(len(catalog))]]
    table = CodeTable(codes, [f"p{row}" for row in range(len(codes))])
    repeated = diagnose(scorer, table, USERS, widths=WIDTHS, timed_users=0)
    assert repeated.current == found.current
    assert (repeated.codes.sharing, repeated.codes.distinct) == (3, len(catalog))
    assert "'p0' and 'p1'" in " ".join(str(repeated).split())


def test_a_beam_that_loses_nothing_is_offered_a_cheaper_one(found):
    wide = diagnose(found.recording, widths=40)
    assert wide.current.interval == (1 - 3 / len(USERS), 1)
    assert wide.held_out["cheaper"].budget < wide.current.budget
    assert "lose nothing" in str(wide)


def test_no_change_is_advised_without_a_clear_gain(found):
    close = diagnose(found.recording, widths=(7, 7, 5))
    assert close.recommended.widths != (7, 7, 5)
    assert str(close).startswith("Tuning found nothing clearly better")
    assert diagnose(found.recording, widths=found.recommended.widths).recommended.gain_interval == (
        0,
        0,
    )


def test_budget_k_and_seed_take_effect(found):
    recording = found.recording
    assert diagnose(recording, widths=WIDTHS, budget=9).recommended.budget == 9
    assert diagnose(recording, widths=WIDTHS, k=1).recommended.widths[-1] == 1
    assert diagnose(recording, widths=WIDTHS, seed=1).held_out != found.held_out


def test_codes_of_one_token_leave_nothing_to_tune():
    found = diagnose(scorer, np.arange(20)[:, None], USERS, widths=5, timed_users=1)
    assert (found.recommended.widths, found.current.search_recall) == ((5,), 1)
    assert "lose nothing" in str(found)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"widths": (5, 5)}, "need 3 widths"),
        ({"k": 6}, "past the recorded k=5"),
        ({"budget": 2}, "too small"),
        ({"widths": 10**9}, "past 100,000"),
        ({"softmax": "children"}, "settled when this was recorded"),
        ({"catalog": catalog}, "takes no catalogue"),
    ],
)
def test_wrong_settings_are_refused(found, options, message):
    with pytest.raises(ValueError, match=message):
        diagnose(found.recording, **options)


def test_too_little_to_go_on_is_refused():
    with pytest.raises(ValueError, match="at least 4 users"):
        diagnose(record(scorer, catalog, [0, 1]))
    with pytest.raises(ValueError, match="too few users have any item"):
        diagnose(Recording((np.zeros(5, dtype=int),), (np.empty(0, dtype=int),), k=1))
    with pytest.raises(ValueError, match="max_expanded=5"):
        diagnose(scorer, catalog, USERS, max_expanded=5)
