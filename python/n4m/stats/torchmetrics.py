"""Any metric that streams, as a metric of torchmetrics."""

from typing import Any

from n4m._shared.binding import NanPolicy, describe
from n4m._shared.extras import import_extra
from n4m.stats import Accumulator

__all__ = ["Score"]

_Metric: Any = import_extra("torchmetrics", "torchmetrics").Metric
_torch = import_extra("torch", "torchmetrics")


class Score(_Metric):  # type: ignore[misc]
    """A score with the bits of `n4m.stats.score`, however batches and processes split the rows.

    `update(preds, target, ...)` takes the keywords of `Accumulator.update`. `compute()` returns a
    float64 tensor on the CPU, with a score for each column. `settings` are torchmetrics' own.
    """

    is_differentiable = False
    full_state_update = True  # otherwise `forward` would keep the sums of each batch apart
    sums: list[Any]  # an accumulator's bytes; while synchronised, those of every process

    def __init__(
        self,
        metric: str = "rmse",
        *,
        k: int | None = None,
        season: int = 1,
        nan_policy: NanPolicy = "raise",
        **settings: Any,
    ) -> None:
        super().__init__(**settings)
        self.metric = describe(metric).name
        self._empty = Accumulator(metric, k, nan_policy, season=season).to_bytes()
        self.add_state("sums", [], dist_reduce_fx=None)
        self.reset()

    @property
    def higher_is_better(self) -> bool | None:
        return {"higher": True, "lower": False}.get(describe(self.metric).better)

    def reset(self) -> None:
        """A process without rows must still have sums, or the others would wait for them."""
        super().reset()
        self._keep(self._empty)

    def update(self, preds: Any, target: Any, **options: Any) -> None:
        self._keep(self._merged().update(target, preds, **options).to_bytes())

    def compute(self) -> Any:
        return _torch.tensor(self._merged().result()[self.metric], dtype=_torch.float64)

    def _keep(self, data: bytes) -> None:
        self.sums = [_torch.frombuffer(bytearray(data), dtype=_torch.uint8).to(self.device)]

    def _merged(self) -> Accumulator:
        merged = Accumulator.from_bytes(self._empty)
        for each in self.sums:
            merged.merge(Accumulator.from_bytes(each.to("cpu", _torch.uint8).numpy().tobytes()))
        return merged
