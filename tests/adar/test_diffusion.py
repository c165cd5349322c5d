from functools import partial

import pytest
import torch

from recsight.adar import adaptive_step, noise_schedule
from recsight.adar.diffusion import Diffusion
from recsight.adar.negatives import Adar, NoisedPositive, interpolation
from recsight.training import seeded


@pytest.fixture(autouse=True)
def _seed():
    with seeded(0):
        yield


def mean_and_spread(diffusion, users, weights):
    """Of a weighted sum of the whole chain's states: exact, since it is linear in the noise."""
    silence = torch.zeros(diffusion.schedule.steps + 1, *users.shape)

    def weighted(noise):
        return (weights[..., None] * diffusion.chain(users, noise)).sum(dim=0)

    mean = weighted(silence)
    responses = [
        weighted(silence + pulse[:, None, None]) - mean for pulse in torch.eye(len(silence))
    ]
    return mean, torch.stack(responses).norm(dim=0)


@pytest.mark.parametrize("name", ["linear", "steep"])
def test_stopping_each_row_early_matches_the_whole_chain(name, monkeypatch):
    monkeypatch.setattr("recsight.adar.diffusion.VALUES_AT_ONCE", 80)
    diffusion = Diffusion(8, noise_schedule(name, 12))
    users, stops = torch.randn(39, 8), torch.randperm(39) % 13
    mean, spread = mean_and_spread(diffusion, users, torch.eye(13)[:, stops])
    for draw in (0.0, 1.0):
        monkeypatch.setattr(torch, "randn_like", partial(torch.full_like, fill_value=draw))
        wanted = mean + draw * spread
        torch.testing.assert_close(diffusion.sample(users, stops), wanted, rtol=1e-4, atol=1e-4)


def test_steps_below_a_rows_stop_are_not_computed(monkeypatch):
    monkeypatch.setattr("recsight.adar.diffusion.ROW_BLOCK", 1)
    diffusion, rows = Diffusion(8, noise_schedule(steps=12)), []
    diffusion.denoiser.gamma.register_forward_hook(lambda _, inputs, out: rows.append(len(out)))
    diffusion.sample(torch.randn(3, 8), torch.tensor([11, 12, 9]))
    assert rows == [2, 1, 1]


def test_a_perfect_denoiser_gives_the_posterior_of_the_forward_process():
    schedule = noise_schedule("steep", 10)
    diffusion = Diffusion(1, schedule)
    clean, noise, fresh = torch.full((50_000, 1), 3.0), *torch.randn(2, 50_000, 1)
    diffusion.denoiser.forward = lambda *_: noise
    earlier = diffusion.step_back(schedule.add_noise(clean, 5, noise), 5, clean, fresh)
    assert earlier.mean() == pytest.approx(3 * schedule.signal[4] ** 0.5, abs=0.02)
    assert earlier.var() == pytest.approx(1 - schedule.signal[4], abs=0.02)


def test_a_trained_chain_ends_near_the_users_own_item():
    diffusion = Diffusion(4, noise_schedule("steep", 10))
    users = torch.eye(4).repeat(32, 1)
    items = 2 * users.roll(1, dims=1)

    def distance():
        return (diffusion.chain(users)[0] - items).norm(dim=1).mean()

    assert distance() > 3
    optimizer = torch.optim.Adam(diffusion.parameters(), 1e-2)
    for _ in range(400):
        optimizer.zero_grad()
        diffusion.loss(users, items).backward()
        optimizer.step()
    assert distance() < 0.5


def test_each_rule_picks_its_steps():
    vectors = torch.randn(3, 500, 4)

    def steps(rule):
        adar = Adar(4, noise_schedule(steps=20), rule)
        assert adar(*vectors).shape == (500, 4)
        return adar.last_steps

    assert torch.equal(steps("adaptive"), adaptive_step((vectors[0] * vectors[1]).sum(dim=1), 20))
    assert steps("random").unique().tolist() == list(range(1, 21))
    assert steps("fixed").unique().tolist() == [10]
    assert steps("mixed").unique().tolist() == [2, 5, 10]


def test_the_mixed_rule_is_a_weighted_mean_of_one_chain():
    adar, user = Adar(4, noise_schedule("steep", 40), "mixed"), torch.randn(1, 4)
    weights = torch.zeros(41, 1)
    weights[[4, 5, 10, 20], 0] = torch.tensor([1, 0.9, 0.8, 0.7]) / 3.4
    mean, spread = mean_and_spread(adar.diffusion, user, weights)
    standardised = (adar(*user.expand(3, 20_000, 4)) - mean) / spread
    assert standardised.mean(dim=0).abs().max() < 0.03
    assert (standardised.std(dim=0) - 1).abs().max() < 0.03


def test_the_controls_lie_where_they_should():
    ones = torch.ones(20_000, 2)
    between = interpolation(ones, ones, -ones)
    assert torch.equal(between[:, 0], between[:, 1])
    assert between.abs().max() <= 1 and between.var() == pytest.approx(1 / 3, abs=0.02)

    schedule = noise_schedule("steep")
    noised = NoisedPositive(schedule)(0 * ones, ones, -ones)
    signal = schedule.signal[adaptive_step(0, 50)]
    assert noised.mean() == pytest.approx(signal**0.5, abs=0.02)


def test_a_stop_outside_the_chain_is_refused():
    diffusion = Diffusion(4, noise_schedule("linear", 5))
    for stops in ([-1, 0], [6, 0], [1]):
        with pytest.raises(ValueError, match=r"0\.\.5"):
            diffusion.sample(torch.zeros(2, 4), torch.tensor(stops))
