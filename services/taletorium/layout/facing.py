"""Who faces which way."""

from taletorium.layout.scene import WIDTH, Box, Link
from taletorium.layout.staging import Staging

UNMOVED = 0.01


def flips_of(staging: Staging, links: list[Link], boxes: dict[int, Box]) -> dict[int, bool]:
    """An unmirrored doodle faces right. Only beings turn, and what they wear or carry turns with them."""
    flips: dict[int, bool] = {}
    for number in sorted(boxes, key=lambda number: len(staging.lineage(number))):
        item, attachment = staging.items[number], staging.attachments.get(number)
        flips[number] = item.flipped
        if item.pinned:
            continue
        if attachment and staging.traits[attachment.parent].is_being and attachment.spot.level >= 0:
            has_turned = flips[attachment.parent] != staging.items[attachment.parent].flipped
            flips[number] = item.flipped != has_turned if attachment.is_kept else flips[attachment.parent]
        elif staging.traits[number].is_being:
            flips[number] = _faces_left(number, staging, links, boxes)
    return flips


def _faces_left(number: int, staging: Staging, links: list[Link], boxes: dict[int, Box]) -> bool:
    """Towards whoever it has most to do with; with nobody, into the page, or as it faced before."""
    pull = 0.0
    for subject, relation, target in links:
        if number not in (subject, target):
            continue
        other = target if number == subject else subject
        if number in staging.lineage(other) or other in staging.lineage(number):
            continue
        is_peeping = relation == "behind" and boxes[other].y0 < boxes[number].y
        is_away = (relation == "leave" or is_peeping) if number == subject else relation == "follow"
        weight = (3 if staging.traits[other].is_being else 1) * (2 if relation in ("face", "follow", "leave") else 1)
        pull += (weight + 0.5 * (number == subject)) * (1 if (boxes[other].x > boxes[number].x) != is_away else -1)
    if pull:
        return pull < 0
    item = staging.items[number]
    company = [box.x for other, box in boxes.items() if other != number and staging.traits[other].is_being]
    has_its_back_to_all = company and all((x > boxes[number].x) == item.flipped for x in company)
    if item.box and abs(item.box.x - boxes[number].x) < UNMOVED and not has_its_back_to_all:
        return item.flipped
    return boxes[number].x > (sum(company) / len(company) if company else WIDTH / 2 + 0.1)
