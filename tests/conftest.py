import pytest
from hypothesis import HealthCheck, settings

from gec_grpc.client import Client
from gec_grpc.engine import Engine
from tests.gateway import run_gateway

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def engine():
    with Engine() as engine:
        yield engine


@pytest.fixture(scope="session")
def gateway():
    with run_gateway() as gateway:
        yield gateway


@pytest.fixture(scope="session")
def client(gateway):
    with Client(gateway.address) as client:
        yield client
