"""Composes trips from parts, for the mixtures of order and description that few people write out."""

import re

from markup import Sentence, parse
from vocabulary import Vocabulary, plural


def options(text: str) -> list[str]:
    return [option.strip() for option in text.replace("\n", "|").split("|") if option.strip()]


VERBS = options("""go to|go to|go to|visit|visit|move to|navigate to|head to|inspect|check|find|drive to|approach
    reach|stop at|stop by|proceed to|look at|locate|go over to|walk to|get to|come to|go near|move towards|return to
    go back to|check on|look for|search for|swing by|travel to|take me to|wait by|examine|go and see|go into|enter""")
GERUNDS = options("going to|visiting|checking|inspecting|heading to|reaching|moving to|stopping at|you go to|you visit")
THEN = options(""", then|, then|then|and then|, and then|. then|. next,|, next|. after that,|, and after that
    , afterwards|and afterwards|; then|and later|, and from there|. once there,|. when you are done,|and next""")
FINALLY = options(", and finally|, finally|. finally,|and finally|, and lastly|, and at the end|and last of all")
NEAR = options("""near|next to|by|beside|close to|on|in front of|behind|to the left of|on the right of|under
    adjacent to|that is near|located next to|which is by|opposite|standing beside""")
IN = options("in|in|in|in|inside|located in|that is in|of|from|which is in|at")
LEADS = options("can you|could you|please|i need you to|i want you to|would you please|you should|let's|you must")
CHORES = options("""pick up the T|open the T|turn on the T|switch off the T|clean it|bring me a T|close it|grab the T
    fetch the T|take a photo|put the T on the T|turn it off|wash the T|empty it|get me some T|take the T""")

# Capitals are slots: V a verb, G its gerund, S1 to S3 the stops or groups in visiting order.
ORDERS = options("""before G S2, V S1|V S2 after G S1|V S1 before G S2|after G S1, V S2|V S2, but first V S1
    V S2, but only after G S1|V S1 before S2|V S2 after S1|V S1 first, then S2|V S2, but V S1 first
    V S2 last, and S1 first|do not V S2 until you have visited S1|V S2, but before that V S1|prior to G S2, V S1
    V S1 while avoiding S2, and only then go there|avoid S2 until you have been to S1|V S2 once you have checked S1
    on your way to S2, V S1|V S2 via S1|from S1, V S2|start at S1 and end at S2|end at S2, starting with S1
    V S1, followed by S2|V S2, making sure to V S1 beforehand|V S1 and S2 in that order|V S1 first and S2 second
    before G S3, V S1 and then S2|V S3 after G S1 and then S2|V S2 after S1, then V S3|after G S1, V S2, then S3
    V S1, then V S3, but before that V S2|V S2 and then S3, but first V S1|V S2 after S1 but before S3
    before G S2, V S1, and finally V S3|V S1, S2 and S3, in that order|V S1 before G S2, and then V S3
    first V S1, and before G S3, V S2|start with S1, continue to S2 and finish at S3|V S1, then V S3 after G S2
    finish at S3, but V S1 first and then S2|V S2 before S3, but after S1|after G S1, V S2 before G S3""")


class Composer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.random = vocabulary.random

    def description(self, rank: int, rich_share: float) -> str:
        pick, words = self.random.choice, self.vocabulary
        thing, room, mark = words.thing(), words.room(), words.thing()
        the = pick(["the "] * 9 + ["a ", "my ", ""])
        in_room = f"{pick(IN)} {'' if room[-1].isdigit() else 'the '}{{in={room}}}"
        extreme = pick(["{nearest=nearest}", "{nearest=closest}", "{farthest=farthest}", "{farthest=furthest}"])
        every = pick([f"{{all=all}} the {{{plural(thing)}}}", f"{{all={pick(['every', 'each'])}}} {{{thing}}}"])
        every = pick([every, every, f"{{all={pick(['both', 'all'])}}} {{{plural(thing)}}}"])
        rich = [f"{the}{{{thing}}} {in_room}"] * 8 + [f"{the}{{{thing}}} {pick(NEAR)} the {{near={mark}}}"] * 3
        rich += [
            f"the {{{thing}}} {pick(NEAR)} the {{near={mark}}} {in_room}",
            f"the {extreme} {{{thing}}}",
            f"the {{{thing}}} {pick(['', 'that is '])}{extreme} {pick(['to', 'from'])} the {{near={mark}}}",
            pick([f"{{nearest=any}} {{{thing}}}", f"the {extreme} {{{thing}}} {in_room}"]),
            pick([every, f"{every} {in_room}", f"{every} except the one in the {{not={room}}}"]),
            f"the {{{thing}}} {pick(['that is', 'which is', 'that looks', 'made of'])} {{prop={words.value()}}}",
        ]
        if rank > 1:
            rich += [
                f"the {{{thing}}} " + pick(["in {inthere=that room}", "{inthere=there}", "in the {inthere=same room}"]),
                f"the {{{thing}}} {pick([*NEAR[:5], extreme + ' to'])} {{nearit=it}}",
                pick([f"the {{other=other}} {{{thing}}}", f"the {{it=one}} {in_room}"]),
            ]
        plain = [f"{the}{{{thing}}}"] * 4 + [f"{'' if room[-1].isdigit() else 'the '}{{{room}}}"]
        return f"[{rank} {pick(rich if self.random.random() < rich_share else plain)}]"

    def group(self, rank: int, group_share: float, verbs: bool = False) -> str:
        size = self.random.choice([2, 2, 2, 3, 3, 4]) if self.random.random() < group_share else 1
        *first, last = [self.description(rank, 0.3) for _ in range(size)]
        # "Go to a room and find a thing" sets an order, so only neutral verbs may follow "and".
        verb = self.random.choice(["", "", "", "go to ", "visit ", "also "]) if verbs else ""
        return f"{', '.join(first)}{self.random.choice([' and ', ' and ', ', and '])}{verb}{last}" if first else last

    def sequence(self) -> str:
        pick, count = self.random.choice, self.random.choice([2, 2, 2, 3, 3, 3, 4, 4, 5, 7])
        text = pick(["", "", "", "first ", "first, "]) + f"{pick(VERBS)} {self.group(1, 0.15)}"
        for rank in range(2, count + 1):
            joint = pick(FINALLY if rank == count > 2 and self.random.random() < 0.6 else THEN)
            text += f" {joint} {pick([pick(VERBS), pick(VERBS), ''])} {self.group(rank, 0.12)}"
        return text

    def fill(self, slot: re.Match[str]) -> str:
        if slot[0] == "T":
            return f"{{aside={self.vocabulary.thing()}}}"
        if slot[0] in "VG":
            return self.random.choice(VERBS if slot[0] == "V" else GERUNDS)
        return self.group(int(slot[0][1]), 0.1)

    def sentence(self) -> Sentence:
        pick, roll, act = self.random.choice, self.random.random(), "go"
        if roll < 0.3:
            text = f"V {self.description(1, 0.6)}"
        elif roll < 0.44:
            text = f"V {self.group(1, 1, verbs=True)}"
        elif roll < 0.66:
            text = self.sequence()
        elif roll < 0.92:
            text = pick(ORDERS)
        else:
            act, chore = "other", pick(CHORES)
            text = pick([f"V S1 and {chore}", f"V S1, then {chore}", f"{chore} and V S1", f"V S1, {chore}, then V S2"])
        if text.startswith("V") and self.random.random() < 0.15:
            text = f"{pick(LEADS)} {text}"
        filled = re.sub(r"\b(V|G|T|S\d)\b", self.fill, text)
        return parse(f"{act}: {filled}")
