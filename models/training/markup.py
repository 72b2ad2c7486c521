"""Parses the marked-up training sentences that sentences/README.md describes."""

import json
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

HEADS = json.loads((Path(__file__).parent.parent / "heads.json").read_text())
ROLES = HEADS["roles"]
STOP_ROLES = ROLES[1 : ROLES.index("aside")]
ACTS = HEADS["sentence"]["acts"]
FLAGS = {flag for head, labels in HEADS["sentence"].items() if head != "acts" for flag in labels[1:]}

HEADER = re.compile(r"(\w+)((?:\+\w+)*): (.+)")
PIECE = re.compile(r"\[(\d+) |(\])|\{(?:(\w+)=)?([^{}\[\]=]+)\}|([^{}\[\]]+)|(.)")


@dataclass
class Span:
    text: str
    role: str = "none"
    stop: int | None = None


@dataclass
class Sentence:
    act: str
    spans: list[Span]
    ranks: list[int] = field(default_factory=list)
    flags: frozenset[str] = frozenset()
    # False where only the act is known, so that no word is trained on a guess.
    has_roles: bool = True

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


def parse(line: str) -> Sentence:
    header = HEADER.fullmatch(line.strip())
    if not header or header[1] not in ACTS:
        raise ValueError("the line must start with an act and a colon")
    sentence = Sentence(header[1], [], flags=frozenset(header[2].split("+")[1:]))
    if not sentence.flags <= FLAGS:
        raise ValueError(f"unknown flag in {header[2]}")
    stop: int | None = None
    for rank, close, role, marked, plain, stray in PIECE.findall(header[3]):
        if stray or (rank and stop is not None) or (close and stop is None):
            raise ValueError("unbalanced or nested brackets")
        if rank:
            stop = len(sentence.ranks)
            sentence.ranks.append(int(rank))
        elif close:
            stop = None
        elif plain:
            sentence.spans.append(Span(plain))
        else:
            role = role or "name"
            if role not in ROLES:
                raise ValueError(f"unknown mark {role}")
            if role in STOP_ROLES and stop is None:
                raise ValueError(f"{{{marked}}} must be inside a stop")
            sentence.spans.append(Span(marked, role, stop if role in STOP_ROLES else None))
    if stop is not None:
        raise ValueError("a stop is not closed")
    check_stops(sentence)
    return sentence


def check_stops(sentence: Sentence) -> None:
    for stop in range(len(sentence.ranks)):
        roles = [span.role for span in sentence.spans if span.stop == stop]
        if not roles or roles.count("name") > 1:
            raise ValueError("a stop needs a mark, and at most one name")
    if sentence.act == "go" and not sentence.ranks:
        raise ValueError("a trip needs a stop")
    if sentence.act not in ("go", "carry", "announce", "other") and sentence.ranks:
        raise ValueError(f"{sentence.act} cannot have stops")


def read_file(path: Path) -> list[Sentence]:
    sentences, errors = [], []
    for number, line in enumerate(path.read_text(encoding="utf8").splitlines(), 1):
        if line.strip():
            try:
                sentences.append(parse(line))
            except ValueError as error:
                errors.append(f"{path}:{number}: {error}: {line}")
    if errors:
        raise ValueError("\n".join(errors))
    return sentences


if __name__ == "__main__":
    for name in sys.argv[1:]:
        try:
            print(name, len(read_file(Path(name))))
        except ValueError as error:
            sys.exit(str(error))
