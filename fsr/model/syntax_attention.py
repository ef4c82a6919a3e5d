"""The syntax-guided layer (SSAG-Net section 4.1)."""

from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

# Each branch's last matrix starts this small, so that training starts from the encoder's own answer.
NEAR_ZERO = 1e-3


class SyntaxAttention(nn.Module):
    """Multi-head self-attention under the ancestor mask, then a feed-forward step, around a residual."""

    def __init__(self, *, encoder_width: int, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.narrow = nn.Sequential(nn.Linear(encoder_width, width), nn.LayerNorm(width), nn.Dropout(dropout))
        self.query_key_value = nn.Linear(width, 3 * width, bias=False)
        self.feed_forward = nn.Linear(width, width)
        self.widen = nn.Linear(width, encoder_width, bias=False)
        nn.init.normal_(self.widen.weight, std=NEAR_ZERO)

    def forward(self, states: Tensor, ancestor_mask: Tensor) -> Tensor:
        """states: (windows, pieces, encoder width); ancestor_mask: (windows, pieces, pieces)."""
        projected = self.query_key_value(self.narrow(states)).unflatten(-1, (3, self.heads, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        attended = scaled_dot_product_attention(query, key, value, attn_mask=ancestor_mask[:, None])
        return states + self.widen(gelu(self.feed_forward(attended.transpose(1, 2).flatten(2))))
