"""Other people's servers, run for the length of a `with` block."""

import socket
import subprocess
from contextlib import contextmanager


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(folder, program, *arguments):
    """Gives a check that fails, with the program's log, if the program has ended."""
    log = folder / f"{program.name}.log"
    with log.open("w") as stream, subprocess.Popen([program, *arguments], stdout=stream, stderr=stream) as process:

        def is_alive():
            assert process.poll() is None, log.read_text()[-4000:]
            return True

        try:
            yield is_alive
        finally:
            process.kill()
