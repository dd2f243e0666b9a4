"""The edits that an account accepted or rejected, and the training pairs that they make."""

from hashlib import sha256
from itertools import groupby

import sqlalchemy as sa

from gec_grpc.store import accounts, preferences
from gec_grpc.store.schema import feedback
from gec_grpc.text.edits import Replacement, apply_edits
from gec_grpc.v1 import gec_pb2 as pb

_MAX_VERDICTS = 100_000
_PAIRS_A_PAGE = 100


def record(
    db: sa.Connection,
    account: str,
    sentence: str,
    edit: Replacement,
    key: tuple[str, str],
    accepted: bool,
) -> bool:
    """Whether the edit, which `key` names in any sentence, is muted now."""
    accounts.lock(db, account)
    identity = (account, sha256(sentence.encode()).hexdigest(), *edit)
    same = (column == value for column, value in zip(feedback.primary_key, identity, strict=True))
    db.execute(feedback.delete().where(*same))
    db.execute(feedback.insert().values((*identity, accepted, sentence)))
    accounts.check_room(db, feedback, account, _MAX_VERDICTS)
    return preferences.count_verdict(db, account, key, accepted)


def export(db: sa.Connection, account: str, page_token: str) -> pb.ExportFeedbackResponse:
    own, digest = feedback.c.account == account, feedback.c.digest
    later = sa.select(digest).distinct().where(own, digest > page_token).order_by(digest)
    digests = db.scalars(later.limit(_PAIRS_A_PAGE)).all()
    chosen = feedback.select().where(own, digest.in_(digests))
    rows = db.execute(chosen.order_by(digest, feedback.c.start, feedback.c.stop))
    page = pb.ExportFeedbackResponse()
    for sentence, verdicts in groupby(rows, lambda row: row.sentence):
        edits: list[Replacement] = []
        for row in verdicts:
            is_free = not edits or (edits[-1][1] <= row.start and edits[-1][0] < row.stop)
            if row.accepted and is_free:
                edits.append((row.start, row.stop, row.replacement))
        page.pairs.add(source=sentence, target=apply_edits(sentence, edits))
    if len(digests) == _PAIRS_A_PAGE:
        page.next_page_token = digests[-1]
    return page
