"""Labels those of ALFRED's training sentences whose shape leaves no doubt (Shridhar et al., MIT licence)."""

import gzip
import json
import re
from pathlib import Path

from lexicon import read_concepts
from markup import Sentence, Span, parse

MOVES = """turn turning go going walk walking move moving head step steps take make hang veer face facing look stand
    stop proceed continue cross come return back around left right straight forward forwards ahead and then to towards
    toward the a an your you in front of on at up down over across room side other slightly few couple two one again so
    are is that directly behind end until reach find approach , . middle opposite far just little bit another twice"""
MOVE_WORDS = set(MOVES.split())
WAY = re.compile(r"\b(turn|turning|left|right|straight|forward|ahead|veer|steps?|across|cross|behind you|around)\b")
LEADS_TO_STOP = re.compile(r"\b(to|towards?|face|facing|front of|at|find|approach|reach) (the|a) $")
LANDMARK = re.compile(
    r" (that is |that's )?(next to|near|by|beside|(to the |on the )?(left|right) of|under|with) (the|a) "
)
HANDLES = re.compile(r"^(pick|put|place|open|slice|cut|heat|cool|chill|clean|wash|rinse|turn on|grab|set|cook) ")


def noun_pattern() -> re.Pattern[str]:
    nouns = {name for concept in read_concepts("things-*.txt") for name in concept.names} - MOVE_WORDS
    values = {name for concept in read_concepts("properties.txt") for name in concept.names} - MOVE_WORDS
    noun, value = ("|".join(map(re.escape, sorted(names, key=lambda n: (-len(n), n)))) for names in (nouns, values))
    return re.compile(rf"\b((?:(?:{value}|kitchen|bathroom) )*(?:{noun})s?)\b")


def label_trip(text: str, nouns: re.Pattern[str]) -> Sentence | None:
    parts = nouns.split(text)
    if len(parts) not in (3, 5) or not LEADS_TO_STOP.search(parts[0]):
        return None
    around = f"{parts[0]} {parts[-1].removeprefix(' on it')}"
    if not set(re.findall(r"\w+|\S", around)) <= MOVE_WORDS or re.search(r"\b(left|right) of the $", parts[0]):
        return None
    if len(parts) == 5 and not LANDMARK.fullmatch(parts[2]):
        return None
    landmark = f"{parts[2]}{{near={parts[3]}}}" if len(parts) == 5 else ""
    return parse(f"go{'+way' if WAY.search(around) else ''}: {parts[0]}[1 {{{parts[1]}}}{landmark}]{parts[-1]}")


def read_alfred(path: Path) -> tuple[list[Sentence], list[Sentence]]:
    """Trips with their words labelled, and chores with only their act."""
    nouns, trips, chores = noun_pattern(), [], []
    with gzip.open(path, "rt", encoding="utf8") as lines:
        rows = {row["text"].lower().strip(): row["action"] for row in map(json.loads, lines)}
    for text, action in rows.items():
        if action == "GotoLocation":
            if trip := label_trip(text, nouns):
                trips.append(trip)
        elif HANDLES.match(text) and len(text) < 70:
            chores.append(Sentence("other", [Span(text)], has_roles=False))
    return trips, chores
