"""FSR's bi-LSTM baseline. The paper names no embeddings, so it reads a pretrained encoder's, which stay fixed."""

from torch import Tensor, nn
from torch.nn.functional import dropout1d, layer_norm

from fsr.nn.encoders.base import Encoder
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.lstm import read_both_ways
from fsr.nn.pieces import PADDING, Pieces

_TABLES = ("shared.weight", "word_embeddings.weight")
DROPOUT = 0.4  # of the features that the LSTMs read, the same ones for a whole window


class RecurrentEncoder(Encoder):
    def __init__(self, files: EncoderFiles) -> None:
        table = next((tensor for name, tensor in files.tensors.items() if name.endswith(_TABLES)), None)
        if table is None:
            raise files.lacks(_TABLES[-1])
        width = table.shape[1]
        super().__init__(
            nn.ModuleList(nn.LSTM(width, width // 2, batch_first=True) for _ in range(2)), files, "float32"
        )
        self._table = nn.Embedding.from_pretrained(layer_norm(table.float(), [width]))

    @property
    def embeddings(self) -> nn.Embedding:
        return self._table

    def forward(self, embedded: Tensor, pieces: Pieces) -> Tensor:
        onward, backward = self.network.children()
        inputs = dropout1d(embedded.mT, DROPOUT, self.training).mT
        return embedded + read_both_ways(onward, backward, inputs, (pieces.parts != PADDING).sum(dim=1))
