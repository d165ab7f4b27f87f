"""The alerts and the dashboard, against a real Prometheus that scrapes the seven processes."""

import json
import math
import re
import shutil
import subprocess
import urllib.request
from contextlib import suppress
from urllib.error import URLError
from urllib.parse import urlencode

import pytest
import yaml

from daemons import free_port, running
from manifests import built
from processes import ROOT, Tale, eventually
from programs import installed

FOLDER = ROOT / "deploy/prometheus"
RULES = yaml.safe_load((FOLDER / "rules.yml").read_text())
ALERTS = RULES["groups"][0]["rules"]
PANELS = json.loads((ROOT / "deploy/grafana/taletorium.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel.get("targets", [])]
MANUAL = ROOT / "docs/monitoring.md"


def play(gateway):
    tale = Tale(gateway)
    tale.advance()
    tale.draw_boat()
    tale.GetPicture(page_number=1)


@pytest.fixture(scope="module")
def ask(pods, tmp_path_factory):
    """Asks a Prometheus that has the shipped configuration, and has scraped before and after a page."""
    folder, address = tmp_path_factory.mktemp("prometheus"), f"127.0.0.1:{free_port()}"
    config = yaml.safe_load((FOLDER / "prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config["rule_files"] = [str(FOLDER / name) for name in config["rule_files"]]
    targets = [pod.url.removeprefix("http://") for pod in pods.values()]
    config["scrape_configs"][0]["static_configs"] = [{"targets": targets}]
    (folder / "config.yml").write_text(yaml.safe_dump(config))
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(path, **fields):
        with opener.open(f"http://{address}/api/v1/{path}?{urlencode(fields)}") as response:
            return json.load(response)["data"]

    def pages_seen():
        with suppress(URLError):
            if len(values(ask, "up == 1")) == len(pods):
                return values(ask, 'taletorium_calls_total{method="AdvanceTale", code="OK"}')
        return []

    options = f"--config.file={folder}/config.yml", f"--storage.tsdb.path={folder}", f"--web.listen-address={address}"
    with running(folder, installed("prometheus") / "prometheus", *options) as is_alive:
        play(pods["gateway"])
        eventually(lambda: is_alive() and pages_seen())
        play(pods["gateway"])
        (now,) = values(ask, "vector(time())")
        eventually(lambda: is_alive() and len(values(ask, f"up == 1 and timestamp(up) > {now}")) == len(pods))
        yield ask


def values(ask, query):
    return [float(sample["value"][1]) for sample in ask("query", query=query)["result"]]


def test_every_dashboard_query_returns_data(ask):
    answers = {query: values(ask, query.replace("$__rate_interval", "1h")) for query in QUERIES}
    assert [query for query, found in answers.items() if not any(map(math.isfinite, found))] == []


def test_every_alert_is_evaluated_on_metrics_that_exist(ask):
    scraped = set(ask("label/__name__/values"))
    assert {name for alert in ALERTS for name in re.findall(r"(?:taletorium|process)_\w+", alert["expr"])} <= scraped
    (group,) = ask("rules")["groups"]
    assert {rule["name"]: rule["health"] for rule in group["rules"]} == {alert["alert"]: "ok" for alert in ALERTS}


def test_the_manual_names_every_metric_and_says_what_to_do_for_every_alert(ask):
    exported = {name for name in ask("metadata") if name.startswith("taletorium_") and not name.endswith("_created")}
    named = re.findall(r"`(taletorium_\w+)`", MANUAL.read_text())
    assert {name.removesuffix("_total") for name in named} == {name.removesuffix("_total") for name in exported}
    assert re.findall(r"^### (Taletorium\w+)$", MANUAL.read_text(), re.M) == [alert["alert"] for alert in ALERTS]


@pytest.mark.skipif(not shutil.which("promtool"), reason="needs promtool, which .ci/run takes from Debian")
def test_promtool_passes_the_rules_tests_and_those_fire_every_alert():
    subprocess.run(["promtool", "check", "config", FOLDER / "prometheus.yml"], check=True)
    subprocess.run(["promtool", "test", "rules", FOLDER / "rules_test.yml"], check=True)
    fired = set(re.findall(r'alertname="(\w+)"', (FOLDER / "rules_test.yml").read_text()))
    assert fired == {alert["alert"] for alert in ALERTS}


def test_the_operator_gets_the_same_rules():
    assert built("overlays/district")["PrometheusRule", "taletorium"]["spec"] == RULES, "run wrap-rules.sh"
