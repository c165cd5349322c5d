import numpy as np
import pytest
import torch
from torch.nn import functional

from recsight.search import beam_search
from recsight.tiger import products


@pytest.mark.parametrize(("queries", "keys"), [(1, 1), (4, 4), (8, 2), (12, 3), (20, 20)])
@pytest.mark.parametrize("bias_rows", [1, 5])
def test_attention_and_its_gradients_are_torchs(queries, keys, bias_rows):
    torch.manual_seed(0)
    inputs = [torch.randn(5, count, 24, requires_grad=True) for count in (queries, keys, keys)]
    table = torch.randn(bias_rows, 3, queries, keys, requires_grad=True)
    future = torch.full((queries, keys), -torch.inf).triu(1)
    by_head = [x.unflatten(2, (3, 8)).transpose(1, 2) for x in inputs]
    expected = functional.scaled_dot_product_attention(*by_head, table + future)
    expected = expected.transpose(1, 2).flatten(2)

    found = products.attend(*inputs, table + future)
    torch.testing.assert_close(found, expected)
    pull = torch.randn_like(expected)
    gradients = (torch.autograd.grad(x, [*inputs, table], pull) for x in (found, expected))
    torch.testing.assert_close(*gradients)
    with torch.inference_mode():
        torch.testing.assert_close(products.attend(*inputs, table + future), expected)


@pytest.mark.parametrize("shape", [(3,), (256,), (257,), (37, 20), (6400,)])
@pytest.mark.parametrize("has_bias", [False, True])
def test_linear_is_torchs_for_any_number_of_rows(shape, has_bias):
    torch.manual_seed(0)
    x, weight = torch.randn(*shape, 32)[..., :16], torch.randn(12, 16)[2:]
    bias = torch.randn(10) if has_bias else None
    with torch.inference_mode():
        found = products.linear(x, weight, bias)
    torch.testing.assert_close(found, functional.linear(x, weight, bias))


def test_a_large_batch_scores_as_its_users_do_alone(trained):
    histories = [np.arange(user, 2 * user + 1) for user in range(40)]
    search = trained.scorer(histories), trained.catalog, range(40), (20, 20, 20, 10)
    together, alone = beam_search(*search), beam_search(*search, batch_size=1)
    np.testing.assert_allclose(together.scores, alone.scores, atol=1e-4)
