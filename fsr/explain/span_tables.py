"""Tables that hold one value for each span of words, by its first word and its length - 1."""

import numpy
from numpy.typing import NDArray


def overlapping(shape: tuple[int, ...], place: int) -> NDArray[numpy.bool_]:
    """A table of the spans that share a word with the one at the flat index `place`."""
    first, extra = divmod(place, shape[1])
    firsts = numpy.arange(shape[0])[:, None]
    return (firsts <= first + extra) & (firsts + numpy.arange(shape[1]) >= first)
