import math
import subprocess
import sys

import numpy as np
import pytest
import torch

from recsight.adar import NoiseSchedule, adaptive_step, noise_schedule, turning_signal


@pytest.mark.parametrize(
    ("positive", "level", "signal"),
    [
        (0.8, 0.2, 0.0625),
        (0.4, 0.2, 0.25),
        (0.2, 0.2, 1),
        (0.0, 0.3, 1),
        (-2.0, -1.0, 1),
        (0.0, 0.0, 1),
        (0.8, 0.0, 0),
        (0.8, -0.2, 0),
        (-0.1, -0.2, 0),
    ],
)
def test_turning_signal_by_hand(positive, level, signal):
    assert turning_signal(positive, level) == pytest.approx(signal)


def test_adaptive_step_follows_the_formula():
    scores = np.random.default_rng(0).normal(size=200)
    wanted = [int(50 / (1 + math.exp(-0.7 * math.exp(1.3 * score)))) for score in scores]
    assert adaptive_step(scores, 50, omega=0.7, k=1.3).tolist() == wanted


def test_the_rule_only_reaches_the_noisy_half():
    assert adaptive_step(np.linspace(-30, 30, 999), 50).min() == 25
    assert adaptive_step([1.07, 1.09], 20).tolist() == [18, 19]
    assert adaptive_step([1.35, 1.37], 50).tolist() == [48, 49]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("omega", "wanted"), [(1e9, [10, 20]), (0.0, [10, 10]), (-1.0, [10, 0])])
def test_no_finite_score_overflows(omega, wanted):
    assert adaptive_step([-1.7e308, 1.7e308], 20, omega=omega, k=5).tolist() == wanted


def test_results_are_of_the_kind_that_was_given():
    assert type(adaptive_step(0.3, 50)) is int
    assert type(turning_signal(0.8, 0.2)) is float
    assert adaptive_step(np.zeros((2, 3), np.float32), 50).dtype == np.int64
    scores = torch.tensor([0.8, 0.4], requires_grad=True)
    assert torch.equal(adaptive_step(scores, 50), torch.tensor([45, 40]))
    torch.testing.assert_close(turning_signal(scores, 0.2), torch.tensor([0.0625, 0.25]))
    assert turning_signal(torch.tensor([4]), 2).item() == 0.25


@pytest.mark.parametrize(
    "call",
    [
        lambda: adaptive_step(math.nan, 50),
        lambda: adaptive_step(1.0, 0),
        lambda: adaptive_step(1.0, 2.5),
        lambda: turning_signal(math.nan, 0.2),
        lambda: noise_schedule("cubic"),
        lambda: NoiseSchedule([0.1, 1.0]),
        lambda: noise_schedule().add_noise(1.0, 51, 0.0),
        lambda: noise_schedule().add_noise(1.0, -1, 0.0),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(ValueError):
        call()


@pytest.mark.parametrize(
    ("name", "steps", "last"), [("linear", 50, 0.603), ("linear", 20, 0.817), ("steep", 20, 0.007)]
)
def test_where_schedules_end(name, steps, last):
    signal = noise_schedule(name, steps).signal
    assert (len(signal), signal[0]) == (steps + 1, 1)
    assert signal[-1] == pytest.approx(last, abs=1e-3)


def test_noised_scores_decay_as_the_theory_says():
    schedule, rng = noise_schedule("steep"), np.random.default_rng(0)
    user, item = np.array([0.6, 0.8]), np.array([1.0, 2.0])
    scores = schedule.add_noise(item, 20, rng.normal(size=(50_000, 2))) @ user
    assert scores.mean() == pytest.approx(schedule.signal[20] ** 0.5 * 2.2, abs=0.02)
    assert scores.var() == pytest.approx(1 - schedule.signal[20], abs=0.02)


def test_a_step_per_row_gives_the_same_on_numpy_and_torch():
    schedule, steps = noise_schedule("steep"), np.array([0, 7, 50])
    clean, noise = np.random.default_rng(0).normal(size=(2, 3, 3))
    by_row = [schedule.add_noise(*row) for row in zip(clean, steps, noise, strict=True)]
    np.testing.assert_allclose(schedule.add_noise(clean, steps, noise), by_row)
    tensors = map(torch.tensor, (clean, steps, noise))
    np.testing.assert_allclose(schedule.add_noise(*tensors).numpy(), by_row)


def test_turning_step_is_the_first_crossing():
    schedule = noise_schedule("steep")
    expected_scores = np.sqrt(schedule.signal) * 0.8
    assert schedule.turning_step(0.8, 0.2) == np.argmax(expected_scores <= 0.2)
    assert schedule.turning_step([0.1, 0.8], [0.2, 0.0]).tolist() == [0, -1]
    assert noise_schedule("linear").turning_step(0.8, 0.2) == -1


def test_the_formulas_do_not_import_torch():
    code = "import sys, recsight.adar as a; a.adaptive_step(1, 9); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
