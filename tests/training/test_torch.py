"""Tensors as a training loop holds them."""

import pytest
import torch

from n4m.stats import Accumulator, N4mError, score

Y, P = [1.0, 2.0, 4.0], [1.5, 2.0, 3.0]


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32, torch.float16, torch.bfloat16])
def test_tensors_with_gradients_score(dtype):
    y, p = torch.tensor(Y, dtype=dtype), torch.tensor(P, dtype=dtype, requires_grad=True) * 1
    assert score(y, p) == score(y, list(p)) == Accumulator().update(y, p).result() == score(Y, P)
    assert p.requires_grad


def test_batches_of_images_score_along_any_axes():
    y, p = torch.rand(2, 4, 3, 5, 5, generator=torch.Generator().manual_seed(0))
    assert score(y, p, axis=(0, 2, 3)) == score(y.numpy(), p.numpy(), axis=(0, 2, 3))


def test_sparse_and_masked_tensors():
    assert score(torch.tensor([0, 2, 0]).to_sparse(), Y) == score([0, 2, 0], Y)
    masked = torch.masked.masked_tensor(torch.tensor(Y), torch.tensor([True, False, True]))
    assert score(masked, P, nan_policy="omit") == score([1, None, 4], P, nan_policy="omit")


def test_an_integer_that_would_round_is_refused():
    with pytest.raises(N4mError, match="a double cannot hold"):
        score(torch.tensor([2**53 + 1]), [1])
