"""One process and seven, and what happens when they stop."""

import signal

import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from processes import KEYS, PATIENCE, Tale, eventually, kinds, refused


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return f"sqlite:///{tmp_path_factory.mktemp('suite') / 'tales.db'}"


@pytest.fixture(scope="module")
def whole_suite(start, database):
    server = start("--database", database, *KEYS).ready()
    yield server
    server.kill()


def tell_two_pages(server):
    tale = Tale(server)
    tale.advance()
    tale.draw_boat()
    tale.advance()
    return list(tale.read().pages), tale.GetPicture(page_number=2).data


def test_seven_processes_tell_the_same_pages_as_one(gateway, whole_suite):
    pages, picture = tell_two_pages(gateway)
    assert {"owl", "boat"} <= kinds(pages[1])
    assert tell_two_pages(whole_suite) == (pages, picture)


def test_acknowledged_pages_outlive_sigkill_and_retries_add_none(start, whole_suite, database):
    tale = Tale(whole_suite)
    pages = [tale.advance(request_id="first"), tale.advance(request_id="second")]
    boat = tale.draw_boat(request_id="boat")
    before = tale.read()
    next(tale.AdvanceTale(request_id="third"))  # it is killed while it writes this page
    whole_suite.kill()

    tale.server = start("--database", database, *KEYS).ready()
    assert list(tale.read().pages)[:2] == list(before.pages)
    assert [tale.advance(request_id="first"), tale.advance(request_id="second")] == pages
    assert tale.draw_boat(request_id="boat") == boat
    third = tale.advance(request_id="third")
    assert tale.advance(request_id="third") == third
    assert "boat" in third.text
    assert (tale.read().told_pages, tale.read().last_sequence) == (3, 4)
    tale.server.kill()


def test_a_second_gateway_takes_over_a_dead_ones_page(start_gateway, models, tmp_path):
    first, second = start_gateway(tmp_path / "tales.db"), start_gateway(tmp_path / "tales.db")
    tale = Tale(first)
    with models["layout"].paused():
        next(tale.AdvanceTale(text="A cat sat on a bench.", request_id="page"))
        first.kill()
    tale.server = second
    assert tale.advance(text="A cat sat on a bench.", request_id="page").number == 1
    assert tale.read().last_sequence == 1


def test_sigterm_finishes_the_page_in_hand_and_ends_watchers(start_gateway, models):
    server = start_gateway()
    tale = Tale(server)
    watcher = tale.WatchTale()
    with models["layout"].paused():
        events = tale.AdvanceTale(text="A cat sat on a bench.")
        next(events), next(watcher)
        server.process.send_signal(signal.SIGTERM)
        eventually(lambda: server.http("/readyz")[0] == 503)
        with refused("UNAVAILABLE", "stopping"):
            tale.read()
    assert "cat" in kinds(list(events)[-1].event.page_told)
    with refused("UNAVAILABLE", "stopping"):
        list(watcher)
    assert server.process.wait(PATIENCE) == 0


def test_a_dead_model_service_withdraws_the_attempt_and_leaves_no_page(start, start_gateway):
    layout = start("layout").ready()
    tale = Tale(start_gateway(layout=layout.address))
    layout.kill()
    events = []
    with refused("UNAVAILABLE", "the layout service is unavailable"):
        events.extend(response.event for response in tale.AdvanceTale(text="A cat sat on a bench."))
    assert [event.WhichOneof("kind") for event in events] == ["page_started", "attempt_withdrawn"]
    assert (tale.read().told_pages, tale.read().last_sequence) == (0, 0)


def test_a_gateway_is_not_ready_until_its_models_are(start, models, tmp_path):
    options = [part for name, server in models.items() for part in (f"--{name}-address", server.address)]
    with models["graph"].paused():
        server = start("gateway", "--database", f"sqlite:///{tmp_path}/tales.db", *options).listening()
        assert (server.http("/healthz")[0], server.http("/readyz")[0]) == (200, 503)
    server.ready()


def test_every_service_has_health_reflection_and_metrics(gateway, models):
    tale = Tale(gateway)
    tale.advance()
    tale.GetPicture(page_number=1)
    for name, server in (models | {"tale": gateway}).items():
        service = f"{name.title()}Service"
        request = health_pb2.HealthCheckRequest(service=f"taletorium.v1.{service}")
        assert (
            health_pb2_grpc.HealthStub(server.channel).Check(request).status == health_pb2.HealthCheckResponse.SERVING
        )
        assert f"taletorium.v1.{service}" in ProtoReflectionDescriptorDatabase(server.channel).get_services()
        metrics = server.http("/metrics")[1].decode()
        assert f'service="{service}"' in metrics
        assert "Moon" not in metrics + server.log.read_text()
