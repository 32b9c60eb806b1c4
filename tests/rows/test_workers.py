import os
import signal
import time

import pytest
import threadpoolctl
from small_study import exit_status, in_child

from glmspec.errors import FitError, MachineError, Problem
from glmspec.progress import listening
from glmspec.rows import workers
from glmspec.rows.blas import one_blas_thread
from glmspec.runner.machine import computing_on

forks = pytest.mark.skipif(not workers.CAN_FORK, reason="only Linux forks")


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(workers, "WORTH_PROCESSES_SECONDS", 1e-12)
    with computing_on(jobs=2):
        yield


def test_quick_work_stays_in_this_process(monkeypatch):
    monkeypatch.setattr(workers, "WORTH_PROCESSES_SECONDS", 60)
    assert set(workers.spread(lambda _: os.getpid(), range(20), "")) == {os.getpid()}


@forks
def test_closures_run_in_processes_with_one_core_each_and_answer_in_order(at_once):
    offset, heard = 100, []
    with listening(lambda *progress: heard.append(progress)):
        answers = workers.spread(lambda item: (item + offset, os.getpid(), workers.jobs.get()), range(50), "Items")
    assert [answer[0] for answer in answers] == list(range(100, 150))
    assert all(process != os.getpid() and jobs == 1 for _, process, jobs in answers[1:])
    assert heard[-1] == ("Items", 50, 50)


def test_one_job_means_one_process(at_once):
    with computing_on(jobs=1):
        assert set(workers.spread(lambda _: os.getpid(), range(5), "")) == {os.getpid()}


@forks
def test_the_first_error_wins_although_a_later_one_is_quicker(at_once):
    def work(item):
        if item:
            time.sleep(0.1 * (item == 1))
            raise FitError(Problem(f"item {item}"))

    with pytest.raises(FitError, match="item 1"):
        workers.spread(work, range(4), "")


@forks
def test_a_killed_process_is_a_clear_error(at_once):
    with pytest.raises(MachineError, match="--jobs 1"):
        workers.spread(lambda item: item and os.kill(os.getpid(), signal.SIGKILL), range(4), "")


@forks
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT])
def test_no_process_outlives_the_run(at_once, signal_number):
    started, starting = os.pipe()
    run = in_child(
        lambda: workers.spread(lambda item: item and os.write(starting, b".") and time.sleep(600), range(4), "")
    )
    os.close(starting)
    with os.fdopen(started, "rb") as pipe:
        assert pipe.read(2) == b".."
        os.kill(run, signal_number)
        assert exit_status(run) != 0
        # The pipe ends only when every process that has it open is gone.
        assert pipe.read() == b""


def test_every_blas_has_one_thread_and_gets_its_own_back():
    def threads():
        return {library["num_threads"] for library in threadpoolctl.threadpool_info() if library["user_api"] == "blas"}

    with one_blas_thread():
        libraries_are_loaded = threads()
    if not libraries_are_loaded:
        pytest.skip("this system's BLAS has no threads to limit")
    with threadpoolctl.threadpool_limits(2, "blas"):
        with one_blas_thread():
            assert threads() == {1}
        assert threads() == {2}
