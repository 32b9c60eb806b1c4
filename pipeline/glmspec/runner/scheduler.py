"""Connecting to a Dask cluster, and making sure that all of it runs the same glmspec."""

from __future__ import annotations

import functools
import importlib.util
import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from glmspec.errors import MachineError, Problem
from glmspec.runner.versions import release

if TYPE_CHECKING:
    from distributed import Client

    from glmspec.rows.cluster import Cluster

TIMEOUT_SECONDS = 10
_SAME_EVERYWHERE = "Install the same glmspec on the scheduler and on every worker as on this computer."


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    if importlib.util.find_spec("distributed") is None:
        raise MachineError(Problem("--scheduler needs Dask.", 'Install it with: pip install "dask[distributed]"'))
    from distributed import Client
    from distributed.comm import CommClosedError, resolve_address

    from glmspec.rows.cluster import Cluster

    # Dask would log tracebacks of what we explain ourselves.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # We send a source whole only while it is small enough.
    warnings.filterwarnings("ignore", "Sending large graph", UserWarning)
    try:
        # A client that fails on its address would hang when it is collected.
        resolve_address(address)
        client = Client(address, timeout=TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError, ImportError) as error:
        fix = "Check that `dask scheduler` runs there. An address looks like tcp://HOST:8786."
        raise MachineError(Problem(f"Can't reach a Dask scheduler at {address}: {error}", fix)) from None
    try:
        _require_ready(client, address)
        yield Cluster(client, functools.partial(_admit, release()))
    except CommClosedError:
        cause = f"The connection to the Dask scheduler at {address} was lost."
        raise MachineError(Problem(cause, "Check that it runs, and try again.")) from None
    finally:
        client.close()


def _require_ready(client: Client, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=TIMEOUT_SECONDS)
    except TimeoutError:
        cause = f"The Dask cluster at {address} has no workers."
        raise MachineError(Problem(cause, f"Start some with: dask worker {address}")) from None
    ask = _question()
    found = {f"worker at {worker}": theirs for worker, theirs in sorted(client.run(ask).items())}
    found[f"scheduler at {address}"] = client.run_on_scheduler(ask)
    for who, theirs in found.items():
        _require_same(who, theirs, release())


def _question() -> Callable[[], str | None]:
    # A nested function travels as code, so a machine without glmspec can answer too.
    def installed() -> str | None:
        try:
            from glmspec.runner import versions
        except ImportError:
            return None
        return versions.release()

    return installed


def _admit(ours: str) -> None:
    _require_same("worker that joined during the run", release(), ours)


def _require_same(who: str, theirs: str | None, ours: str) -> None:
    if theirs != ours:
        has = f"another version of glmspec: {theirs}" if theirs else "no glmspec"
        raise MachineError(Problem(f"The Dask {who} has {has}. This computer has {ours}.", _SAME_EVERYWHERE))
