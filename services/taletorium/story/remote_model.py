"""A language model on an OpenAI-compatible server: vLLM, Ollama or llama.cpp."""

import logging
import time

from openai import AsyncOpenAI, OpenAIError
from openai.types.chat import ChatCompletion

from taletorium.story.free_writer import Messages

RETRIES = 2
REST_SECONDS = 30
"""After a failure the server is left alone for so long, so that not every page waits for its time-outs."""

log = logging.getLogger(__name__)


class RemoteModel:
    def __init__(self, url: str, name: str, key: str, timeout: float) -> None:
        # With no key of its own, the client would send the environment's OpenAI key to this server.
        self._client = AsyncOpenAI(base_url=url, api_key=key or "none", timeout=timeout, max_retries=RETRIES)
        self._name, self._resting_until = name, 0.0

    async def reply(self, messages: Messages, seed: int, temperature: float, most_tokens: int) -> str:
        if time.monotonic() < self._resting_until:
            raise ConnectionError("the server failed a moment ago")
        try:
            completion = await self._client.chat.completions.create(
                model=self._name,
                messages=messages,  # type: ignore[arg-type]
                seed=seed % 2**31,
                temperature=temperature,
                max_tokens=most_tokens,
            )
            if not (isinstance(completion, ChatCompletion) and completion.choices and completion.choices[0].message):
                raise OpenAIError("the answer is no chat completion")
        except (OpenAIError, ValueError) as error:
            log.warning("the writer's server failed (%s)", type(error).__name__)  # its message may quote the prompt
            self._resting_until = time.monotonic() + REST_SECONDS
            raise ConnectionError("the server failed") from error
        return completion.choices[0].message.content or ""
