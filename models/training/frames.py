"""The parts that compose.py builds sentences from."""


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
ORDERS += options("""before G S2, V S1|before G S2 V S1|before S2, V S1|before G S2, first V S1|V S2 only after G S1
    V S2 after you have been to S1|V S2, but not before G S1|V S2 but first S1|S1 comes before S2|S2 comes after S1
    S2 is last, S1 is first|leave S2 for the end, V S1 now|after S1, V S2|once you have seen S1, V S2
    V S2, having first checked S1|ahead of S2, V S1|V S2 when you are done with S1|V S1, after that V S2
    V S2. before that, though, V S1|V S2 as soon as you have been to S1|V S1 prior to S2|V S2 following S1
    make sure S1 is visited before S2|S2 should be visited after S1|V S2 but start with S1|V S1, ending at S2
    V S1, then V S2, but before all that V S0|V S2, but only after G S1, and then V S3|V S2, but first V S1. then V S3
    before G S2, V S1, then V S3|V S1 and, before G S3, V S2|V S2 second and S1 first""")

# B1 to B3 are stops with no verb or article.
TERSE = options("""B1|B1|B1|B1|B1|B1|B1|B1|B1|to B1|goto B1|go B1|B1 now|B1 next|B1, go|B1 and B1|B1 & B1|B1, B1
    B1, B1 and B1|B1, B1, B1|B1 + B1|B1 then B2|B1 then B2|B1, then B2|B1 then B2 then B3|B1 -> B2|B1 -> B2 -> B3
    B1 > B2|B1 first then B2|B1 first, B2 after|B1 before B2|B2 after B1|B2 after S1|B2 but B1 first|B2 last, B1 first
    1. B1 2. B2|B1 and B1 then B2|B1 then B2 and B2|B1 followed by B2|after B1, B2|before B2, B1|B1 and then B2""")

HOMEWARD = options("""go [1 {home}]|head [1 {home}]|return [1 {home}]|go back [1 {home}]|go back to [1 {base}]
    time to go [1 {home}]|V S1 then go [2 {home}]|V S1 and then head back [2 {home}]
    go [1 {upstairs}]|go [1 {outside}]""")

# A is a place that is only mentioned, X one that is ruled out, and R a correction.
SECOND_THOUGHTS = options("""V A R S1|V A R S1|V A R V S1|A R S1|V S1, then A R S2|V S1 then A R S2|V A R S1, then S2
    V S1 and A R S1|V S1, not X|not X, V S1|don't V X, V S1|skip X and V S1|V S1 instead of X|forget X, V S1 then S2
    V S1 and S1 but not X|i have already been to A, so V S1|A is done already. V S1|i am at A, V S1 then S2
    someone is using A so V S1|we checked A earlier, now V S1 and S1|there is a queue at A, V S1 then S2
    V S1, i will deal with A myself|you were just at A. V S1|she is waiting by A, but you V S1
    S1 is playing up, V it|i lost S1 somewhere. find it|S1 needs a look, go there
    someone moved S1 again, go and find it""")
CORRECTIONS = options(""", no wait,|no wait|, sorry,|sorry i mean|, i mean|no sorry|, actually|, scratch that,
    oops i meant|, no,|, or rather|, make that|wait no|, correction,|actually no|, er, no,""")
