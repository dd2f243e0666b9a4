"""`gec-grpc account`. It works on the database itself, so no gateway needs to run."""

import sys
from argparse import Namespace
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from gec_grpc.config import load_settings
from gec_grpc.store import accounts, feedback
from gec_grpc.store.database import Database


def run(arguments: Namespace) -> int:
    settings = load_settings(arguments.config, {"database": arguments.database})
    with closing(Database(settings.database)) as database:
        match arguments.action:
            case "create":
                _show_key(database.run(accounts.create, arguments.name, arguments.rate))
            case "add-key":
                _show_key(database.run(accounts.add_key, arguments.name))
            case "list":
                _list(database)
            case "revoke":
                database.run(accounts.revoke, arguments.name, arguments.key)
            case "set-rate":
                database.run(accounts.set_rate, arguments.name, arguments.rate)
            case "export":
                _export(database, arguments.name, arguments.output)
            case "delete":
                database.run(accounts.delete, arguments.name)
    return 0


def _show_key(key: str) -> None:
    print(key)
    print(f"Its id is {accounts.key_id(key)}. It cannot be shown again.", file=sys.stderr)


def _list(database: Database) -> None:
    for account, keys in database.run(accounts.listed):
        rate = account.characters_a_minute
        print(f"{account.name}: {f'{rate} characters a minute' if rate else 'no rate limit'}")
        for key, made in keys.items():
            print(f"  key {key}, made {datetime.fromtimestamp(made, UTC):%Y-%m-%d}")


def _export(database: Database, name: str, folder: Path) -> None:
    account = database.run(accounts.named, name).id
    pages = [database.run(feedback.export, account, "")]
    while token := pages[-1].next_page_token:
        pages.append(database.run(feedback.export, account, token))
    pairs = [pair for page in pages for pair in page.pairs]
    folder.mkdir(parents=True, exist_ok=True)
    for side in ("source", "target"):
        lines = (" ".join(getattr(pair, side).splitlines()) + "\n" for pair in pairs)
        (folder / f"{side}.txt").write_text("".join(lines), encoding="utf-8")
    print(f"Wrote {len(pairs)} pairs to {folder}", file=sys.stderr)
