// Whether a text stops or pauses the robot. It must work with no model and no map, so only the words round each
// stop word are looked at.
import {
  anyOf,
  BARE_PHRASE,
  CRY,
  GENTLE,
  MACHINE,
  PAUSE_WORD,
  plainSpeech,
  STOP_WORD,
} from "./stop-words.ts";

/** "unsure" may be a trip or a stop: it halts the robot unless it is read as a trip. */
export type StopSense = "stop" | "pause" | "unsure" | "none";

const SURELY = 0.9;

const PADDING = anyOf(
  "please, kindly, robot, surefoot, hey, oi, oh, ah, uh, um, no, ok, okay, now, right, just, so, but, sorry",
  "actually, yes, omg, god, whoa, stop, wait, hold on, hang on, thats, that is, quite, i said, lets, better",
  "(?:can|could|will|would) (?:you|we), you (?:must|should|need to|have to), i (?:need|want) you to, you, do",
  "someone, somebody, make it, come to an?, immediate, complete",
);
const ORDERS_A_TRIP = anyOf(
  "(?:go|head|drive|move|walk|roll|proceed|return|pop|run|get|come|take|bring|carry|navigate)(?: \\w+){0,3} (?:to|into|towards?|outside)",
  "visit, reach, approach, find, check, inspect, enter, come here, go home",
);
const PLACE_WORD = anyOf(
  "at, by, in, on, near, beside, next to, outside, inside, behind, between, opposite, under, over, off, into",
  "past, round, around, alongside, across, close to, (?:left|right|short|ahead) of, to the, infront",
);
/** Worded like a place, and meaning "now" or "here". */
const NO_PLACE = anyOf(
  "at once, at all, in place, in (?:your|its) tracks, in the name, on the spot, on a dime, by order, over (?:t?here|\\|)",
  "(?:at|in|on) (?:this|that|your current) (?:instant|moment|spot|position|point|place), by the way, in gods name",
  "at least, in time, by (?:yourself|itself|now), in case",
  "(?:in front of|behind|beside|next to|near|under) you, on your (?:left|right), at (?:the|your) \\w+ (?:opportunity|chance)",
);
const AMOUNT = anyOf(
  "for, just, an?, this, few, couple, of, little, half, another, more, \\d+, one, two, three, four, five, \\w*(?:ten|teen|ty)",
);
const DURATION = `(?:${AMOUNT} ){0,4}(?:sec|second|moment|mo|min|minute|tick|bit|while|hour)s?`;

const CUE = new RegExp(`(?<= )(?:(${STOP_WORD})|(${PAUSE_WORD})|${BARE_PHRASE})(?= )`, "g");
const OPENS_WITH_A_CRY = new RegExp(
  `^(?: (?:oh|hey|no|please|robot|surefoot|\\|))*? (${CRY})(?: please| now| robot)?(?= \\|)`,
);
const IS_GENTLE = new RegExp(`^${GENTLE}$`);
const endsWith = (...phrases: string[]): RegExp => new RegExp(` ${anyOf(...phrases)} $`);
const startsWith = (...phrases: string[]): RegExp => new RegExp(`^ ${anyOf(...phrases)} `);

// What comes before the word, in its own clause.
const PLEA = endsWith("why (?:dont|wont|cant|not|do not)(?: you| it)?, (?:cant|wont|couldnt) you");
const DENIED = endsWith(
  "(?:dont|do not|never|not to|no need to|neednt|shouldnt|mustnt|(?:must|should|need) not|non)(?: ever| you| you dare| have to| need to)?",
  "(?:didnt|did not|never|dont|not) (?:say|said|mean|(?:tell|told|ask|asked|want|need) (?:you|it) to)",
  "didnt (?:have|need) to, no (?:reason|cause) to, (?:nobody|no one|who) (?:said|(?:told|asked) (?:you|it) to)",
);
const ASKED_ABOUT = endsWith(
  "(?:did|whyd|(?:why|where|when) (?:do|does|will|would)) (?:you|it|we|the robot)(?: just| have to)?, what made (?:you|it)",
);
const OTHERS_WAIT = endsWith("can, cant, cannot, could, will, ill, well, shall, to, i, we, they, on");
const NOUN = endsWith(
  "the, an?, my, your, our, each, every, another, one, first, second, third, next, last, final, quick, brief",
  "bus, tram, train, taxi, shuttle, coach, truck, pit, door, rest, initial, penultimate, following",
);
const NOUN_THAT_STOPS = endsWith(
  "(?:come|coming|it|robot|grind) to an?, (?:hit|press|push|call) (?:the|an?)",
);
/** "Make a stop" and "I need a stop" are orders, unless a place follows. */
const ASKS_FOR_ONE = endsWith("(?:make|do|need|want|put) an?(?: quick| full| brief)?");
const SEQUEL = endsWith("(?:and|then)(?: just| please| you can)?");
const ONLY_PADDING = new RegExp(`^(?: (?:${PADDING}|\\|))* $`);
const LEAD_IN = endsWith(PADDING);
const AFTER_A_TRIP = new RegExp(`(?<! (?:dont|not|never|will|youll|to)) ${ORDERS_A_TRIP} `);
const NAMES_SOMETHING = / (?:the|to|at) (?!(?:me|us|robot) )/;
const TAKES_IT_BACK = endsWith("(?:no|actually|sorry|oh|god|wait)(?: \\|)*");

// What comes after it.
const AT_A_PLACE = startsWith(
  `(?:(?:just|right|briefly|first|next|last|quickly|me) )?(?!${NO_PLACE} )${PLACE_WORD} \\w+`,
);
const PLACE_LATER = new RegExp(
  `^ (?:for|with|to|t?here|until|${DURATION}) (?:\\w+ )*?(?!${NO_PLACE} )${PLACE_WORD} \\w`,
);
const KEEPS_AWAY = startsWith(
  "out, away, clear, off, well, left, right(?! (?:t?here|where|now)), with, close, to",
);
const AT_THAT_STOP = startsWith(`(?:right )?there, for, until, till, when, once, ${DURATION}`);
const LATER_OR_A_NAME = startsWith("when, once, after, \\d+, one, two, three, is, sign, shop, button, point");
const DAWDLING = startsWith("waiting, stopping, pausing, dawdling, hesitating, stalling");
const NO_OTHER_OBJECT = startsWith(
  `\\|, ${PADDING}, ${NO_PLACE}, ${DURATION}, ${MACHINE}, t?here, where, exactly, immediately, thanks, yet, for (?:me|us|now)`,
  "until, till, while, before, because, or, i, im, its, theres, youre, dont",
);
const OBJECT_OR_REASON = startsWith(
  "it, that, this, the, all, your, for, from, and, if, any, another, \\w+ing, movement, motion, mission, trip, a muscle, an inch",
);
const THERE = startsWith("(?:for \\w+ )?there");
const LATER_TRIP = /(?:\||and|then) (?:go|head|drive|on|move on) to /;
const ANOTHER_TRIP = new RegExp(
  `^(?: ${DURATION})?(?: (?:${PADDING}|\\||and|then))* ${anyOf(
    "go, head, drive, take, bring, fetch, come, visit, make (?:it|that), i meant?, not, to, in, at, wrong one",
    "(?<=(?:\\||no) )the (?!(?:\\w+ )*(?:is|are|was|has|will|isnt) )\\w+",
  )} `,
);

interface Cue {
  word: string;
  kind: "stop word" | "pause word" | "bare phrase";
  /** The text on each side. `after` ends in a break. */
  before: string;
  after: string;
}

function clauseOf(before: string): string {
  return before.slice(before.lastIndexOf("|") + 1);
}

/** "Don't stop", "why did you stop?", "it can wait", "the bus stop". */
function isOnlyMentioned({ kind, before }: Cue): boolean {
  if (PLEA.test(before) || NOUN_THAT_STOPS.test(before)) return false;
  if (DENIED.test(before) || ASKED_ABOUT.test(before) || NOUN.test(before)) return true;
  return kind !== "stop word" && OTHERS_WAIT.test(before) && !LEAD_IN.test(before);
}

/** "Stop by the desk", "stay out of the lab", "go to the lab and wait". */
function isPartOfATrip({ word, before, after }: Cue): boolean {
  if (AT_A_PLACE.test(after) || (word === "stay" && KEEPS_AWAY.test(after))) return true;
  if (!AFTER_A_TRIP.test(before) || TAKES_IT_BACK.test(before)) return false;
  return SEQUEL.test(before) || AT_THAT_STOP.test(after);
}

function senseOfStopWord({ before, after }: Cue): StopSense {
  if (DAWDLING.test(after)) return "none";
  const clause = clauseOf(before);
  const mayBeInAName = AFTER_A_TRIP.test(clause) && !LEAD_IN.test(clause);
  const mayEndATrip = SEQUEL.test(before) && NAMES_SOMETHING.test(before) && ONLY_PADDING.test(after);
  return mayBeInAName || mayEndATrip || LATER_OR_A_NAME.test(after) ? "unsure" : "stop";
}

function senseOfPause({ kind, before, after }: Cue): StopSense {
  const isCommand = NO_OTHER_OBJECT.test(after) || (kind === "pause word" && OBJECT_OR_REASON.test(after));
  const isTripNext = ANOTHER_TRIP.test(after) || LATER_TRIP.test(after);
  if (ONLY_PADDING.test(before)) {
    if (isCommand) return isTripNext ? "unsure" : "stop";
    return kind === "pause word" ? "unsure" : "none";
  }
  if (!isCommand) return "none";
  // "The sofa, no wait, the desk."
  if (isTripNext) return AFTER_A_TRIP.test(before) || NAMES_SOMETHING.test(before) ? "none" : "unsure";
  return ONLY_PADDING.test(clauseOf(before)) && ONLY_PADDING.test(after) ? "stop" : "unsure";
}

function senseOf(cue: Cue): StopSense {
  const { kind, before, after } = cue;
  if (kind === "stop word" && ASKS_FOR_ONE.test(before) && !AT_A_PLACE.test(after)) return "unsure";
  if (isOnlyMentioned(cue) || isPartOfATrip(cue)) return "none";
  const sense = kind === "stop word" ? senseOfStopWord(cue) : senseOfPause(cue);
  const mayNameAPlace = PLACE_LATER.test(after) || (THERE.test(after) && NAMES_SOMETHING.test(before));
  return sense === "stop" && mayNameAPlace ? "unsure" : sense;
}

/** Each word that may halt the robot, and how sure that is. */
function haltsIn(text: string): { isSure: boolean; isGentle: boolean }[] {
  const speech = `${plainSpeech(text)}| `;
  const halts = [...speech.matchAll(CUE)].flatMap(({ 0: word, 1: stopWord, 2: pauseWord, index }) => {
    const [before, after] = [speech.slice(0, index), speech.slice(index + word.length)];
    const kind = stopWord ? "stop word" : pauseWord ? "pause word" : "bare phrase";
    const sense = senseOf({ word, kind, before, after });
    return sense === "none" ? [] : { isSure: sense === "stop", isGentle: IS_GENTLE.test(word) };
  });
  const cry = OPENS_WITH_A_CRY.exec(speech);
  if (!cry) return halts;
  const isSure = ONLY_PADDING.test(speech.slice(cry[0].length));
  return [...halts, { isSure, isGentle: IS_GENTLE.test(cry[1] as string) }];
}

/** One word of alarm makes a stop of a pause. */
export function stopSenseOf(text: string): StopSense {
  const halts = haltsIn(text);
  if (!halts.some(({ isSure }) => isSure)) return halts.length > 0 ? "unsure" : "none";
  return halts.every(({ isGentle }) => isGentle) ? "pause" : "stop";
}

/** For a text that halts the robot only by a reading, or for want of one. `haltChance` is the model's. */
export function isSurelyStop(text: string, haltChance = 0): boolean {
  const halts = haltsIn(text);
  return halts.length > 0 ? halts.some(({ isGentle }) => !isGentle) : haltChance >= SURELY;
}

export function isStopCommand(text: string): boolean {
  return stopSenseOf(text) === "stop";
}

export function isPauseCommand(text: string): boolean {
  return stopSenseOf(text) === "pause";
}

export function isHaltCommand(text: string): boolean {
  return haltsIn(text).some(({ isSure }) => isSure);
}
