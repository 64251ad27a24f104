"""HTTP servers on loopback."""

import sys
import threading
import traceback
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class QuietHandler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, headers=(), content=b""):
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


class _Server(ThreadingHTTPServer):
    def handle_error(self, *_):
        """`sys.stderr` may be that of a command that runs in this process."""
        traceback.print_exc(file=sys.__stderr__)


@contextmanager
def serving(handler, tls=None):
    with _Server(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def recording_server(status=200, headers=(), content=b"{}"):
    """Give one answer to every request, and keep the requests' paths and headers."""

    class Handler(QuietHandler):
        def do_GET(self):
            self.server.requests.append((self.path, self.headers))
            self.reply(status, headers, content)

    return serving(Handler)
