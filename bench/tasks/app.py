"""usage: app.py serve | verify VERIFIER URL

Runs the server or a verifier of the webarena-infinity application in the working directory.
"""

import contextlib
import json
import os
import runpy
import socketserver
import sys
from unittest import mock


def serve() -> None:
    """Prints the server's address once it listens, and then closes the standard output."""

    # The applications would listen on every interface, at a fixed port.
    def bind_to_loopback(server: socketserver.TCPServer) -> None:
        server.socket.bind(("127.0.0.1", 0))
        server.socket.listen()
        server.server_address = server.socket.getsockname()
        print(f"http://127.0.0.1:{server.server_address[1]}", end="", flush=True)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    with mock.patch.object(socketserver.TCPServer, "server_bind", bind_to_loopback):
        runpy.run_path("server.py", run_name="__main__")


def verify(verifier: str, url: str) -> None:
    """Prints whether the task is done, and why, as JSON. A verifier that raises on the state has found it wrong."""
    check = runpy.run_path(verifier)["verify"]
    try:
        with contextlib.redirect_stdout(sys.stderr):
            passed, reason = check(url)
    except Exception as error:
        passed, reason = False, f"the verifier raised {error!r}"
    print(json.dumps([bool(passed), reason]))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["serve"]:
            serve()
        case ["verify", verifier, url]:
            verify(verifier, url)
        case _:
            sys.exit(__doc__)
