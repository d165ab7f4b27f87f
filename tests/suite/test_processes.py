"""One process and seven, and what happens when they stop."""

import signal
from contextlib import suppress

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from daemons import free_port
from processes import KEYS, PATIENCE, Tale, eventually, kinds, refused

CAT = "A cat sat on a bench."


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


def test_the_manifests_seven_processes_tell_the_same_pages_as_one(pods, whole_suite):
    pages, picture = tell_two_pages(pods["gateway"])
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
        next(tale.AdvanceTale(text=CAT, request_id="page"))
        first.kill()
    tale.server = second
    assert tale.advance(text=CAT, request_id="page").number == 1
    assert tale.read().last_sequence == 1


def test_sigterm_finishes_the_page_in_hand_and_ends_watchers(start_gateway, models):
    server = start_gateway()
    tale = Tale(server)
    watcher = tale.WatchTale()
    with models["layout"].paused():
        events = tale.AdvanceTale(text=CAT)
        next(events), next(watcher)
        server.process.send_signal(signal.SIGTERM)
        eventually(lambda: server.http("/readyz")[0] == 503)
        with refused("UNAVAILABLE", "stopping"):
            tale.read()
    assert "cat" in kinds(list(events)[-1].event.page_told)
    with refused("UNAVAILABLE", "stopping"):
        list(watcher)
    assert server.process.wait(PATIENCE) == 0


def fails_whole(tale):
    before, events = tale.read(), []
    with refused("UNAVAILABLE", "the layout service is unavailable; try again"):
        events.extend(response.event for response in tale.AdvanceTale(text=CAT))
    assert [event.WhichOneof("kind") for event in events] == ["page_started", "attempt_withdrawn"]
    assert tale.read() == before


def once_it_works(call):
    def try_once():
        with suppress(grpc.RpcError):
            return call()

    return eventually(try_once)


def test_a_model_service_that_freezes_or_dies_leaves_no_half_page(start, start_gateway):
    layout = start("layout").ready()
    tale = Tale(start_gateway(layout=layout.address))
    with layout.paused():
        fails_whole(tale)
    assert once_it_works(lambda: tale.advance(text=CAT)).number == 1
    layout.kill()
    fails_whole(tale)
    metrics = tale.server.http("/metrics")[1].decode()
    assert 'code="UNAVAILABLE",stage="layout"' in metrics
    assert 'code="DEADLINE_EXCEEDED"' not in metrics, "the pings notice a frozen service before the deadline does"


def test_without_render_pages_still_come_and_pictures_do_once_it_is_there(start, start_gateway):
    port = free_port()
    tale = Tale(start_gateway(render=f"127.0.0.1:{port}"))
    assert "cat" in kinds(tale.advance(text=CAT))
    with refused("UNAVAILABLE", "the render service is unavailable; try again"):
        tale.GetPicture(page_number=1)
    render = start("render", "--grpc-port", port).ready()
    assert b"<svg" in once_it_works(lambda: tale.GetPicture(page_number=1)).data
    render.kill()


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
