"""The parts of a gateway that its ports share."""

from typing import NamedTuple

from gec_grpc.api import Info
from gec_grpc.config import Settings
from gec_grpc.engine import Engine
from gec_grpc.server.callers import Callers
from gec_grpc.server.checking import Checking
from gec_grpc.server.records import Recorder
from gec_grpc.server.service import GecService
from gec_grpc.server.stored.accounts import AccountMethods
from gec_grpc.server.stored.jobs import JobMethods
from gec_grpc.server.stored.link import Link
from gec_grpc.server.stored.methods import StoredMethods
from gec_grpc.server.stored.runner import JobRunner


class Parts(NamedTuple):
    info: Info
    checking: Checking
    service: GecService
    stored: StoredMethods
    runner: JobRunner


def make_parts(engine: Engine, settings: Settings, recorder: Recorder, link: Link) -> Parts:
    info, callers = engine.info(), Callers(link, settings)
    checking = Checking(engine, settings.queue_seconds, recorder, callers)
    runner = JobRunner(link, engine, checking, settings)
    stored = StoredMethods(
        callers,
        AccountMethods(link, callers, info, settings.open_registration),
        JobMethods(link, engine, runner.lifetime, runner.wake),
    )
    return Parts(info, checking, GecService(checking, info), stored, runner)
