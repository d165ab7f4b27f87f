"""The gateway's own Prometheus metrics."""

from prometheus_client import Counter, Gauge

PAGES = Counter("taletorium_pages", "Finished attempts at a page", ["outcome"])
PAGES_IN_HAND = Gauge("taletorium_pages_in_hand", "Pages that this gateway is making")
PAGES_AHEAD = Counter("taletorium_pages_ahead", "Pages made before they were asked for", ["outcome"])
PAINTINGS = Counter("taletorium_paintings", "Finished attempts at a painting", ["outcome"])
WATCHERS = Gauge("taletorium_watchers", "Open WatchTale streams")
TURNED_AWAY = Counter("taletorium_turned_away", "Calls refused by a rate or for want of room", ["reason"])
DATABASE_FAILURES = Counter("taletorium_database_failures", "Transactions that the database failed or did not answer")

# A series that begins at 1 shows no increase, so each begins at 0.
for outcome in ("told", "withdrawn"):
    PAGES.labels(outcome)
for outcome in ("written", "used"):
    PAGES_AHEAD.labels(outcome)
for outcome in ("painted", "failed"):
    PAINTINGS.labels(outcome)
for reason in ("client", "key", "tale", "calls", "watchers", "pages"):
    TURNED_AWAY.labels(reason)
