"""The frame parser as a spaCy pipeline component: `nlp.add_pipe("fsr_frames")`.

spaCy imports this module, by its entry point, whenever it makes any pipeline. So models are imported only when used.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from pydantic import TypeAdapter
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from fsr.types import Frame, Role

NAME, SPANS_KEY = "fsr_frames", "frames"


class FrameComponent:
    """Sets `doc.spans["frames"]`, each span's `._.roles`, and `doc._.frames`.

    It parses the text itself, with the trees that it was trained on, so it gives the frames of `fsr parse` in any
    pipeline. They are kept as JSON in `doc.user_data`, which survives `DocBin` and `n_process`.
    """

    def __init__(self, device: str | None) -> None:
        self.device = device

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 64) -> Iterator[Doc]:
        for batch in minibatch(docs, min(batch_size, 64)):
            for doc, frames in zip(batch, self._find_frames([doc.text for doc in batch]), strict=True):
                doc.user_data[NAME] = {str(frame.start): _adapter().dump_json(frame).decode() for frame in frames}
                doc.spans[SPANS_KEY] = [_span_of(doc, frame, id=str(frame.start)) for frame in frames]
                yield doc

    def _find_frames(self, texts: Sequence[str]) -> Iterator[Sequence[Frame]]:
        """Short texts are parsed together, which is several times as fast."""
        from fsr.language.annotator import CHUNK_CHARACTERS, Annotator
        from fsr.language.corpus import parse_in_parts
        from fsr.nn.devices import choose_device

        annotator = Annotator(choose_device(self.device))
        short = [text for text in texts if text.strip() and len(text) <= CHUNK_CHARACTERS]
        parsed = dict(zip(short, annotator.annotate(short), strict=True))
        for text in texts:
            parts = [parsed[text]] if text in parsed else parse_in_parts(annotator, text)
            yield [frame for part in parts for frame in part.frames]


@Language.factory(NAME, default_config={"device": None}, assigns=["doc.spans", "doc._.frames", "span._.roles"])
def make_frame_component(nlp: Language, name: str, device: str | None) -> FrameComponent:
    Doc.set_extension("frames", getter=_frames_of, force=True)
    Span.set_extension("roles", getter=_roles_of, force=True)
    return FrameComponent(device)


@cache
def _adapter() -> TypeAdapter[Frame]:
    return TypeAdapter(Frame)


def _frames_of(doc: Doc) -> list[Frame]:
    return [_adapter().validate_json(frame) for frame in doc.user_data.get(NAME, {}).values()]


def _roles_of(span: Span) -> list[Span]:
    frame = span.doc.user_data.get(NAME, {}).get(span.id_)
    return [_span_of(span.doc, role) for role in _adapter().validate_json(frame).roles] if frame else []


def _span_of(doc: Doc, found: Frame | Role, id: str = "") -> Span:
    """The pipeline's own tokens may be longer than our words."""
    span = doc.char_span(found.start, found.end, label=found.name, alignment_mode="expand", span_id=id)
    assert span is not None
    return span
