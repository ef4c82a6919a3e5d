"""Users' text meets the package's regular expressions, so each must run in linear time."""

import ast
import importlib
import random
import re
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest

import fsr

ROOT = Path(fsr.__file__).parent
SOURCES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in sorted(ROOT.rglob("*.py"))}
# Lengths of text, with limits in processor time. The first only finds suspects. On the second, a linear pattern takes
# a tenth of its limit at most, and a quadratic one several times it.
TRIALS = ((10_000, 0.01), (100_000, 1.5))
ANCHORED, SCANNING = {"match", "fullmatch"}, {"search", "sub", "subn", "split", "findall", "finditer"}
PIECES = [*" \t\n.?_*([\\1aA", "1 B ", "c) y ", "a, ", ". A", "1. ", "{=", "**a"]


def compiled_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.items() if isinstance(value, dict) else value:
            yield from compiled_in(each)


def methods_called_on(name):
    return {
        node.attr
        for tree in SOURCES.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and name in (getattr(node.value, "id", ""), getattr(node.value, "attr", ""))
    }


def gather():
    """Each pattern, and whether it is only ever tried at the start of a text."""
    for path, tree in SOURCES.items():
        calls = [
            node
            for node in ast.walk(tree)
            if isinstance(node, ast.Call) and getattr(getattr(node.func, "value", None), "id", "") == "re"
        ]
        for call in calls:
            if call.func.attr in ANCHORED | SCANNING:
                assert isinstance(call.args[0], ast.Constant), f"Compile the pattern at {path}:{call.lineno} once"
                flags = re.IGNORECASE if "IGNORECASE" in ast.unparse(call) else 0
                yield f"{path.stem}:{call.lineno}", re.compile(call.args[0].value, flags), call.func.attr in ANCHORED
        if any(call.func.attr == "compile" for call in calls):
            name = ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")
            for variable, value in vars(importlib.import_module(name)).items():
                used = methods_called_on(variable) & (ANCHORED | SCANNING) if any(compiled_in(value)) else set()
                for pattern in compiled_in(value):
                    yield f"{path.stem}.{variable}", pattern, used and used <= ANCHORED


@contextmanager
def processor_time_limit(seconds):
    def stop(*_):
        raise TimeoutError

    earlier = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


def is_slow(pattern, is_anchored, text, seconds):
    try:
        with processor_time_limit(seconds):
            pattern.fullmatch(text)
            pattern.match(text) if is_anchored else pattern.sub("", text)
    except TimeoutError:
        return True
    return False


def slow_text(pattern, is_anchored):
    """A long repetition that the pattern is slow on, made of common pieces and of the pattern's own words and signs."""
    seeded = random.Random(pattern.pattern)
    own = re.findall(r"(?<![\\a-z])[a-z]{2,}[ :]?|[^\w\s]", pattern.pattern) or PIECES
    for trial in range(len(PIECES) + 50):
        opening, *repeated = (seeded.choice(seeded.choice([own, PIECES])) for _ in range(seeded.randint(2, 4)))
        piece = PIECES[trial] if trial < len(PIECES) else "".join(repeated)
        texts = ((opening * (trial % 2) + piece * (length // len(piece)) + "\0!", limit) for length, limit in TRIALS)
        if all(is_slow(pattern, is_anchored, text, limit) for text, limit in texts):
            return opening * (trial % 2) + piece * 3
    return None


def test_every_pattern_runs_in_linear_time():
    patterns = {(pattern, bool(is_anchored)): name for name, pattern, is_anchored in gather()}
    assert len(patterns) > 50
    assert not {name: text for use, name in patterns.items() if (text := slow_text(*use))}


@pytest.mark.parametrize("pattern", [r"(?:\d{1,3} ?\s*[a-j][.,;\s]*)+$", r"\s*\(marks\)$"])
def test_a_slow_pattern_is_found(pattern):
    assert slow_text(re.compile(pattern, re.IGNORECASE), is_anchored=False)
