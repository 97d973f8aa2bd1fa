"""A throw-away PostgreSQL server on loopback.

Import both fixtures into a conftest.py: `from tests.postgres import postgres, postgres_server`.
"""

import os
import resource
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

import pytest

from tests.support import skip_unless

OWNER = "owner"
PASSWORD = "owner-secret"


def find_programs():
    """The folder of initdb and pg_ctl. Debian keeps them off the PATH."""
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found else None


class Server:
    def __init__(self, port):
        self.port = port

    def url(self, database, user=OWNER, password=PASSWORD):
        return f"postgresql://{user}:{quote(password, safe='')}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{uuid4().hex}"
        execute(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)


def execute(url, statement):
    """Run SQL, and return its rows if it has any."""
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def running_server(largest_file=None):
    """With `largest_file`, writes past that many bytes fail as they do on a full disk."""
    programs = find_programs()
    skip_unless(programs and find_spec("psycopg"), "PostgreSQL's server programs or psycopg are not installed")
    limit = largest_file and (lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file)))
    # initdb refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="rulekit-postgres-") as folder, socket.socket() as probe:

        def call(program, *arguments):
            command = [programs / program, "-D", "data", *arguments]
            done = subprocess.run(command, cwd=folder, user=user, preexec_fn=limit, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr

        Path(folder, "password").write_text(PASSWORD)
        if user:
            for path in (folder, Path(folder, "password")):
                shutil.chown(path, user)
        call(
            "initdb",
            "-U",
            OWNER,
            "-A",
            "scram-sha-256",
            "--pwfile=password",
            "-E",
            "UTF8",
            "--locale=C",
            "--no-sync",
            "--wal-segsize=1",
        )
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        options = (
            f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off -c shared_buffers=32MB"
        )
        call("pg_ctl", "-l", "log", "-o", options, "-w", "start")
        try:
            yield Server(port)
        finally:
            call("pg_ctl", "-m", "immediate", "-w", "stop")


@pytest.fixture(scope="session")
def postgres_server():
    with running_server() as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    """The URL of an empty database, with a password in it."""
    url = postgres_server.new_database()
    yield url
    execute(postgres_server.url("postgres"), f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
