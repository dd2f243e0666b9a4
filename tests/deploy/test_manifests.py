"""A real API server judges the manifests. No pod runs."""

import json
import os
import subprocess
from contextlib import ExitStack

import pytest
import trustme
from cloudcoil.models.keda.v1alpha1 import ScaledObjectSpec
from cloudcoil.models.prometheus_operator.v1 import PodMonitorSpec, PrometheusRuleSpec

from tests.deploy.manifests import K8S, find, needs, render
from tests.processes import free_port, run_process, wait_for

pytestmark = needs("etcd", "kube-apiserver", "kubectl")
STRICT = ("--validate=strict", "--warnings-as-errors")
CUSTOM = [
    ("keda.sh", "v1alpha1", "ScaledObject", ScaledObjectSpec),
    ("monitoring.coreos.com", "v1", "PodMonitor", PodMonitorSpec),
    ("monitoring.coreos.com", "v1", "PrometheusRule", PrometheusRuleSpec),
]


def structural(schema, shared):
    """A JSON schema in the form that Kubernetes takes: no references, and one type a field."""
    if "$ref" in schema:
        return structural(shared[schema["$ref"].rpartition("/")[2]], shared)
    if "anyOf" in schema:
        first, *others = (one for one in schema["anyOf"] if one.get("type") != "null")
        return {"x-kubernetes-int-or-string": True} if others else structural(first, shared)
    kept = {key: schema[key] for key in ("type", "enum", "pattern", "required") if key in schema}
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            kept[key] = structural(schema[key], shared)
    if properties := schema.get("properties"):
        kept["properties"] = {name: structural(one, shared) for name, one in properties.items()}
    return kept


def definition(group, version, kind, model):
    spec, plural = model.model_json_schema(), f"{kind.lower()}s"
    schema = {"type": "object", "properties": {"spec": structural(spec, spec["$defs"])}}
    served = {"name": version, "served": True, "storage": True}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [served | {"schema": {"openAPIV3Schema": schema}}],
        },
    }


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    store, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    port, key, token = free_port(), folder / "accounts.key", os.urandom(16).hex()
    trustme.CA(key_type=trustme.KeyType.RSA).private_key_pem.write_to_path(key)
    (folder / "tokens").write_text(f"{token},admin,admin,system:masters\n")
    etcd = [
        *("etcd", f"--data-dir={folder}/etcd", "--unsafe-no-fsync", f"--listen-peer-urls={peer}"),
        *(f"--listen-client-urls={store}", f"--advertise-client-urls={store}"),
    ]
    server = [
        *("kube-apiserver", f"--etcd-servers={store}", f"--cert-dir={folder}"),
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={port}"),
        *(f"--token-auth-file={folder}/tokens", "--endpoint-reconciler-type=none"),
        *(f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}"),
        *("--service-account-issuer=test", "--service-cluster-ip-range=10.0.0.0/24"),
    ]

    def run(*arguments, document=None):
        command = ["kubectl", f"--kubeconfig={os.devnull}", f"--cache-dir={folder}/cache"]
        command += [f"--server=https://127.0.0.1:{port}", f"--token={token}"]
        command += [f"--certificate-authority={folder}/apiserver.crt", *arguments]
        return subprocess.run(command, input=json.dumps(document), capture_output=True, text=True)

    with ExitStack() as stack:
        for command in (etcd, server):
            stack.enter_context(run_process(command, folder / f"{command[0]}.log"))
        wait_for(lambda: run("get", "--raw=/readyz").returncode == 0, 120)
        yield run


def assert_accepted(result):
    assert (result.returncode, result.stderr) == (0, "")


@pytest.fixture(scope="module")
def add_ons(kubectl):
    """The CPU overlay goes in first, since it must need none of them."""
    assert_accepted(kubectl("apply", *STRICT, "-k", K8S / "overlays/cpu"))
    for custom in CUSTOM:
        assert_accepted(kubectl("create", "-f", "-", document=definition(*custom)))
    assert_accepted(kubectl("wait", "--for=condition=Established", "crd", "--all"))


@pytest.mark.parametrize("folder", ["overlays/cpu", "overlays/gpu", "examples/own-model"])
def test_an_overlay_is_accepted(kubectl, add_ons, folder):
    assert_accepted(kubectl("apply", *STRICT, "-k", K8S / folder))


@pytest.mark.parametrize("component", sorted(path.name for path in K8S.glob("components/*")))
def test_a_component_fits_the_cpu_overlay(kubectl, add_ons, tmp_path, component):
    source = os.path.relpath(K8S, tmp_path)
    parts = {
        "namespace": "gec",
        "resources": [f"{source}/overlays/cpu"],
        "components": [f"{source}/components/{component}"],
    }
    (tmp_path / "kustomization.yaml").write_text(json.dumps(parts))
    assert_accepted(kubectl("apply", *STRICT, "--dry-run=server", "-k", tmp_path))


@pytest.mark.parametrize(
    ("kind", "right", "wrong", "cause"),
    [
        ("Deployment", "readOnlyRootFilesystem", "readOnlyRoot", "unknown field"),
        ("Deployment", '"runAsNonRoot": true', '"runAsNonRoot": false', "PodSecurity"),
        ("ScaledObject", "minReplicaCount", "minReplicas", "unknown field"),
        ("PodMonitor", '"15s"', '"often"', "should match"),
        ("PrometheusRule", '"for"', '"during"', "unknown field"),
    ],
)
def test_the_server_would_notice_a_mistake(kubectl, add_ons, kind, right, wrong, cause):
    document = json.loads(json.dumps(find("overlays/gpu", kind)[0]).replace(right, wrong))
    document["metadata"]["name"] = "mistaken"
    result = kubectl("create", *STRICT, "--dry-run=server", "-f", "-", document=document)
    assert result.returncode != 0 and cause in result.stderr


def test_selectors_and_ports_lead_to_pods():
    """The API server does not check that."""
    templates = [one["spec"]["template"] for one in find("overlays/gpu", "Deployment")]
    ports = {
        template["metadata"]["labels"]["app.kubernetes.io/name"]: {
            port["name"] for port in template["spec"]["containers"][0]["ports"]
        }
        for template in templates
    }
    for resource in render("overlays/gpu"):
        match resource["kind"], resource.get("spec"):
            case "Service", {"selector": labels, "ports": [{"targetPort": port}]}:
                assert port in ports[labels["app.kubernetes.io/name"]]
            case "PodDisruptionBudget", {"selector": {"matchLabels": labels}}:
                assert labels["app.kubernetes.io/name"] in ports
            case "NetworkPolicy", {"podSelector": {"matchLabels": labels}, "ingress": rules}:
                admitted = {port["port"] for rule in rules for port in rule["ports"]}
                assert admitted == ports[labels["app.kubernetes.io/name"]]
            case "PodMonitor", {"selector": {"matchExpressions": [{"values": names}]}}:
                assert set(names) == ports.keys()
            case "ScaledObject", {"scaleTargetRef": {"name": name}}:
                assert name in ports
            case kind, _:
                assert kind in ("Namespace", "ConfigMap", "Deployment", "PrometheusRule")
