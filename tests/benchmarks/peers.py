"""Other readers, at stock transformers' settings. Each answers one item."""

import torch
import transformers

from tests.benchmarks import prompts
from train.recipe import load_recipe

MAX_ANSWER_PIECES = 15  # the question-answering pipeline's default, like the window's 384 and 128


def prompted_flan(dtype):
    """One decoder call, which scores the options' letters."""
    transformers.logging.disable_progress_bar()
    encoder = load_recipe("large", []).model.encoder
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder.name, revision=encoder.revision)
    model = transformers.T5ForConditionalGeneration.from_pretrained(
        encoder.name, revision=encoder.revision, dtype=dtype
    )
    letters = [tokenizer(letter).input_ids[0] for letter in prompts.LETTERS]

    @torch.inference_mode()
    def answer(item):
        options = item.question.options
        inputs = tokenizer(prompts.with_options(item.story, item.question.text, options), return_tensors="pt")
        logits = model(**inputs, decoder_input_ids=torch.zeros(1, 1, dtype=torch.long)).logits
        return options[int(logits[0, 0, letters[: len(options)]].argmax())]

    return answer


def roberta_squad2(*, may_abstain=True):
    name = "deepset/roberta-base-squad2"
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForQuestionAnswering.from_pretrained(name)
    windows = {"max_length": 384, "stride": 128, "truncation": "only_second", "return_overflowing_tokens": True}

    @torch.inference_mode()
    def answer(item, longest=MAX_ANSWER_PIECES):
        inputs = tokenizer(item.question.text, item.story, padding=True, return_tensors="pt", **windows)
        output = model(inputs.input_ids, inputs.attention_mask)
        found, no_answer = [], []
        for encoding, starts, ends in zip(inputs.encodings, output.start_logits, output.end_logits, strict=True):
            in_story = torch.tensor([part == 1 for part in encoding.sequence_ids])
            allowed = (in_story[:, None] & in_story).triu().tril(longest - 1)
            scores = (starts[:, None] + ends).masked_fill(~allowed, -torch.inf)
            first, last = divmod(int(scores.argmax()), len(ends))
            found.append((float(scores.max()), item.story[encoding.offsets[first][0] : encoding.offsets[last][1]]))
            no_answer.append(float(starts[0] + ends[0]))
        score, text = max(found)
        return None if may_abstain and min(no_answer) > score else text

    return answer
