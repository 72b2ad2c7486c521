"""Labels those of ALFRED's training sentences whose shape leaves no doubt (Shridhar et al., MIT licence)."""

import gzip
import json
import re
from itertools import groupby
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
HANDLES = re.compile(r"^(open|slice|cut|heat|cool|chill|clean|wash|rinse|turn on|cook|close|fill|warm) ")
NO_LOAD = re.compile(r"\b(the|and|then|to|from|in|on|it|that|steps?|left|right|up|out|off|down|back|over)\b")
ERRANDS = [
    (
        flags,
        re.compile(
            rf"(?P<way>.*?)\b(?P<verb>({verbs}) (the|a|an|one) )(?P<load>[a-z ]+?)(?P<link> ({links}) the )"
            r"(?P<place>[a-z ]+?)(?P<end>( in front of you| behind you| (on|to) (your|the) (left|right))?\.?)"
        ),
    )
    for flags, verbs, links in [
        ("", "carry|bring|take|move", "(over |back |with you |across the room )?to"),
        ("", "put|place|set|leave|drop|put down", "(down |back )?(on|in|into|inside|inside of|on top of|onto)"),
        ("+fetch", "pick up|grab|get|retrieve|take|remove", "(up )?(from|off|off of|out of|from inside)"),
        ("+fetch", "pick up|grab|get|retrieve", "(that is |that's |sitting )?(on|in|inside|on top of)"),
    ]
]


def one_of(names: set[str]) -> str:
    """Grouped by first letter, since a flat choice among thousands is slow to match. The longest comes first."""
    groups = groupby(sorted(names, key=lambda name: (name[0], -len(name), name)), lambda name: name[0])
    return "|".join(f"{re.escape(first)}(?:{'|'.join(re.escape(n[1:]) for n in group)})" for first, group in groups)


def noun_pattern() -> re.Pattern[str]:
    noun, value = (
        one_of({name for concept in read_concepts(files) for name in concept.names} - MOVE_WORDS)
        for files in ("things-*.txt", "properties.txt")
    )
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


def label_errand(text: str, nouns: re.Pattern[str]) -> Sentence | None:
    for flags, pattern in ERRANDS:
        if (parts := pattern.fullmatch(text)) and nouns.fullmatch(parts["place"]):
            way = "+way" if parts["way"] else ""
            if set(re.findall(r"\w+|\S", parts["way"])) <= MOVE_WORDS and not NO_LOAD.search(parts["load"]):
                marked = f"{{load={parts['load']}}}{parts['link']}[1 {{{parts['place']}}}]"
                return parse(f"carry{flags}{way}: {parts['way']}{parts['verb']}{marked}{parts['end']}")
    return None


def read_alfred(path: Path) -> tuple[list[Sentence], list[Sentence], list[Sentence]]:
    """Trips and errands with their words labelled, and chores with only their act."""
    nouns, trips, errands, chores = noun_pattern(), [], [], []
    with gzip.open(path, "rt", encoding="utf8") as lines:
        rows = {row["text"].lower().strip(): row["action"] for row in map(json.loads, lines)}
    for text, action in rows.items():
        if errand := label_errand(text, nouns):
            errands.append(errand)
        elif action == "GotoLocation":
            if trip := label_trip(text, nouns):
                trips.append(trip)
        elif HANDLES.match(text) and len(text) < 70:
            chores.append(Sentence("other", [Span(text)], has_roles=False))
    return trips, errands, chores
