"""Each demo's captions, against the widget's own figures."""

import recsight_widgets
from recsight.cli.classroom import scenes


def through(demo, measure):
    """A measurement of the widget in each scene."""
    values = []
    for state in demo.states():
        demo.widget.set_state(state)
        values.append(measure(demo.widget))
    return values


def test_every_widget_has_a_demo(pack):
    names = {page.stem.title().replace("-", "") for page in (pack / "site" / "demos").iterdir()}
    assert names == set(dir(recsight_widgets))


def test_the_code_tree_narrows_to_a_collision():
    every, family, smaller, colliding = through(scenes.code_tree(), lambda tree: len(tree.items))
    assert every > family > smaller > colliding > 1


def test_the_explorer_loses_at_step_1_until_width_moves_there():
    lost, wider, moved, starved = through(scenes.explorer(), lambda explorer: explorer.outcome)
    assert lost.lost_at_step[0] == lost.lost_at_step.sum() > 0
    assert wider.budget > lost.budget and (wider.fell_at == lost.fell_at).all()
    assert moved.budget == lost.budget and moved.search_recall == 1
    assert starved.lost_at_step[0] == 0 < starved.lost_at_step.sum()


def test_the_tuner_shows_front_loading_win_and_lose():
    demo = scenes.tuner()
    even, front, second, sports = through(demo, lambda tuner: tuner.outcome)
    assert even.lost_at_step[0] == even.lost_at_step.sum() > 3 * front.lost_at_step.sum()
    assert even.budget == front.budget and second.search_recall < even.search_recall
    assert sports.lost_at_step.argmax() == 1
    assert sports.search_recall < demo.widget.recording.replay(even.widths).search_recall


def test_the_picker_goes_from_easy_to_false():
    measured = through(scenes.picker(), lambda w: (w.gradient_weight, w.held_out.sum()))
    (early, _), (easy, _), (hard, few), (_, many) = measured
    assert easy < 0.05 and min(early, hard) > 3 * easy and many > few


def test_the_noising_passes_its_turning_point_and_then_has_none():
    measured = through(scenes.noising(), lambda w: (w.step, w.turning_step, w.rule_step))
    (clean, turning, rule), (second, *_), (third, *_), (_, never, _) = measured
    assert clean == 0 < second == turning and third == rule > 2 * turning and never is None


def test_the_chain_gains_score_but_the_rule_stops_at_its_noisy_end():
    measured = through(scenes.chain(), lambda w: (w.step, w.chains.scores[w.pair, w.step]))
    (last, noise), _, (_, finished), (stop, _) = measured
    assert finished > noise and stop >= last - 1
