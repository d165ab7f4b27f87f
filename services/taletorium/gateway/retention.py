"""Deletes the tales that nobody has changed for too long. Any number of gateways may do so at once."""

import asyncio
import logging
from functools import partial

from taletorium.gateway import shelf
from taletorium.gateway.database import Database
from taletorium.gateway.log import TaleLog
from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving.calls import as_refusal

DAY_SECONDS = 86_400
SWEEP_SECONDS = 600
TALES_AT_ONCE = 100

logger = logging.getLogger(__name__)


async def keep_sweeping(database: Database, days: float) -> None:
    while True:
        try:
            if count := await sweep(database, days * DAY_SECONDS):
                logger.info("deleted %d tales that had not changed for %g days", count, days)
        except Exception as error:  # whatever stops one sweep, the next tries again
            logger.error("old tales were not deleted: %s", as_refusal(error))
        await asyncio.sleep(max(1, min(SWEEP_SECONDS, days * DAY_SECONDS)))


async def sweep(database: Database, seconds: float) -> int:
    """Ages go by the database's clock, so that a gateway with a wrong one deletes nothing early."""

    def delete_if_still_old(log: TaleLog) -> bool:
        if log.unchanged_seconds > seconds:
            log.delete()
        return log.is_changed

    count = 0
    while old := await database.run(partial(shelf.unchanged_tales, seconds=seconds, limit=TALES_AT_ONCE)):
        for tale_id in old:
            try:
                count += await database.write(tale_id, delete_if_still_old)
            except Refusal as refusal:
                if refusal.code is not Code.NOT_FOUND:
                    raise
        await database.scrub()
    return count
