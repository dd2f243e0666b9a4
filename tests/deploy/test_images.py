"""The images' install steps, and the manifests' own commands, probes and queries on them."""

import json
import subprocess
from contextlib import contextmanager, suppress
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest

from gec_grpc.api import Options
from gec_grpc.client import Client
from gec_grpc.server.health import READY
from loadtests.k6 import Generator, Load
from tests.deploy.image import Image
from tests.deploy.manifests import find, needs, write_rules
from tests.gateway import run_server
from tests.processes import free_port, run_process, wait_for
from tests.test_cases import TEXTS
from tests.test_health import is_serving
from tests.triton import Triton, running

pytestmark = needs("kubectl", "prometheus", "k6")
TEXT, FIXED = "Я знаю що мій компютер в Львові.", "Я знаю, що мій комп'ютер у Львові."


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    """Each one's entry point and variables. Nothing may write in them afterwards."""
    image, built = Image(tmp_path_factory.mktemp("opt")), {}
    for name in ("gateway", "triton"):
        image.build(f"{name}.Dockerfile", DEVICE="cpu")
        built[name] = image.entrypoint, image.env | {"HOME": str(image.folder)}
    files = image.files()
    yield built
    assert image.files() == files


def container(overlay, name):
    (deployment,) = find(overlay, "Deployment", name)
    return deployment["spec"]["template"]["spec"]["containers"][0]


@contextmanager
def gateway_pod(images, overlay, **variables):
    """Only addresses and the wait at the end differ from the manifest's."""
    (entrypoint, env), spec = images["gateway"], container(overlay, "gec-gateway")
    (config,) = find(overlay, "ConfigMap", spec["envFrom"][0]["configMapRef"]["name"])
    own = {"GEC_PORT": "0", "GEC_METRICS_PORT": "0", "GEC_SHUTDOWN_DELAY_SECONDS": "0"}
    with run_server([*entrypoint, *spec["args"]], env | config["data"] | own | variables) as pod:
        for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
            assert pod.get(spec[probe]["httpGet"]["path"])[0] == 200
        yield pod
    assert pod.process.returncode == 0
    assert all(json.loads(line)["level"] == "INFO" for line in pod.log)


def test_the_cpu_overlays_gateway_serves_without_torch(images):
    with gateway_pod(images, "overlays/cpu") as pod, Client(pod.address) as client:
        assert client.correct(TEXT, Options(profile="thorough")).corrected_text == FIXED
    env = images["gateway"][1]
    command = ["gec-grpc", "correct", "--text", TEXT]
    assert subprocess.check_output(command, env=env).decode() == f"{FIXED}\n"
    assert subprocess.run(["python3", "-c", "import torch"], env=env).returncode != 0


def queries():
    (config,) = find("overlays/gpu", "ConfigMap", "gec-dashboard")
    panels = json.loads(config["data"]["gec-grpc.json"])["panels"]
    for target in (target for panel in panels for target in panel.get("targets", ())):
        if "nv_gpu_" not in target["expr"]:
            yield target["expr"].replace("$namespace", "gec").replace("$__rate_interval", "1m")
    for scaler in find("overlays/gpu", "ScaledObject"):
        yield from (trigger["metadata"]["query"] for trigger in scaler["spec"]["triggers"])


@contextmanager
def run_prometheus(folder, targets):
    """With the labels that the PodMonitor gives. Yields a function that runs a query."""
    jobs = [
        {
            "job_name": job,
            "static_configs": [{"targets": [at], "labels": {"namespace": "gec", "pod": job}}],
        }
        for job, at in targets.items()
    ]
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["rules.yaml"],
        "scrape_configs": jobs,
    }
    write_rules(folder / "rules.yaml")
    (folder / "config").write_text(json.dumps(config))
    address = f"127.0.0.1:{free_port()}"
    flags = [f"--config.file={folder}/config", f"--storage.tsdb.path={folder}/data"]

    def query(expression):
        with urlopen(f"http://{address}/api/v1/query?{urlencode({'query': expression})}") as page:
            return [float(one["value"][1]) for one in json.load(page)["data"]["result"]]

    def is_scraping():
        with suppress(URLError):
            return query("sum(up)") == [len(targets)]

    with run_process(["prometheus", *flags, f"--web.listen-address={address}"], folder / "log"):
        wait_for(is_scraping, 60)
        yield query


def test_every_query_has_data_under_load_on_the_gpu_overlays_commands(images, tmp_path):
    entrypoint, env = images["triton"]
    command = [*entrypoint, *container("overlays/gpu", "gec-triton")["args"], "--device=cpu"]
    with (
        running(Triton(tmp_path, command, env=env)) as triton,
        gateway_pod(images, "overlays/gpu", GEC_TRITON=f"dns:///{triton.address}") as gateway,
        run_prometheus(
            tmp_path, {"gec-gateway": gateway.metrics_address, "gec-triton": triton.metrics_address}
        ) as query,
    ):
        assert is_serving(triton, READY)
        results = Generator(TEXTS).run(
            gateway.address,
            calls=Load(10, 6, callers=60),
            streams=Load(1, 6, 5, stream=True, profile="fluency", callers=6),
        )
        assert all(r.answered.count and not r.failed + r.unsent for r in results.values())
        assert not gateway.metric("gec_degraded_answers_total")
        expressions = [*queries()]
        assert len(expressions) > 30
        # NaN, which a quotient of nothing gives, is no data either.
        assert [e for e in expressions if not any(value >= 0 for value in query(e))] == []
