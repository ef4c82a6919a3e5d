"""The aggregated states that the heads read (SSAG-Net section 4.1)."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor


@dataclass(frozen=True)
class States:
    """The encoder's states, plus each branch's narrow output times the matrix that widens it.

    Every head starts with a linear step, so the sum is never formed. That halves the cost of training.
    """

    encoded: Tensor  # (windows, pieces, encoder width)
    branches: Sequence[tuple[Tensor, Tensor]] = ()  # (windows, pieces, width) and (encoder width, width)

    def project(self, weight: Tensor) -> Tensor:
        """states @ weight.mT. weight: (outputs, encoder width), or one such matrix for each window."""
        return sum((narrow @ (weight @ widen).mT for narrow, widen in self.branches), self.encoded @ weight.mT)

    def pool(self, shares: Tensor) -> Tensor:
        """shares @ states. shares: (windows, groups, pieces)."""
        return sum((shares @ narrow @ widen.T for narrow, widen in self.branches), shares @ self.encoded)
