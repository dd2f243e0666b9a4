"""Jobs, as their owners see them."""

import time
from collections.abc import Sequence
from itertools import accumulate, pairwise

import msgspec
import sqlalchemy as sa

from gec_grpc.api import OffsetUnit
from gec_grpc.errors import FailedPreconditionError, InvalidArgumentError, NotFoundError
from gec_grpc.markup.prose import Source, original_of
from gec_grpc.store import accounts
from gec_grpc.store.schema import jobs, pages, parts
from gec_grpc.text.offsets import length_in
from gec_grpc.v1 import gec_pb2 as pb

# For each account, of the jobs that it has neither cancelled nor let expire.
_MAX_JOBS = 10_000
_MAX_BYTES = 500 << 20
_SUMMARY = [
    jobs.c[name]
    for name in ("state", "pages", "pages_done", "pages_incomplete", "expires", "error")
]


def submit(
    db: sa.Connection,
    account: str,
    request: pb.CorrectRequest,
    sources: Sequence[Source],
    lifetime: float,
) -> pb.Job:
    """`request` has the options, and `sources` the text."""
    token, unit, options = (
        accounts.new_id(),
        OffsetUnit(request.offset_unit),
        request.SerializeToString(),
    )
    size = len(options) + sum(length_in(original_of(one), OffsetUnit.UTF8) for one in sources)
    accounts.lock(db, account)
    held = sa.select(sa.func.count(), sa.func.coalesce(sa.func.sum(jobs.c.size), 0))
    count, total = db.execute(held.where(jobs.c.account == account, jobs.c.size > 0)).one()
    if count >= _MAX_JOBS or total + size > _MAX_BYTES:
        raise FailedPreconditionError(
            f"an account holds up to {_MAX_JOBS} jobs and {_MAX_BYTES >> 20} MiB of their text; "
            "cancel those that you have fetched"
        )
    counts = (len(sources), 0, 0)
    row = (
        token,
        account,
        pb.JOB_STATE_RUNNING,
        size + 1,
        *counts,
        time.time() + lifetime,
        "",
        options,
    )
    db.execute(jobs.insert().values(row))
    spans = pairwise(accumulate((length_in(original_of(one), unit) for one in sources), initial=0))
    for number, (source, span) in enumerate(zip(sources, spans, strict=True)):
        values = (token, number, 0, 0, *span, msgspec.msgpack.encode(source))
        db.execute(parts.insert(), dict(zip(parts.c.keys(), values, strict=True)))
    return read(db, account, token)


def read(db: sa.Connection, account: str, token: str) -> pb.Job:
    own = jobs.c.id == accounts.checked_id(token, "job"), jobs.c.account == account
    if not (
        row := db.execute(sa.select(*_SUMMARY).where(*own, jobs.c.expires > time.time())).first()
    ):
        raise NotFoundError("there is no such job; it may have expired")
    return pb.Job(token=token, **row._asdict())


def read_page(db: sa.Connection, account: str, token: str, number: int) -> pb.JobPage:
    job = read(db, account, token)
    if not 0 <= number < job.pages:
        raise InvalidArgumentError(f"the job has pages 0 to {job.pages - 1}")
    page = db.scalar(sa.select(pages.c.page).where(pages.c.job == token, pages.c.number == number))
    if page is None:
        state = pb.JobState.Name(job.state)
        raise FailedPreconditionError(f"there is no result for that page; the job is in {state}")
    return pb.JobPage.FromString(page)


def cancel(db: sa.Connection, account: str, token: str) -> pb.Job:
    read(db, account, token)
    emptied = {"state": pb.JOB_STATE_CANCELLED, "size": 0, "request": b""}
    db.execute(jobs.update().where(jobs.c.id == token).values(emptied))
    for table in (parts, pages):
        db.execute(table.delete().where(table.c.job == token))
    return read(db, account, token)


def delete_expired(db: sa.Connection) -> None:
    db.execute(jobs.delete().where(jobs.c.expires <= time.time()))
