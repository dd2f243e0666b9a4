"""Jobs, as gateways share out their parts. A part that is done twice is stored once."""

import time
from collections.abc import Collection
from typing import NamedTuple

import msgspec
import sqlalchemy as sa

from gec_grpc.markup.prose import Prose, Source
from gec_grpc.store.schema import jobs, pages, parts
from gec_grpc.v1 import gec_pb2 as pb


class Claim(NamedTuple):
    job: str
    number: int
    attempt: int
    account: str
    request: pb.CorrectRequest
    # In the request's unit.
    span: tuple[int, int]
    source: Source


def claim(db: sa.Connection, lease: float, resting_accounts: Collection[str]) -> Claim | None:
    """Early parts go first, so a short job does not wait for a long one."""
    now = time.time()
    wanted = parts.c.due <= now, jobs.c.expires > now, jobs.c.account.not_in(resting_accounts)
    first = (
        sa.select(parts.c.job, parts.c.number).join(jobs).where(*wanted).order_by(parts.c.number)
    )
    found = db.execute(first.limit(1).with_for_update(of=parts, skip_locked=True)).first()
    if not found:
        return None
    taken = parts.update().where(_is(*found)).values(due=now + lease, attempts=parts.c.attempts + 1)
    part = db.execute(taken.returning(parts)).one()
    job = db.execute(jobs.select().where(jobs.c.id == part.job)).one()
    request = pb.CorrectRequest.FromString(job.request)
    source = msgspec.msgpack.decode(part.source, type=str | Prose)
    span = part.start, part.stop
    return Claim(part.job, part.number, part.attempts, job.account, request, span, source)


def hold(db: sa.Connection, claim: Claim, seconds: float) -> bool:
    """Keep others off the part for so long. False if it is no longer this claim's."""
    own = parts.update().where(_is(claim.job, claim.number), parts.c.attempts == claim.attempt)
    return bool(db.execute(own.values(due=time.time() + seconds)).rowcount)


def finish(db: sa.Connection, claim: Claim, page: pb.JobPage, lifetime: float) -> None:
    # The job's row is locked before its parts, as when it is cancelled.
    job = jobs.update().where(jobs.c.id == claim.job)
    db.execute(job.values(state=jobs.c.state))
    if not db.execute(parts.delete().where(_is(claim.job, claim.number))).rowcount:
        return
    db.execute(pages.insert().values((claim.job, claim.number, page.SerializeToString())))
    done = jobs.c.pages_done + 1
    db.execute(
        job.values(
            pages_done=done,
            pages_incomplete=jobs.c.pages_incomplete + int(bool(page.result.skipped)),
            state=sa.case((done == jobs.c.pages, pb.JOB_STATE_DONE), else_=jobs.c.state),
            expires=time.time() + lifetime,
        )
    )


def fail(db: sa.Connection, claim: Claim, reason: str) -> None:
    running = jobs.update().where(jobs.c.id == claim.job, jobs.c.state == pb.JOB_STATE_RUNNING)
    db.execute(running.values(state=pb.JOB_STATE_FAILED, error=f"page {claim.number}: {reason}"))
    db.execute(parts.delete().where(parts.c.job == claim.job))


def _is(job: str, number: int) -> sa.ColumnElement[bool]:
    return (parts.c.job == job) & (parts.c.number == number)
