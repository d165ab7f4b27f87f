"""A real PostgreSQL server on loopback, which a test can kill and start again."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

import psutil
import psycopg

from processes import eventually
from programs import installed


class Postgres:
    def __init__(self):
        self.folder, self._as_user = Path(mkdtemp(prefix="taletorium-postgres-")), []
        if os.geteuid() == 0:  # PostgreSQL will not run as root, and no other user can read root's cache
            # Popen's own `user` needs a full fork, which gRPC's threads do not survive.
            self._as_user = ["setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"]
            shutil.chown(self.folder, "nobody")
        self.programs = installed("postgresql=17", for_all_users=bool(self._as_user))
        initdb = [self.programs / "initdb", "data", "--no-sync", "--no-locale", "-EUTF8", "-Atrust", "-Utales"]
        subprocess.run([*self._as_user, *initdb], cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.start()

    def start(self):
        command = [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen([*self._as_user, *command], cwd=self.folder, stdout=log, stderr=log)
        eventually(self._answers)

    def url(self, name):
        return f"postgresql://tales@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"tales_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def kill(self):
        """SIGKILL, for the server and each of its children."""
        self.process.send_signal(signal.SIGSTOP)
        children = psutil.Process(self.process.pid).children()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        eventually(lambda: all(map(_is_dead, children)))
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()

    def close(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        shutil.rmtree(self.folder)

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with suppress(psycopg.OperationalError), psycopg.connect(self.url("postgres")):
            return True


def _is_dead(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
