import asyncio
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_grpc.batching.admission import Admission, Throughput
from gec_grpc.batching.batcher import Batcher
from gec_grpc.batching.lanes import Lane
from gec_grpc.batching.scheduler import Job, Scheduler
from gec_grpc.errors import OverloadedError


def schedule(*jobs, budget=100):
    scheduler = Scheduler(budget)
    for one in jobs:
        scheduler.add(one, 0)
    return scheduler


def job(*lengths, **options):
    return Job(lengths, lengths, **options)


@given(st.lists(st.tuples(st.lists(st.integers(1, 150), min_size=1), st.sampled_from(Lane))))
def test_every_sentence_runs_once_within_the_budget(requests):
    jobs = [job(*lengths, lane=lane) for lengths, lane in requests]
    scheduler, seen = schedule(*jobs), []
    while scheduler.waiting:
        batch = scheduler.next_batch(0)
        assert len(batch) == 1 or len(batch) * max(j.lengths[i] for j, i in batch) <= 100
        seen += [(id(j), i) for j, i in batch]
    assert sorted(seen) == sorted((id(j), i) for j in jobs for i in range(len(j.items)))


def test_a_batch_groups_like_lengths_across_requests():
    batch = schedule(job(10), job(50), job(11), job(48), job(9), budget=60).next_batch(0)
    assert sorted(j.lengths[i] for j, i in batch) == [9, 10, 11]


def test_a_small_request_passes_a_large_one():
    scheduler = schedule(job(*[20] * 1_000, lane=Lane.LARGE))
    scheduler.next_batch(0)
    scheduler.add(small := job(20), 0)
    assert (small, 0) in scheduler.next_batch(0) + scheduler.next_batch(0)


def test_bulk_work_yields_but_is_not_starved():
    bulk, interactive = job(*[50] * 100, lane=Lane.BULK), job(*[50] * 100, lane=Lane.LARGE)
    scheduler = schedule(bulk, interactive)
    owners = [scheduler.next_batch(0)[0][0] for _ in range(20)]
    assert 0 < owners.count(bulk) < owners.count(interactive) / 2


def test_like_jobs_end_in_order_and_a_short_one_passes_long_ones():
    jobs = [job(*[20] * 200, lane=Lane.LARGE) for _ in range(3)]
    scheduler = schedule(*jobs)
    while jobs[0].waiting:
        scheduler.next_batch(0)
    assert len(jobs[2].waiting) == 200
    scheduler.add(short := job(*[20] * 5, lane=Lane.LARGE), 0)
    assert {owner for owner, _ in scheduler.next_batch(0)} == {short}


def test_bulk_batches_shrink_while_small_requests_are_about():
    scheduler = schedule(job(*[10] * 100, lane=Lane.BULK), job(10))
    assert [len(scheduler.next_batch(now)) for now in (0, 1, 60)] == [1, 1, 10]


def test_a_cancelled_job_at_the_back_of_a_lane_is_not_kept():
    scheduler = schedule(job(*[50] * 100), huge := job(*[50] * 1_000))
    scheduler.next_batch(0)
    huge.future.cancel()
    scheduler.next_batch(5)
    assert scheduler.dropped == [huge]


def test_a_small_request_runs_while_every_worker_is_in_bulk_work():
    entered, gate = threading.Semaphore(0), threading.Event()

    def process(items, _):
        if items == ["bulk"]:
            entered.release()
            gate.wait()
        return items

    batcher = Batcher(process, workers=2, batch_tokens=1)
    batcher.submit(bulk := Job(["bulk"] * 5, [1] * 5, Lane.BULK))
    assert entered.acquire(timeout=60) and entered.acquire(timeout=60)
    batcher.submit(small := Job(["small"], [1]))
    assert small.future.result(60) == ["small"]
    assert not entered.acquire(blocking=False)
    gate.set()
    batcher.close()
    assert len(bulk.future.result()) == 5


def test_expired_and_cancelled_jobs_are_dropped():
    expired, cancelled, live = job(5, deadline=10), job(5), job(5, deadline=12)
    scheduler = schedule(expired, cancelled, live)
    cancelled.future.cancel()
    assert scheduler.next_batch(11) == [(live, 0)]
    assert (scheduler.dropped, scheduler.waiting) == ([expired, cancelled], 0)


def test_one_bad_item_does_not_fail_its_batch():
    batcher = Batcher(
        lambda items, _: [12 // item for item in items], workers=1, batch_tokens=1_000
    )
    jobs = [Job([i % 4], [1]) for i in range(200)]
    for one in jobs:
        batcher.submit(one)
    batcher.close()
    assert all(isinstance(one.future.exception(), ZeroDivisionError) for one in jobs[::4])
    assert [one.future.result() for one in jobs[1:4]] == [[12], [6], [4]]


@pytest.fixture
def admission():
    return Admission(Throughput(workers=1, initial_rate=1_000), seconds=10)


def test_admission_holds_seconds_of_work_but_an_idle_server_takes_anything(admission):
    huge = admission.admit(100_000, Lane.LARGE)
    with pytest.raises(OverloadedError):
        admission.admit(2_000, Lane.LARGE)
    admission.release(huge)
    admission.admit(4_000, Lane.LARGE)
    admission.admit(4_000, Lane.LARGE)
    with pytest.raises(OverloadedError):
        admission.admit(4_000, Lane.LARGE)


def test_a_queue_full_of_bulk_work_keeps_a_little_room_for_each_other_kind(admission):
    admission.admit(100_000, Lane.BULK)
    with pytest.raises(OverloadedError):
        admission.admit(500, Lane.BULK)
    rooms = [admission.admit(200, Lane.SMALL) for _ in range(2)]
    admission.admit(5_000, Lane.LARGE)
    asyncio.run(admission.wait(5_000, Lane.LARGE))
    with pytest.raises(OverloadedError):
        admission.admit(200, Lane.SMALL)
    admission.release(rooms[0])
    assert admission.admit(200, Lane.SMALL) == rooms[0]


def test_streams_and_calls_share_one_limit(admission):
    asyncio.run(admission.wait(9_000, Lane.BACKLOG))
    admission.admit(600, Lane.LARGE)
    with pytest.raises(OverloadedError):
        admission.admit(600, Lane.LARGE)


def test_a_call_that_would_miss_its_deadline_is_refused_at_once(admission):
    admission.admit(1_000, Lane.BULK)
    admission.admit(4_000, Lane.LARGE, timeout=1)
    with pytest.raises(OverloadedError, match="deadline"):
        admission.admit(4_000, Lane.LARGE, timeout=5)
    # Other lanes are no obstacle, and a short job passes a long one.
    admission.admit(100, Lane.SMALL, timeout=0.1)
    admission.admit(1_100, Lane.LARGE, timeout=5)
