"""A throwaway Postgres server on loopback, from the programs in the folder `POSTGRES_BIN`.

In a test, ask for `postgres_url` (a fresh database) or `postgres` (the server), and mark it slow.
`database_url` runs a test on SQLite and, marked slow, on Postgres. Outside pytest:

    with Postgres() as server:
        url = server.create_database()
"""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import threading
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest


class Postgres:
    def __init__(self):
        self._programs = Path(os.environ["POSTGRES_BIN"])
        self._folder = Path(tempfile.mkdtemp(prefix="redraft-postgres-"))
        self._account = {}
        if os.geteuid() == 0:  # Postgres refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            self._account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        self.port = _free_port()

    def __enter__(self):
        try:
            self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    @property
    def running(self):
        return (self._folder / "data" / "postmaster.pid").exists()

    def start(self):
        """Start, or start again on the same port with the same data."""
        if not self.running:
            options = f"-h 127.0.0.1 -p {self.port} -k '' -F"
            self._run("pg_ctl", "start", "-w", "-l", str(self._folder / "log"), "-o", options)

    def stop(self):
        """Drop every connection, as an outage would."""
        if self.running:
            self._run("pg_ctl", "stop", "-w", "-m", "fast")

    def restart(self):
        self.stop()
        self.start()

    def create_database(self, *, superuser=True):
        """Its SQLAlchemy URL. Only a superuser may enable pgvector."""
        name = f"test_{uuid.uuid4().hex}"
        owner = "postgres" if superuser else name
        address = f"127.0.0.1:{self.port}"
        with psycopg.connect(f"postgresql://postgres@{address}/postgres", autocommit=True) as admin:
            if not superuser:
                admin.execute(f"CREATE ROLE {owner} LOGIN")
            admin.execute(f"CREATE DATABASE {name} OWNER {owner}")
        return f"postgresql+psycopg://{owner}@{address}/{name}"

    def execute(self, url, statements):
        """As the superuser, in the database of that URL."""
        name = url.rpartition("/")[2]
        address = f"postgresql://postgres@127.0.0.1:{self.port}/{name}"
        with psycopg.connect(address, autocommit=True) as admin:
            admin.execute(statements)

    @contextmanager
    def pooled(self, url):
        """That database's URL through PgBouncer, which pools by the transaction."""
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
        if not program:
            pytest.skip("Install pgbouncer")
        settings, port = self._folder / "pgbouncer.ini", _free_port()
        settings.write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\n"
            "default_pool_size = 3\nserver_round_robin = 1\n"
        )
        settings.chmod(0o644)
        command = [program, settings]
        with subprocess.Popen(command, stderr=subprocess.PIPE, **self._account) as pooler:
            try:
                assert any(b"process up" in line for line in pooler.stderr)
                threading.Thread(target=pooler.stderr.read, daemon=True).start()
                yield url.replace(f":{self.port}/", f":{port}/")
            finally:
                pooler.kill()

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self._programs / program, "-D", self._folder / "data", *arguments],
            cwd=self._folder,
            capture_output=True,
            text=True,
            **self._account,
        )
        if done.returncode:
            log = self._folder / "log"
            raise RuntimeError(f"{program}: {done.stderr}{log.read_text() if log.exists() else ''}")


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="session")
def postgres():
    if not os.environ.get("POSTGRES_BIN"):
        pytest.skip("Set POSTGRES_BIN to the folder that holds initdb, with pgvector installed")
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    postgres.start()  # an earlier test may have left it stopped
    return postgres.create_database()


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def database_url(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return f"sqlite:///{tmp_path / 'redraft.db'}"
