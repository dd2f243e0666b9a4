"""The whole corrector, in the process. The server and the command line are built on it."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from typing import NamedTuple, Self

from threadpoolctl import threadpool_limits

from gec_grpc import metrics
from gec_grpc.api import (
    DEFAULT_OPTIONS,
    DEFAULT_PROFILE,
    Correction,
    Info,
    Limits,
    Options,
    ProfileInfo,
)
from gec_grpc.backends.interface import DEADLINE
from gec_grpc.batching.admission import Throughput
from gec_grpc.batching.batcher import Batcher
from gec_grpc.batching.lanes import Lane, choose_lane
from gec_grpc.batching.scheduler import Job
from gec_grpc.config import Settings
from gec_grpc.errors import UnavailableError
from gec_grpc.markup.prose import Source, original_of, text_of
from gec_grpc.pipeline.assembly import assemble
from gec_grpc.pipeline.cache import VerdictCache
from gec_grpc.pipeline.checker import Verdict, check_batch
from gec_grpc.pipeline.documents import Finish, plan_document
from gec_grpc.pipeline.models import Models, OpenModel
from gec_grpc.pipeline.plan import Plan, Task
from gec_grpc.pipeline.preferences import NO_PREFERENCES, Preferences
from gec_grpc.pipeline.profiles import load_pipelines
from gec_grpc.pipeline.request import Policies, check_size, check_text
from gec_grpc.timing import timed_stage

# Past this many characters, splitting and assembling would stall an event loop.
LARGE_TEXT = 2_000
_LARGE_LIST = 50
_CHARACTERS_A_SECOND_A_CORE = 15_000
# A worker mostly waits for Triton.
_WORKERS_A_CORE_WITH_TRITON = 3
# In padded tokens.
_CPU_BATCH, _GPU_BATCH = 640, 2_048
_WARM_UP = "Це тестт. Даний тест. This is a tesst. So is this. To jest próba."
_TEXTS_AHEAD = 256
_CHARACTERS_AHEAD = 200_000


class _Pending(NamedTuple):
    plan: Plan
    finish: Finish
    known: dict[Task, Verdict]
    job: Job[Task, Verdict]

    def answer(self) -> Correction:
        checked = dict(zip(self.job.items, self.job.future.result(), strict=True))
        if not all(verdict.complete for verdict in checked.values()):
            metrics.DEGRADED_ANSWERS.labels(self.plan.options.profile or DEFAULT_PROFILE).inc()
        with timed_stage("assembly"):
            return self.finish(assemble(self.plan, self.known | checked))


class Engine:
    """Safe to share between threads; concurrent calls are batched. Failures raise `GecError`."""

    def __init__(
        self,
        settings: Settings | None = None,
        models: Models | None = None,
        *,
        profile: str | None = None,
    ) -> None:
        """With a `profile`, it loads no other, and so starts sooner."""
        settings = settings or Settings()
        threads, self._models = settings.thread_count, models or Models(settings)
        self._pipelines = load_pipelines(settings, self._models, profile)
        self._policies = Policies(self._pipelines)
        workers = threads * (_WORKERS_A_CORE_WITH_TRITON if settings.triton else 1)
        is_on_gpu = self._models.hardware.device == "cuda"
        batch_tokens = settings.batch_tokens or (_GPU_BATCH if is_on_gpu else _CPU_BATCH)
        self._cache = VerdictCache(settings.cache_megabytes)
        self.throughput = Throughput(workers, threads * _CHARACTERS_A_SECOND_A_CORE)
        # The heads are small, and BLAS threads would only spin on the encoder's cores.
        self._blas_limit = threadpool_limits(1, user_api="blas")
        self._batcher = Batcher(self._process, workers, batch_tokens)

    def correct(self, text: str, options: Options = DEFAULT_OPTIONS) -> Correction:
        pending = self._prepare(text, options)
        self._batcher.submit(pending.job)
        return pending.answer()

    def correct_many(
        self, texts: Iterable[str], options: Options = DEFAULT_OPTIONS
    ) -> Iterator[Correction]:
        """Answers in the order of `texts`. Much faster than one call for each."""
        queue: deque[_Pending] = deque()
        characters = 0
        try:
            for text in texts:
                lane = choose_lane(len(text), options.priority, is_backlog=bool(queue))
                queue.append(self._prepare(text, options, lane=lane))
                self._batcher.submit(queue[-1].job)
                characters += len(text)
                while len(queue) > _TEXTS_AHEAD or characters > _CHARACTERS_AHEAD:
                    characters -= len(queue[0].plan.text)
                    yield queue.popleft().answer()
            while queue:
                yield queue.popleft().answer()
        finally:
            for pending in queue:
                pending.job.future.cancel()

    async def correct_async(
        self,
        text: Source,
        options: Options = DEFAULT_OPTIONS,
        *,
        timeout: float | None = None,
        lane: Lane | None = None,
        preferences: Preferences = NO_PREFERENCES,
    ) -> Correction:
        """Cancelling the call, or passing `timeout` seconds, drops the work not yet started."""
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        lists = len(options.allowed_words) + len(options.protected_spans)
        is_large = len(original_of(text)) > LARGE_TEXT
        prepare = partial(self._prepare, text, options, deadline, lane, preferences)
        pending = await asyncio.to_thread(prepare) if is_large or lists > _LARGE_LIST else prepare()
        self._batcher.submit(pending.job)
        if not pending.job.future.done():
            await asyncio.wrap_future(pending.job.future)
        return await asyncio.to_thread(pending.answer) if is_large else pending.answer()

    def check_options(self, options: Options) -> None:
        self._policies.of(options)

    def warm_up(self) -> None:
        """Load now what would otherwise load with the first text that needs it."""
        for profile in self._pipelines:
            pending = self._prepare(_WARM_UP, Options(profile=profile))
            self._batcher.submit(pending.job)
            with suppress(UnavailableError):  # Triton may start after the gateway
                pending.job.future.result()
        self.throughput.reset()

    @property
    def models(self) -> Sequence[OpenModel]:
        return self._models.opened

    def info(self) -> Info:
        pipelines = [pipeline for own in self._pipelines.values() for pipeline in own]
        return Info(
            version("gec-grpc"),
            tuple(dict.fromkeys(model for p in pipelines for model in p.models)),
            tuple(dict.fromkeys(p.language.code for p in pipelines)),
            tuple(ProfileInfo(name, own[0].stages) for name, own in self._pipelines.items()),
            tuple(dict.fromkeys(rule for p in pipelines for rule in p.rule_infos.values())),
            Limits(),
        )

    def close(self) -> None:
        self._batcher.close()
        self._models.close()
        self._blas_limit.restore_original_limits()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prepare(
        self,
        source: Source,
        options: Options,
        deadline: float = math.inf,
        lane: Lane | None = None,
        preferences: Preferences = NO_PREFERENCES,
    ) -> _Pending:
        text = text_of(source)
        with timed_stage("splitting"):
            check_size(text)
            check_text(text)
            policies = self._policies.of(options, preferences)
            plan, finish = plan_document(source, options, policies)
        tasks = list(dict.fromkeys(task for one in plan.sentences for _, task in one.tasks))
        known = self._cache.get(tasks)
        missing = [task for task in tasks if task not in known]
        lengths = [task.length for task in missing]
        lane = lane or choose_lane(len(text), options.priority)
        return _Pending(plan, finish, known, Job(missing, lengths, lane, deadline))

    def _process(self, tasks: list[Task], deadline: float) -> list[Verdict]:
        started = time.perf_counter()
        with DEADLINE.set(deadline):
            verdicts = check_batch(tasks)
        self.throughput.record(sum(len(task.text) for task in tasks), time.perf_counter() - started)
        for task, verdict in zip(tasks, verdicts, strict=True):
            self._cache.put(task, verdict)
        return verdicts
