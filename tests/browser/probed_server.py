"""`fsr serve`, with a second port on which a test can ask what the process holds and how much work it has done."""

import gc
import re
import signal
import sys
import threading
from collections import Counter
from xmlrpc.server import SimpleXMLRPCServer

import gradio.networking

from fsr.cli.commands import main
from fsr.language.annotator import Annotator
from fsr.language.syntax import load_pipeline
from fsr.ui import forgetting, service

counts = Counter(jobs=0, parses=0)
find_frames, in_steps = Annotator.find_frames, service.in_steps


def counted_find_frames(*arguments):
    counts["parses"] += 1
    return find_frames(*arguments)


def counted_in_steps(*arguments):
    counts["jobs"] += 1
    try:
        yield from in_steps(*arguments)
    finally:
        counts["jobs"] -= 1


def find_in_memory(pattern):
    """The matches in every string that any object or thread refers to, uncollected garbage included."""
    found, seen, as_text, as_bytes = set(), set(), re.compile(pattern), re.compile(pattern.encode())
    load_pipeline().get_pipe("lemmatizer").cache.clear()  # part of spaCy's vocabulary, which keeps single words
    objects = gc.get_objects()
    for frame in sys._current_frames().values():
        while frame:
            objects += [] if frame.f_globals is globals() else frame.f_locals.values()
            frame = frame.f_back
    while objects:
        for each in objects:
            if type(each) is str:
                found.update(as_text.findall(each))
            elif type(each) in (bytes, bytearray):
                found.update(match.decode() for match in as_bytes.findall(each))
        inner = {id(each): each for each in gc.get_referents(*objects) if not gc.is_tracked(each)}
        objects = [inner[key] for key in inner.keys() - seen]
        seen |= inner.keys()
    return [match[::-1] for match in sorted(found)]  # reversed, so that the reply is no match for the next search


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIGINT as ignored
    Annotator.find_frames, service.in_steps = counted_find_frames, counted_in_steps
    forgetting.LULL_SECONDS = 0.5
    gradio.networking.url_ok = lambda url: False  # as on a machine too busy to send the page in three seconds
    probe = SimpleXMLRPCServer(("127.0.0.1", int(sys.argv[1])), logRequests=False, allow_none=True)
    probe.register_function(find_in_memory)
    probe.register_function(counts.get, "count")
    probe.register_function(lambda seconds: setattr(forgetting, "RESULT_SECONDS", seconds), "keep_results")
    threading.Thread(target=probe.serve_forever, daemon=True).start()
    sys.exit(main(["serve", "--model", "base"]))
