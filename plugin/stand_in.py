"""Answers for the MCP server, with no tools, until the plugin has installed it. Then it hands over.

Claude gives a server 30 seconds and remembers a failure for a quarter of an hour, and pip can take longer.
"""

import json
import subprocess
import sys
import threading
import time

_SECONDS_TO_WAIT = 600


class StandIn:
    def __init__(self, script: str, arguments: list[str]) -> None:
        self._script, self._arguments = script, arguments
        self._handshake: list[bytes] = []
        self._server: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()

    def serve(self) -> None:
        for line in sys.stdin.buffer:
            with self._turn:
                if self._server:
                    self._pass_on(line)
                elif line.strip():
                    self._answer(line)

    def _answer(self, line: bytes) -> None:
        message = json.loads(line)
        method, answer = message.get("method"), {}
        if method == "initialize":
            answer = {
                "protocolVersion": message["params"]["protocolVersion"],
                "capabilities": {"tools": {"listChanged": True}},
                "serverInfo": {"name": "memtend", "version": "0"},
            }
            self._handshake = [line]
        elif method == "notifications/initialized":
            self._handshake.append(line)
            threading.Thread(target=self._hand_over, daemon=True).start()
        elif method == "tools/list":
            answer = {"tools": []}
        if method and "id" in message:
            unknown = {"error": {"code": -32601, "message": "memtend is not installed yet"}}
            _send({"id": message["id"], **({"result": answer} if answer or method == "ping" else unknown)})

    def _hand_over(self) -> None:
        deadline = time.monotonic() + _SECONDS_TO_WAIT
        while subprocess.call(["sh", self._script, "installed"], stdin=subprocess.DEVNULL):
            if time.monotonic() > deadline:
                return
            time.sleep(1)
        with self._turn:
            command = ["sh", self._script, *self._arguments]
            self._server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert self._server.stdout
            self._pass_on(self._handshake[0])
            # The client has had its answer to that.
            self._server.stdout.readline()
            self._pass_on(self._handshake[1])
            _send({"method": "notifications/tools/list_changed"})
        for line in self._server.stdout:
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()

    def _pass_on(self, line: bytes) -> None:
        assert self._server
        assert self._server.stdin
        self._server.stdin.write(line)
        self._server.stdin.flush()


def _send(message: dict[str, object]) -> None:
    sys.stdout.buffer.write(f"{json.dumps({'jsonrpc': '2.0', **message})}\n".encode())
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    StandIn(sys.argv[1], sys.argv[2:]).serve()
