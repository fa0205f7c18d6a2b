"""The metric of torchmetrics gives the bits of `score`, in one process and in several."""

import pickle

import pytest
import torch
import torchmetrics

from n4m.stats import Ensemble, N4mError, score
from n4m.stats.torchmetrics import Score
from suite import docs

Y, P, W = torch.rand(3, 90, 2, generator=torch.Generator().manual_seed(0), dtype=torch.float64)


def test_batches_give_their_own_score_and_that_of_all():
    metric = Score("r2")
    for y, p, w in zip(Y.split(7), P.split(7), W[:, 0].split(7), strict=True):
        assert metric(p, y, weights=w).tolist() == score(y, p, weights=w).r2.tolist()
    assert len(metric.sums) == 1
    for each in (metric, pickle.loads(pickle.dumps(metric)), metric.clone().set_dtype(torch.half)):
        assert each.compute().tolist() == score(Y, P, weights=W[:, 0]).r2.tolist()
    metric.reset()
    metric.update(P[:5, 0], Y[:5, 0])
    assert metric.compute().item() == score(Y[:5, 0], P[:5, 0]).r2


def test_a_collection_keeps_its_metrics_apart():
    names = ["rmse", "mse", "pinball(0.9)"]
    collection = torchmetrics.MetricCollection({str(i): Score(x) for i, x in enumerate(names)})
    for y, p in zip(Y[:, 0].split(30), P[:, 0].split(30), strict=True):
        collection.update(p, y)
    expected = score(Y[:, 0], P[:, 0], metrics=names)
    assert [x.item() for x in collection.compute().values()] == list(expected.values())


def test_an_ensemble():
    assert Score("crps")(Ensemble(P), Y[:, 0]).item() == score(Y[:, 0], Ensemble(P)).crps


def test_it_knows_its_direction_and_refuses_what_cannot_stream():
    assert [Score(x).higher_is_better for x in ("r2", "mae", "bias")] == [True, False, None]
    with pytest.raises(N4mError, match="median_ae"):
        Score("median_ae")


def score_a_share(rank, store):
    torch.distributed.init_process_group("gloo", f"file://{store}", rank=rank, world_size=3)
    metric, rows = Score("r2"), [slice(0, 0), slice(0, 11), slice(11, None)][rank]
    if rank:  # the first has no rows at all
        metric.update(P[rows], Y[rows])
    assert metric.compute().tolist() == score(Y, P).r2.tolist()
    torch.distributed.destroy_process_group()


def test_processes_agree(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    torch.multiprocessing.spawn(score_a_share, (tmp_path / "store",), nprocs=3)


def test_the_examples_of_the_manual():
    docs.check_python(docs.ROOT / "docs/training.md", "python")
