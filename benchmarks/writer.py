"""Times the writer beside llama.cpp, on the same model and for as many tokens. Run it on an idle machine."""

import asyncio
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import torch
from openai import OpenAI
from tokenizers import Tokenizer

from taletorium.shared.pretrained import hub_folder
from taletorium.shared.serving import Scheduler
from taletorium.story.evaluate_tales import read_cases
from taletorium.story.language_model import BASE_FILES, BASE_MODEL
from taletorium.story.rehearsal import rehearse
from taletorium.story.service import StoryService
from taletorium.v1.story_pb2 import WritePageRequest, WritePageResponse

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from story.llama_server import llama_server

TALES = slice(60, 80)


class SideBySide(StoryService):
    """After each page, llama.cpp is given the page before it and decodes as many tokens as the page has."""

    def __init__(self, llama: OpenAI) -> None:
        super().__init__(Scheduler())
        self.seconds: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self._llama = llama
        self._tokenizer = Tokenizer.from_file(str(hub_folder(BASE_MODEL, *BASE_FILES) / "tokenizer.json"))

    async def write_page(self, request: WritePageRequest) -> AsyncIterator[WritePageResponse]:
        started = time.perf_counter()
        responses = [response async for response in super().write_page(request)]
        ours = time.perf_counter() - started
        length = len(self._tokenizer.encode(" ".join(filter(None, (response.sentence for response in responses)))))
        theirs = self._decode(request.memory.last_text or request.title, length)
        kind = "A first page" if request.page_number == 1 else "A page with a wish" if request.wish else "Another page"
        for name in (kind, "All pages"):
            self.seconds[name].append((ours, theirs))
        for response in responses:
            yield response

    def _decode(self, prompt: str, length: int) -> float:
        """By llama.cpp's own clock, and without the time that it takes to read the prompt."""
        options = {"ignore_eos": True}
        completion = self._llama.completions.create(model="", prompt=prompt, max_tokens=length, extra_body=options)
        return float(completion.model_dump()["timings"]["predicted_ms"]) / 1000


async def main() -> None:
    with TemporaryDirectory() as folder, llama_server(Path(folder), str(torch.get_num_threads())) as (url, _):
        service = SideBySide(OpenAI(base_url=url, api_key="none"))
        await service.scheduler.on_model_thread(service.load)
        for seed, case in enumerate(read_cases("tales")[TALES]):
            await rehearse(service, case, seed)
    print("| Mean | Pages | The writer | llama.cpp | Ratio |\n|---|---|---|---|---|")
    for name, pairs in sorted(service.seconds.items()):
        ours, theirs = map(fmean, zip(*pairs, strict=True))
        print(f"| {name} | {len(pairs)} | {1000 * ours:,.0f} ms | {1000 * theirs:,.0f} ms | {theirs / ours:.1f} |")


if __name__ == "__main__":
    asyncio.run(main())
