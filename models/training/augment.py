"""Varies a sentence's nouns, spelling and punctuation, and keeps its labels true."""

import re
from dataclasses import replace
from random import Random

from markup import Sentence, Span
from vocabulary import Vocabulary

NOUN_ROLES = {"name", "in", "near", "aside", "never", "avoid"}
OPENERS = ["please ", "robot ", "hey robot, ", "ok ", "okay, ", "now ", "surefoot, ", "hi, ", "um ", "right, ", "so "]
SLOWLY = [" slowly", ", slowly", " gently", ", nice and slow", " at low speed", ", and take it easy", " at a crawl"]
CLOSERS = [" please", ", please", " thanks", ", thank you", " pls", " now", " for me", " robot", " 🙂", " asap"]


def misspell(word: str, random: Random) -> str:
    at = random.randrange(1, len(word) - 1)
    return random.choice(
        [
            word[:at] + word[at + 1 :],
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[:at] + word[at] + word[at:],
            word[:at] + random.choice("aeiourstnl") + word[at + 1 :],
        ]
    )


def swap_nouns(spans: list[Span], vocabulary: Vocabulary, share: float) -> None:
    swaps: dict[str, str] = {}
    for span in spans:
        name = span.text.lower()
        if span.role in NOUN_ROLES:
            if name not in swaps:
                swaps[name] = vocabulary.like(name) if vocabulary.random.random() < share else name
            span.text = swaps[name]


def augment(sentence: Sentence, vocabulary: Vocabulary, swap_share: float = 0.5) -> Sentence:
    random = vocabulary.random
    spans = [replace(span) for span in sentence.spans]
    swap_nouns(spans, vocabulary, swap_share)
    unpunctuated, terse, sloppy = (random.random() < share for share in (0.15, 0.06, 0.15))
    for span in spans:
        if unpunctuated and span.role == "none":
            span.text = re.sub(r"[,.!?]", " ", span.text)
        if terse and span.role == "none":
            span.text = re.sub(r"\bthe ", "", span.text)
        if sloppy:
            span.text = re.sub(
                r"[a-z]{3,}", lambda word: misspell(word[0], random) if random.random() < 0.15 else word[0], span.text
            )
    slow = sentence.act == "go" and random.random() < 0.025
    if slow:
        spans[-1].text = spans[-1].text.rstrip(".!?")
        spans.append(Span(random.choice(SLOWLY)))
    if random.random() < 0.6:
        if spans[-1].role == "none":
            spans[-1].text = spans[-1].text.rstrip(".!")
        if random.random() < 0.12 and not spans[-1].text.endswith("?"):
            spans.append(Span(random.choice(CLOSERS)))
        spans.append(Span(random.choice(["", "", "", ".", ".", ".", "!", "..."])))
    if random.random() < 0.08:
        spans.insert(0, Span(random.choice(OPENERS)))
    return replace(sentence, spans=spans, slow=sentence.slow or slow)
