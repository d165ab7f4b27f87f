"""MappingService."""

from taletorium.mapping.nouns import NounMapper
from taletorium.mapping.photos import CueSpotter
from taletorium.mapping.relations import RelationMapper
from taletorium.shared import limits
from taletorium.shared.clip import text_encoder
from taletorium.shared.errors import Refusal
from taletorium.shared.serving import Priority, Scheduler, Service
from taletorium.v1 import mapping_pb2

WORDS_IN_A_CALL = 500


class MappingService(Service):
    descriptor = mapping_pb2.DESCRIPTOR.services_by_name["MappingService"]

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._requests = scheduler.single_queue("mapping", self._map)
        self._photos = scheduler.single_queue("photo", self._spot, Priority.WRITE)

    def load(self) -> None:
        clip = text_encoder()
        self._nouns, self._relations = NounMapper(clip), RelationMapper(clip)
        self._cues = CueSpotter(clip)
        self._nouns.map("warbler")  # unlisted, so both encoders run

    async def map_words(self, request: mapping_pb2.MapWordsRequest) -> mapping_pb2.MapWordsResponse:
        limits.check_limit("the request", len(request.nouns), WORDS_IN_A_CALL, "nouns")
        limits.check_limit("the request", len(request.relations), WORDS_IN_A_CALL, "relations")
        for number, noun in enumerate(request.nouns, 1):
            if not noun.kind.strip():
                raise Refusal(f"noun {number} has no kind")
            limits.check_limit(f"noun {number}", len(noun.kind), limits.PAGE_CHARACTERS, "characters")
        for number, relation in enumerate(request.relations, 1):
            limits.check_limit(f"relation {number}", len(relation), limits.PAGE_CHARACTERS, "characters")
        return await self._requests.submit(request)

    async def spot_cue(self, request: mapping_pb2.SpotCueRequest) -> mapping_pb2.SpotCueResponse:
        return mapping_pb2.SpotCueResponse(cue=await self._photos.submit(request.photo))

    def _map(self, request: mapping_pb2.MapWordsRequest) -> mapping_pb2.MapWordsResponse:
        nouns = [self._nouns.map(noun.kind, noun.sentence, noun.is_character) for noun in request.nouns]
        return mapping_pb2.MapWordsResponse(
            nouns=[mapping_pb2.MappedNoun(**noun._asdict()) for noun in nouns],
            relations=[self._relations.map(relation) for relation in request.relations],
        )

    def _spot(self, photo: bytes) -> str:
        return self._cues.spot(photo)
