"""A cache of verdicts, bounded by their size in memory."""

import threading
from collections.abc import Sequence

from cachetools import LRUCache

from gec_grpc import metrics
from gec_grpc.pipeline.checker import Verdict
from gec_grpc.pipeline.plan import Task
from gec_grpc.pipeline.request import Policy

# Estimates in bytes.
_ENTRY = 1_100
_FINDING = 450
_SPAN = 130


class VerdictCache:
    """It lives as long as the models do, so a key's pipeline stands for the model version."""

    def __init__(self, megabytes: int) -> None:
        self._entries: LRUCache[Task, tuple[Verdict, int]] = LRUCache(
            megabytes << 20, getsizeof=lambda entry: entry[1]
        )
        self._lock = threading.Lock()

    def get(self, tasks: Sequence[Task]) -> dict[Task, Verdict]:
        with self._lock:
            found = {task: entry[0] for task in tasks if (entry := self._entries.get(task))}
        metrics.series(metrics.SENTENCES, "hit").inc(len(found))
        metrics.series(metrics.SENTENCES, "miss").inc(len(tasks) - len(found))
        return found

    def put(self, task: Task, verdict: Verdict) -> None:
        findings = sum(map(len, verdict.sites)) + len(verdict.remarks) + len(verdict.skipped)
        size = _ENTRY + 4 * len(task.text) + _FINDING * findings + _SPAN * len(task.protected)
        if verdict.complete and size <= self._entries.maxsize:
            # The digest stands for the word lists, which may be large.
            policy = Policy(task.policy.pipeline, task.policy.min_confidence, task.policy.digest)
            with self._lock:
                self._entries[Task(*task[:-1], policy)] = verdict, size
