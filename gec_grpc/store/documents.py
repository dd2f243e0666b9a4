"""An account's saved documents."""

import time

import sqlalchemy as sa

from gec_grpc.api import MAX_TEXT_CODE_POINTS, Format
from gec_grpc.errors import ConflictError, InvalidArgumentError, NotFoundError
from gec_grpc.store import accounts
from gec_grpc.store.schema import documents
from gec_grpc.v1 import gec_pb2 as pb

_MAX_DOCUMENTS = 1_000
_MAX_TITLE = 200
_SUMMARY = [documents.c[name] for name in ("id", "title", "format", "revision", "saved")]


def save(db: sa.Connection, account: str, document: pb.Document) -> pb.Document:
    for name, most in (("title", _MAX_TITLE), ("text", MAX_TEXT_CODE_POINTS)):
        if len(getattr(document, name)) > most:
            raise InvalidArgumentError(f"a document's {name} has up to {most} code points")
    if document.format not in Format:
        raise InvalidArgumentError("format is unknown; choose plain text, Markdown or HTML")
    accounts.lock(db, account)
    values = {name: getattr(document, name) for name in ("title", "text", "format")}
    values["saved"] = time.time()
    if not (identifier := document.id):
        identifier = accounts.new_id()
        db.execute(documents.insert().values(id=identifier, account=account, revision=1, **values))
        accounts.check_room(db, documents, account, _MAX_DOCUMENTS)
    elif read(db, account, identifier).revision == document.revision:
        own = documents.update().where(_is(account, identifier))
        db.execute(own.values(revision=document.revision + 1, **values))
    else:
        raise ConflictError("the document was saved elsewhere since you opened it")
    return read(db, account, identifier)


def read(db: sa.Connection, account: str, identifier: str) -> pb.Document:
    query = sa.select(*_SUMMARY, documents.c.text).where(_is(account, identifier))
    if not (row := db.execute(query).first()):
        raise NotFoundError("there is no such document")
    return pb.Document(**row._asdict())


def listed(db: sa.Connection, account: str) -> list[pb.Document]:
    own = sa.select(*_SUMMARY).where(documents.c.account == account)
    rows = db.execute(own.order_by(documents.c.saved.desc()))
    return [pb.Document(**row._asdict()) for row in rows]


def delete(db: sa.Connection, account: str, identifier: str) -> None:
    if not db.execute(documents.delete().where(_is(account, identifier))).rowcount:
        raise NotFoundError("there is no such document")


def _is(account: str, identifier: str) -> sa.ColumnElement[bool]:
    is_named = documents.c.id == accounts.checked_id(identifier, "document")
    return is_named & (documents.c.account == account)
