"""Playing batches of runs: in this process, on the local cores, or on a Dask cluster."""

from __future__ import annotations

import pickle
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from functools import cache
from importlib.metadata import version
from numbers import Integral
from typing import NamedTuple

import numpy as np

from riskproofs.analysis.general.arms import Arm
from riskproofs.bandits.experiment import Case
from riskproofs.errors import InputError
from riskproofs.parallel import cores, ordered_map

WORTH_PROCESSES = 0.5  # seconds of work
CONNECT_SECONDS, WORKER_SECONDS = 10, 600


class Batch(NamedTuple):
    case: int
    runs: range

    @property
    def name(self) -> str:
        return f"{self.case}-{self.runs.start}-{self.runs.stop}"


Played = Generator[tuple[Batch, np.ndarray], None, None]


def play(case: Case, seed: int, runs: range) -> np.ndarray:
    """Pull counts, as runs × checkpoints × arms. Run r has the r-th child stream of the seed."""
    policy, checkpoints = case.policy, case.checkpoints
    pulls = np.empty((len(runs), len(checkpoints), case.problem.n_arms), np.int64)
    for i, run in enumerate(runs):
        policy.start(np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(run,))))
        whole = policy.run(checkpoints)
        pulls[i] = _round_by_round(case) if whole is None else whole
    if (pulls.sum(axis=2) != checkpoints).any():
        raise InputError(f"{case.name}: the pulls that `run` returned do not add up to the rounds")
    return pulls


def _round_by_round(case: Case) -> list[list[int]]:
    policy, checkpoints, arms = case.policy, case.checkpoints, case.problem.arms
    rewards = [_rewards(*pair) for pair in zip(arms, policy.rng.spawn(len(arms)), strict=True)]
    counts, rows = [0] * len(arms), []
    for rounds in np.diff(checkpoints, prepend=0).tolist():
        for _ in range(rounds):
            arm = policy.select()
            if not ((type(arm) is int or isinstance(arm, Integral)) and 0 <= arm < len(arms)):
                raise InputError(
                    f"{type(policy).__name__}.select returned {arm!r}, "
                    f"not an arm from 0 to {len(arms) - 1}"
                )
            counts[arm] += 1
            policy.update(arm, next(rewards[arm]))
        rows.append(counts.copy())
    return rows


def _rewards(arm: Arm, rng: np.random.Generator) -> Iterator[float]:
    while True:
        yield from arm.sample(rng, 512).tolist()


def _play_packed(task: tuple[bytes, int, range]) -> np.ndarray:
    # Each task unpacks its own copy, so that a worker's threads share no state.
    return play(pickle.loads(task[0]), *task[1:])


def _pack(cases: Sequence[Case]) -> list[bytes]:
    import cloudpickle  # it can send a class from a script or a notebook

    return [cloudpickle.dumps(case) for case in cases]


def play_locally(
    cases: Sequence[Case], seed: int, batches: Sequence[Batch], jobs: int | None, seconds: float
) -> Played:
    if min(jobs or cores(), len(batches)) <= 1 or (jobs is None and seconds < WORTH_PROCESSES):
        for batch in batches:
            yield batch, play(cases[batch.case], seed, batch.runs)
        return
    packed = _pack(cases)
    tasks = [(packed[batch.case], seed, batch.runs) for batch in batches]
    yield from zip(batches, ordered_map(_play_packed, tasks, jobs), strict=True)


def play_on_dask(
    cases: Sequence[Case], seed: int, batches: Sequence[Batch], address: str
) -> Played:
    """Dask plays a lost worker's batches again elsewhere, from the same streams."""
    try:
        from distributed import Client, KilledWorker, as_completed
        from distributed.comm import resolve_address
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'riskproofs[dask]'") from None
    packed, ours = _pack(cases), versions()
    try:
        resolve_address(address)  # a client that fails on a malformed address hangs as it closes
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
            # Not `scatter`: data that is scattered dies with the worker that holds it.
            shared = [client.submit(bytes, case, pure=False) for case in packed]
            futures = {
                client.submit(_play_remotely, shared[x.case], seed, x.runs, ours, pure=False): x
                for x in batches
            }
            for future in as_completed(list(futures), loop=client.loop):
                pulls = future.result()
                yield futures.pop(future), pulls
                future.release()
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {address} has no workers") from None
        except (KilledWorker, CancelledError) as error:
            raise InputError(f"the Dask cluster at {address} failed: {error}") from None


def _play_remotely(case: bytes, seed: int, runs: range, wanted: dict[str, str]) -> np.ndarray:
    if versions() != wanted:
        raise InputError(f"a Dask worker has the versions {versions()}, not {wanted}")
    return _play_packed((case, seed, runs))


@cache
def versions() -> dict[str, str]:
    """Of the code that the numbers depend on."""
    return {name: version(name) for name in ("riskproofs", "numpy", "numba", "scipy")}
