"""A proxy on loopback, whose connections a test can drop."""

import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class Proxy(ThreadingTCPServer):
    daemon_threads, request_queue_size = True, 64

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.address, self.target = f"http://127.0.0.1:{self.server_address[1]}", ("127.0.0.1", urlsplit(target).port)
        self.is_down, self.connections = False, set()

    @contextmanager
    def down(self):
        """Break every connection, and refuse new ones."""
        self.is_down = True
        _hang_up(*self.connections)
        yield
        self.is_down = False


@contextmanager
def proxy_to(target):
    with Proxy(target) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            with proxy.down():
                proxy.shutdown()


class _Relay(BaseRequestHandler):
    def handle(self):
        self.server.connections.add(self.request)
        if not self.server.is_down:
            with socket.create_connection(self.server.target) as upstream:
                threading.Thread(target=_copy, args=(upstream, self.request), daemon=True).start()
                _copy(self.request, upstream)


def _copy(source, sink):
    with suppress(OSError):
        while data := source.recv(65_536):
            sink.sendall(data)
    _hang_up(source, sink)


def _hang_up(*connections):
    for each in connections:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
