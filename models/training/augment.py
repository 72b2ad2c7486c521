"""Varies a sentence's nouns, spelling and punctuation, and keeps its labels true."""

import re
from dataclasses import replace
from random import Random

from markup import Sentence, Span
from vocabulary import Vocabulary

NOUN_ROLES = {"name", "in", "near", "aside", "never", "avoid", "notyet", "again", "iam"}
OPENERS = ["please ", "robot ", "hey robot, ", "ok ", "okay, ", "now ", "surefoot, ", "hi, ", "um ", "right, ", "so "]
SLOWLY = [" slowly", ", slowly", " gently", ", nice and slow", " at low speed", ", and take it easy", " at a crawl"]
CLOSERS = [" please", ", please", " thanks", ", thank you", " pls", " now", " for me", " robot", " 🙂", " asap"]
FILLERS = ["um", "uh", "er", "like", "just", "please", "now", "kindly", "simply", "also", "really", "directly"]
MISHEARD = {
    "to": ["", "too", "two", "ot", "to to", "2", "the"],
    "the": ["", "teh", "th", "he", "the the", "a", "then"],
    "and": ["an", "n", "&", "nd", "and and"],
    "then": ["than", "thn", "them"],
    "from": ["form", "fro", "frm"],
    "you": ["u", "ya", "your"],
    "it": ["", "is", "in"],
    "is": ["", "are", "its"],
    "are": ["", "is", "r"],
    "of": ["", "off", "if"],
    "don't": ["dont", "don t", "do nt", "donot"],
    "their": ["there", "thier"],
}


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
        elif span.role == "load" and " " not in name and vocabulary.random.random() < share / 2:
            span.text = vocabulary.pick(vocabulary.random.choice([vocabulary.portables, vocabulary.things]))


def slip(text: str, random: Random) -> str:
    """What haste and dictation do to the small words: one is lost, doubled, misheard, or joined by a filler."""
    words = text.split(" ")
    at = random.randrange(len(words))
    word = words[at]
    if word in MISHEARD:
        words[at] = random.choice(MISHEARD[word])
    elif word.isalpha():
        words[at] = random.choice([f"{word} {word}", f"{random.choice(FILLERS)} {word}"])
    return " ".join(words)


def augment(sentence: Sentence, vocabulary: Vocabulary, swap_share: float = 0.5) -> Sentence:
    random = vocabulary.random
    spans = [replace(span) for span in sentence.spans]
    swap_nouns(spans, vocabulary, swap_share)
    unpunctuated, terse, sloppy, hasty = (random.random() < share for share in (0.2, 0.06, 0.15, 0.15))
    for span in spans:
        if unpunctuated and span.role == "none":
            span.text = re.sub(r"[,.!?;:]", " ", span.text)
        if terse and span.role == "none":
            span.text = re.sub(r"\bthe ", "", span.text)
        if hasty and span.role == "none" and random.random() < 0.4:
            span.text = slip(span.text, random)
        if sloppy:
            span.text = re.sub(
                r"[a-z]{3,}", lambda word: misspell(word[0], random) if random.random() < 0.15 else word[0], span.text
            )
    slow = sentence.act in ("go", "carry") and random.random() < 0.025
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
    return replace(sentence, spans=spans, flags=sentence.flags | ({"slow"} if slow else set()))
