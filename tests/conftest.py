import pytest
from hypothesis import HealthCheck, settings

from gec_grpc.cli.main import main
from gec_grpc.client import Client
from gec_grpc.engine import Engine
from tests.gateway import run_gateway
from tests.storage import run_postgres

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=10_000
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def data_home(tmp_path_factory):
    """No gateway of the tests may work on the user's own database."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(folder := tmp_path_factory.mktemp("data")))
        yield folder


@pytest.fixture(scope="session")
def postgres():
    with run_postgres() as server:
        yield server


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def new_database(request, tmp_path_factory):
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_database
    return lambda: str(tmp_path_factory.mktemp("database") / "gec.sqlite")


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


@pytest.fixture(scope="session")
def flan(tmp_path_factory):
    """Real weights in mT5's architecture, from Hugging Face."""
    pytest.importorskip("torch", reason="needs the train extra")
    folder = tmp_path_factory.mktemp("flan")
    flags = ["--prompt", "Fix grammar:", "--output", str(folder)]
    assert main(["model", "import", "google/flan-t5-small", *flags]) == 0
    return folder
