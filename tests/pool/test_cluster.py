"""A real Dask scheduler and two worker processes, on the loopback interface only."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

import verify
from tests.fixtures.driving import COMMAND, FIXTURES, command, is_running, wait_until, write
from verify.checking import collect, examine
from verify.errors import UsageError
from verify.pool import cluster as cluster_module
from verify.pool.pools import local_pool, open_pool
from verify.results import Settings

distributed = pytest.importorskip("distributed")
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
CHECK = ["check", FIXTURES / "long_run.py", "--samples", "200000", "--json"]


@contextmanager
def running_cluster(folder, workers):
    options = {
        "cwd": folder,
        "env": os.environ | {"LOSE_A_WORKER": str(folder / "parent")},
        "stderr": subprocess.DEVNULL,
    }
    file = folder / "scheduler.json"
    processes = [subprocess.Popen([*DASK, "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", file], **options)]
    try:
        address = json.loads(wait_until(lambda: file.exists() and file.read_text()))["address"]
        for _ in range(workers):
            arguments = [address, *LOOPBACK, "--nthreads", "1", "--no-nanny", "--local-directory", folder]
            processes.append(subprocess.Popen([*DASK, "worker", *arguments], **options))
        with distributed.Client(address, set_as_default=False) as client:
            wait_until(lambda: len(client.nthreads()) == workers)
        yield SimpleNamespace(address=address, folder=folder, scheduler=processes[0], workers=processes[1:])
    finally:
        for started in processes:
            started.kill()
            started.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster"), 2) as running:
        yield running


def test_claim_files_travel_with_the_helpers_that_they_import_late(cluster, tmp_path):
    text = """
    import importlib

    @claim
    def lazily():
        from tools.thirds import third
        return third() * 3 == 1

    @claim
    def by_name():
        return importlib.import_module("." + "tenth".lower(), __package__).TENTH * 3 == 3 / 10
    """
    write(tmp_path / "claims" / "lazy.py", text)
    write(tmp_path / "claims" / "tools" / "thirds.py", "def third():\n    from .one import ONE\n    return ONE / 3", "")
    write(tmp_path / "claims" / "tools" / "one.py", "ONE = 1", "")
    write(tmp_path / "claims" / "tenth.py", "TENTH = 0.1", "")
    with local_pool(1) as pool:
        collection = collect(pool, [str(tmp_path / "claims")], False, Settings())
    shutil.rmtree(tmp_path / "claims")
    with open_pool(cluster.address) as pool:
        assert [claim.verdict for claim in examine(pool, collection, Settings()).results.claims] == ["proved"] * 2


def test_a_claim_that_kills_its_process_leaves_the_cluster_whole(cluster, tmp_path):
    text = "import os\n@claim\ndef dies():\n    os._exit(1)\n@claim\ndef holds():\n    return True"
    dies, holds = verify.check(write(tmp_path / "faults.py", text), scheduler=cluster.address).claims
    assert "its worker process died" in dies.problem.message and holds.verdict == "proved"
    assert all(worker.poll() is None for worker in cluster.workers)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_the_work_on_the_cluster_ends_with_its_client(cluster, tmp_path, ending):
    pid = tmp_path / "pid"
    write(
        tmp_path / "hang.py",
        f"import os\n@claim\ndef stuck():\n    open({str(pid)!r}, 'w').write(str(os.getpid()))\n    while True: pass",
    )
    run = subprocess.Popen(
        [*COMMAND, "check", tmp_path / "hang.py", "--scheduler", cluster.address],
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: [signal.signal(ignored, signal.SIG_DFL) for ignored in (signal.SIGINT, signal.SIGHUP)],
    )
    stuck = int(wait_until(lambda: pid.exists() and pid.read_text()))
    run.send_signal(ending)
    assert run.wait(30) == (130 if ending == signal.SIGINT else -ending)
    wait_until(lambda: not is_running(stuck), 10)


def test_workers_with_another_release_are_refused(cluster, monkeypatch):
    monkeypatch.setattr(cluster_module, "version", lambda name: "0.0.0")
    with pytest.raises(UsageError, match="Install the same release"):
        verify.check(FIXTURES / "sample.py", scheduler=cluster.address)


def test_the_cluster_writes_the_same_bytes_even_when_a_worker_is_killed(cluster, tmp_path):
    def written(name, *options):
        assert command(*CHECK, tmp_path / f"{name}.json", *options).status == 0
        return [(tmp_path / f"{name}.{suffix}").read_bytes() for suffix in ("json", "certificates")]

    expected = written("local", "--jobs", "1")
    assert written("whole", "--scheduler", cluster.address) == expected
    (cluster.folder / "parent").touch()
    assert written("wounded", "--scheduler", cluster.address) == expected
    assert {worker.poll() for worker in cluster.workers} == {None, -signal.SIGKILL}


def test_a_cluster_with_no_workers_or_a_lost_scheduler_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "WITHOUT_WORKERS", 0.5)
    monkeypatch.setattr(cluster_module, "CONNECTING", 2)
    with running_cluster(tmp_path, 0) as empty:
        ran = command("check", FIXTURES / "sample.py", "--scheduler", empty.address)
        assert ran.status == 2 and f"dask worker {empty.address}" in ran.err
        with local_pool(1) as pool:
            collection = collect(pool, [str(FIXTURES / "sample.py")], False, Settings())
        with (
            pytest.raises(UsageError, match="Check that the scheduler is running"),
            open_pool(empty.address, 1) as pool,
        ):
            empty.scheduler.kill()
            examine(pool, collection, Settings())


def test_an_address_with_no_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECTING", 0.5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        ran = command("check", FIXTURES / "sample.py", "--scheduler", f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert ran.status == 2 and "No Dask scheduler answers" in ran.err
