"""The manifests, against a real kube-apiserver. No kubelet runs, so no pod does."""

from copy import deepcopy

import pytest
import trustme
import yaml

from daemons import free_port, running
from manifests import built, component_at, image_environment, kubectl, of_kind, pod_of
from processes import ROOT, eventually
from programs import installed
from taletorium.cli.main import serve
from taletorium.cli.ports import MODEL_SERVICES, SERVICES
from taletorium.shared.serving.grpc_server import DRAIN_SECONDS

FOLDERS = ["base", *sorted(f"overlays/{folder.name}" for folder in (ROOT / "k8s/overlays").iterdir())]
RESTRICTED = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}


def operator_type(kind):
    """Stands for one of the Prometheus operator's types, without its schema."""
    group, plural = "monitoring.coreos.com", f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


@pytest.fixture(scope="module")
def apply(tmp_path_factory):
    """Applies objects in a namespace that is held to the restricted level. A warning counts as an error."""
    folder, programs = tmp_path_factory.mktemp("cluster"), installed("kubernetes-server=1.34", "etcd")
    store, peers, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    (folder / "tokens.csv").write_text("for-tests,tester,1,system:masters\n")
    trustme.CA().private_key_pem.write_to_path(folder / "accounts.key")
    (folder / "kubeconfig").touch()
    client = [f"--server=https://127.0.0.1:{port}", "--token=for-tests", f"--kubeconfig={folder}/kubeconfig"]
    client += [f"--certificate-authority={folder}/apiserver.crt", f"--cache-dir={folder}/cache"]

    def send(objects, *options):
        arguments = ["apply", "--server-side", "--validate=strict", "--warnings-as-errors", *options, "-f", "-"]
        return kubectl(*client, *arguments, stdin=yaml.safe_dump_all(objects))

    def apply_in(name, objects):
        namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": RESTRICTED}}
        account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default"}}  # a controller's job
        return send([namespace, account, *objects], f"--namespace={name}")

    etcd = [
        *(f"--data-dir={folder}/etcd", f"--listen-client-urls={store}", f"--advertise-client-urls={store}"),
        *(
            f"--listen-peer-urls={peers}",
            f"--initial-advertise-peer-urls={peers}",
            f"--initial-cluster=default={peers}",
        ),
    ]
    apiserver = [
        *(f"--etcd-servers={store}", f"--secure-port={port}", f"--cert-dir={folder}"),
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
        *(f"--token-auth-file={folder}/tokens.csv", "--authorization-mode=RBAC"),
        *(f"--service-account-{key}-file={folder}/accounts.key" for key in ("key", "signing-key")),
        *("--service-account-issuer=https://cluster.test", "--service-cluster-ip-range=10.0.0.0/24"),
    ]
    with (
        running(folder, programs / "etcd", *etcd) as has_store,
        running(folder, programs / "kube-apiserver", *apiserver) as has_server,
    ):
        eventually(lambda: has_store() and has_server() and kubectl(*client, "get", "--raw=/readyz").returncode == 0)
        assert send(map(operator_type, ["PodMonitor", "PrometheusRule"])).returncode == 0
        assert kubectl(*client, "wait", "--for=condition=Established", "crd", "--all").returncode == 0
        yield apply_in


def as_pod(deployment):
    """The level is enforced on pods, which a controller would make."""
    template = deployment["spec"]["template"]
    metadata = template["metadata"] | {"name": deployment["metadata"]["name"]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_server_accepts_every_object_and_pod_under_the_restricted_level(apply, folder):
    objects = built(folder)
    pods = [as_pod(deployment) for deployment in of_kind(objects, "Deployment")]
    result = apply(folder.replace("/", "-"), [*objects.values(), *pods])
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count("pod/taletorium-") == len(pods) >= len(SERVICES)


def test_the_same_server_refuses_a_pod_that_may_run_as_root(apply):
    pod = deepcopy(as_pod(built("base")["Deployment", "taletorium-graph"]))
    del pod["spec"]["securityContext"]["runAsNonRoot"], pod["spec"]["serviceAccountName"]
    assert 'violates PodSecurity "restricted' in apply("control", [pod]).stderr


def test_every_component_is_in_an_overlay():
    overlays = "".join(path.read_text() for path in ROOT.glob("k8s/overlays/*/kustomization.yaml"))
    assert all(f"components/{folder.name}\n" in overlays for folder in (ROOT / "k8s/components").iterdir())


@pytest.mark.parametrize("folder", FOLDERS)
def test_each_pod_agrees_with_the_image_and_the_command(folder):
    objects, image = built(folder), image_environment()
    ports = {"grpc": int(image["TALETORIUM_GRPC_PORT"]), "http": int(image["TALETORIUM_HTTP_PORT"])}
    for component in SERVICES:
        pod = pod_of(objects, component)
        (container,) = pod["spec"]["containers"]
        assert {port["name"]: port["containerPort"] for port in container["ports"]} == ports
        assert container["startupProbe"]["grpc"] == container["readinessProbe"]["grpc"] == {"port": ports["grpc"]}
        waits = container["lifecycle"]["preStop"]["sleep"]["seconds"] + DRAIN_SECONDS
        assert pod["spec"]["terminationGracePeriodSeconds"] > waits
        variables = {*image, *(variable["name"] for variable in container["env"])} - {"SERVICE"}
        assert variables <= {option.envvar for option in serve.params}
        budget = objects["PodDisruptionBudget", f"taletorium-{component}"]
        assert budget["spec"]["selector"]["matchLabels"] == pod["metadata"]["labels"]


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_gateway_finds_each_model_and_only_it_on_sqlite_is_not_scaled(folder):
    objects = built(folder)
    variables = {item["name"]: item.get("value") for item in pod_of(objects, "gateway")["spec"]["containers"][0]["env"]}
    for name in MODEL_SERVICES:
        assert component_at(objects, variables[f"TALETORIUM_{name.upper()}_ADDRESS"]) == name
    scaled = {scaler["spec"]["scaleTargetRef"]["name"] for scaler in of_kind(objects, "HorizontalPodAutoscaler")}
    is_on_sqlite = "TALETORIUM_DATABASE" not in variables
    assert scaled == {f"taletorium-{name}" for name in (MODEL_SERVICES if is_on_sqlite else SERVICES)}
    assert (("PersistentVolumeClaim", "tales-gateway") in objects) == is_on_sqlite
