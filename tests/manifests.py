"""The Kubernetes manifests, and a process started as its pod would be."""

import re
import subprocess
from functools import cache

import yaml

from processes import ROOT
from programs import installed

ON_THIS_MACHINE = {"TALETORIUM_HOST": "127.0.0.1"}
"""`Server` also chooses free ports and one thread."""


def kubectl(*arguments, stdin=None):
    command = [installed("kubernetes-client=1.34") / "kubectl", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True)


@cache
def built(folder):
    """The objects of a folder under k8s/, by kind and name."""
    result = kubectl("kustomize", ROOT / "k8s" / folder)
    assert (result.returncode, result.stderr) == (0, "")
    return {(item["kind"], item["metadata"]["name"]): item for item in yaml.safe_load_all(result.stdout)}


def of_kind(objects, kind):
    return [item for item in objects.values() if item["kind"] == kind]


def image_environment():
    return dict(re.findall(r"(TALETORIUM_\w+)=(\S+)", (ROOT / "deploy/Dockerfile").read_text()))


def pod_of(objects, component):
    return objects["Deployment", f"taletorium-{component}"]["spec"]["template"]


def environment_of(pod, secrets):
    """What the image and the kubelet give the pod's container."""
    (container,) = pod["spec"]["containers"]
    environment = image_environment()
    for source in container.get("envFrom", []):
        environment |= secrets[source["secretRef"]["name"]]
    for variable in container["env"]:
        match variable.get("valueFrom"):
            case None:
                value = variable["value"]
            case {"secretKeyRef": {"name": name, "key": key}}:
                value = secrets[name][key]
            case {"fieldRef": {"fieldPath": path}}:
                value = pod["metadata"]["labels"][re.fullmatch(r"metadata\.labels\['(.+)'\]", path)[1]]
            case {"resourceFieldRef": {"resource": "limits.cpu"}}:
                value = container["resources"]["limits"]["cpu"]
            case other:
                raise NotImplementedError(other)
        environment[variable["name"]] = str(value)
    return environment


def component_at(objects, address):
    """Follows an address, as the cluster would, to the component whose gRPC port it names."""
    name, port = re.fullmatch(r"dns:///(.+):(\d+)", address).groups()
    service = objects["Service", name]["spec"]
    assert service["clusterIP"] == "None", "a gateway spreads its calls only over the addresses that it can see"
    assert port == image_environment()["TALETORIUM_GRPC_PORT"]  # no proxy stands before a headless service
    pods = [deployment["spec"]["template"] for deployment in of_kind(objects, "Deployment")]
    (pod,) = [pod for pod in pods if service["selector"].items() <= pod["metadata"]["labels"].items()]
    return pod["metadata"]["labels"]["app.kubernetes.io/component"]


def start_pod(start, component, folder="base", secrets=None, models=None):
    """Starts a component with its own arguments and environment. Addresses lead to the servers in `models`."""
    objects = built(folder)
    pod = pod_of(objects, component)
    environment = environment_of(pod, secrets) | ON_THIS_MACHINE
    for name, value in environment.items():
        if value.startswith("dns:///"):
            environment[name] = models[component_at(objects, value)].address
    given = pod["spec"]["containers"][0]["args"]
    command, *arguments = [re.sub(r"\$\((\w+)\)", lambda found: environment[found[1]], part) for part in given]
    assert command == "serve"
    return start(*arguments, environment=environment)
