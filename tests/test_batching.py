import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_grpc.api import Priority
from gec_grpc.batching.admission import Admission, Throughput
from gec_grpc.batching.batcher import Batcher
from gec_grpc.batching.scheduler import Job, Scheduler
from gec_grpc.errors import OverloadedError


def schedule(*jobs, budget=100):
    scheduler = Scheduler(budget)
    for one in jobs:
        scheduler.add(one)
    return scheduler


def job(*lengths, **options):
    return Job(lengths, lengths, **options)


@given(st.lists(st.tuples(st.lists(st.integers(1, 150), min_size=1), st.sampled_from(Priority))))
def test_every_sentence_runs_once_within_the_budget(requests):
    jobs = [job(*lengths, priority=priority) for lengths, priority in requests]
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
    scheduler = schedule(job(*[20] * 1_000))
    scheduler.next_batch(0)
    scheduler.add(small := job(20))
    assert (small, 0) in scheduler.next_batch(0) + scheduler.next_batch(0)


def test_bulk_work_yields_but_is_not_starved():
    bulk, interactive = job(*[50] * 100, priority=Priority.BULK), job(*[50] * 100)
    scheduler = schedule(bulk, interactive)
    owners = [scheduler.next_batch(0)[0][0] for _ in range(20)]
    assert 0 < owners.count(bulk) < owners.count(interactive) / 2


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


def test_admission_holds_seconds_of_work_but_an_idle_server_takes_anything():
    admission = Admission(Throughput(workers=1, initial_rate=1_000), seconds=10)
    huge = admission.admit(100_000)
    with pytest.raises(OverloadedError):
        admission.admit(2_000)
    admission.release(huge)
    admission.admit(4_000)
    admission.admit(4_000)
    with pytest.raises(OverloadedError):
        admission.admit(4_000)


def test_a_queue_full_of_documents_keeps_a_little_room_for_small_requests():
    admission = Admission(Throughput(workers=1, initial_rate=1_000), seconds=10)
    admission.admit(100_000)
    rooms = [admission.admit(200), asyncio.run(admission.wait(200, share=0.5))]
    with pytest.raises(OverloadedError):
        admission.admit(200)
    admission.release(rooms[0])
    assert admission.admit(200) == rooms[0]
