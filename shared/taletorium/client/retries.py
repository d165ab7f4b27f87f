"""Which faults pass, and how long to wait for them to."""

import random
import time

import grpc

FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.1, 2.0


class TaleError(Exception):
    """The gateway refused a call, or could not be reached. The message names the cause."""

    def __init__(self, message: str, code: grpc.StatusCode = grpc.StatusCode.UNKNOWN) -> None:
        super().__init__(message)
        self.code = code

    @property
    def may_pass(self) -> bool:
        """A full queue empties, but a request that is too large, which has the same code, never shrinks."""
        is_busy = self.code is grpc.StatusCode.RESOURCE_EXHAUSTED and "try again" in str(self)
        return is_busy or self.code is grpc.StatusCode.UNAVAILABLE


class Backoff:
    """The pauses between the tries of one call."""

    def __init__(self, retry_seconds: float) -> None:
        self._retry_seconds = retry_seconds
        self.reset()

    def reset(self) -> None:
        self._pause = FIRST_PAUSE_SECONDS
        self._deadline: float | None = None

    def pause_after(self, error: TaleError) -> float:
        """Raises the error if it will not pass, or if the call has been failing for too long."""
        now = time.monotonic()
        self._deadline = now + self._retry_seconds if self._deadline is None else self._deadline
        if not error.may_pass or now >= self._deadline:
            raise error from None  # gRPC's own traceback would bury the message
        pause, self._pause = self._pause, min(2 * self._pause, LONGEST_PAUSE_SECONDS)
        return pause * random.uniform(0.5, 1)  # so that a whole class does not come back at once
