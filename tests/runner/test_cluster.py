"""Against a real `dask scheduler` with two `dask worker` processes, on loopback."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from small_study import trial

import glmspec
from glmspec.errors import MachineError
from glmspec.rows import disk, workers
from glmspec.rows.cluster import ClusterBlocks
from glmspec.runner import scheduler
from glmspec.runner.machine import computing_on

EXAMPLES = [spec.parent for spec in sorted(Path(__file__).parents[2].glob("example_projects/*/analysis.yaml"))]


class LocalCluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")

    def start(self, kind, *options):
        shared = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", str(self.folder / "scheduler.json")]
        command = [sys.executable, "-m", "dask", kind, *shared, *options]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))

    def start_worker(self):
        self.start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", str(self.folder))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    from distributed import Client

    cluster = LocalCluster(tmp_path_factory.mktemp("dask"))
    try:
        cluster.start_worker()
        cluster.start_worker()
        with Client(scheduler_file=cluster.folder / "scheduler.json", set_as_default=False, timeout=60) as client:
            cluster.client, cluster.address = client, client.scheduler.address
            client.wait_for_workers(2, timeout=60)
            yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


@contextmanager
def by_blocks():
    token = disk.streaming_bytes.set(0)
    try:
        yield
    finally:
        disk.streaming_bytes.reset(token)


def assert_ten_digits(ours, theirs, path=""):
    if isinstance(ours, dict):
        assert list(ours) == list(theirs), path
        for key in ours:
            assert_ten_digits(ours[key], theirs[key], f"{path}.{key}")
    elif isinstance(ours, list):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_ten_digits(*pair, f"{path}[{index}]")
    else:
        assert theirs == (pytest.approx(ours, rel=1e-10, abs=1e-12) if isinstance(ours, float) else ours), path


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_agrees_in_memory_by_blocks_and_on_dask(cluster, example, tmp_path):
    spec = shutil.copytree(example, tmp_path / "example") / "analysis.yaml"
    spec.write_text(re.sub(r"stability: \d+", "stability: 2", spec.read_text("utf-8")), "utf-8")
    in_memory = glmspec.run(spec).to_dict()
    assert_ten_digits(in_memory, glmspec.run(spec, scheduler=cluster.address).to_dict(), "as tasks")
    with by_blocks():
        assert_ten_digits(in_memory, glmspec.run(spec).to_dict(), "by blocks")
        # Every pass over the rows is a round trip to the workers, so all examples together take minutes.
        if os.environ.get("GLMSPEC_TEST_EVERYTHING") or example.name == "admissions":
            assert_ten_digits(in_memory, glmspec.run(spec, scheduler=cluster.address).to_dict(), "in partitions")


def test_stages_and_groups_run_on_the_workers(cluster, study, cli):
    study.edit("covariates: [dose]", "covariates: [dose]\n    by: site")
    with computing_on(scheduler=cluster.address):
        assert os.getpid() not in workers.spread(lambda _: os.getpid(), range(4), "")
    assert cli("run", "--scheduler", cluster.address).exit_code == 0
    assert study.outputs() == study.uncached_outputs()


def test_a_mistake_found_on_a_worker_keeps_its_place(cluster, study, cli):
    study.set_cell(2, "ill", "7")
    with by_blocks():
        run = cli("run", "--scheduler", cluster.address)
    assert (run.exit_code, run.stderr) == (2, cli("run").stderr)


def test_a_worker_killed_in_mid_fit_changes_nothing(cluster, study, monkeypatch):
    for part in range(4):
        (study.folder / f"part{part}.csv").write_text(trial(200, seed=part))
    study.edit("data: trial.csv", "data: {trial: part*.csv}")
    expected = glmspec.run(study.folder).to_dict()
    passes, reduce = [], ClusterBlocks.reduce

    def reduce_and_kill(blocks, *arguments):
        passes.append(blocks)
        if len(passes) == kill_at:
            holder = next(iter(cluster.client.who_has(blocks._partitions).values()))[0]
            os.kill(cluster.client.run(os.getpid, workers=[holder])[holder], signal.SIGKILL)
        return reduce(blocks, *arguments)

    monkeypatch.setattr(ClusterBlocks, "reduce", reduce_and_kill)
    with by_blocks():
        kill_at = None
        undisturbed = glmspec.run(study.folder, scheduler=cluster.address).to_dict()
        kill_at = len(passes) + len(passes) // 2
        disturbed = glmspec.run(study.folder, scheduler=cluster.address).to_dict()
    assert len(cluster.client.nthreads()) == 1
    assert disturbed == undisturbed
    assert_ten_digits(expected, disturbed)


def test_a_worker_with_another_version_is_refused(cluster, study, cli):
    def set_version(version):
        from glmspec.runner import versions

        versions.release.cache_clear()
        sys.modules["glmspec"].__version__ = version

    with computing_on(scheduler=cluster.address):
        cluster.client.run(set_version, "0.0.1")
        try:
            with pytest.raises(MachineError, match="another version"):
                workers.spread(abs, [1], "")
            run = cli("run", "--scheduler", cluster.address)
        finally:
            cluster.client.run(set_version, glmspec.__version__)
    assert (run.exit_code, "0.0.1" in run.stderr) == (2, True)


def test_an_unreachable_scheduler_is_a_clear_error(study, cli, monkeypatch):
    monkeypatch.setattr(scheduler, "TIMEOUT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        run = cli("run", "--scheduler", address)
    assert (run.exit_code, f"Can't reach a Dask scheduler at {address}" in run.stderr) == (2, True)
