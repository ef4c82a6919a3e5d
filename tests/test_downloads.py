import errno

import pytest

from fsr import DownloadError
from fsr.downloads import fetch
from fsr.nn import hub
from tests.hub_stand_in import JsonHandler
from tests.serving import serve_in_thread


class BreakingOff(JsonHandler):
    def do_GET(self):
        self.reply(b"half", headers={"Content-Length": 8})


def test_a_download_that_breaks_off_is_named():
    with serve_in_thread(BreakingOff) as address, pytest.raises(DownloadError, match=r"IncompleteRead.* Try again\.$"):
        fetch(address, "Try again.")


def test_a_cache_that_cannot_be_written_is_not_blamed_on_the_connection(monkeypatch):
    def read_only(*arguments, **keywords):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(hub, "snapshot_download", read_only)
    with pytest.raises(DownloadError, match=r"Read-only file system.* Set HF_HOME"):
        hub.download("makers/t5", revision=None, files=["*"])
