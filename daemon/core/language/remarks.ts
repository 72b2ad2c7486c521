// Short things that people say to a moving robot, which are no trip and surely no stop.
import { anyOf, plainSpeech } from "./stop-words.ts";

export type Remark = "cancel" | "go on" | "pace" | "follow-up" | "question" | "chat";

const PADDING = anyOf(
  "please, kindly, robot, surefoot, hey, oh, ah, ok, okay, alright, all right, right, now, just, so, yes, yeah, no",
  "and, then, but, actually, sorry, thanks, thank you, (?:can|could|will|would) you, you (?:can|may), lets, again",
  "a (?:bit|little), mate, buddy, \\|",
);
const REST_OF_CLAUSE = "(?: [^| ]+)*";

/** Of one kind, the first phrase that fits is taken, so longer ones come first. */
const PHRASES: Record<Remark, string> = {
  cancel: anyOf(
    "(?:cancel|scrap|scratch|forget(?: about)?|never ?mind)(?: it| that| this)?(?:(?: my| the)?(?: last| current)? (?:trip|request|order|errand|one))?",
    "call it off, nvm",
  ),
  "go on": anyOf(
    `(?:carry on|go on|continue|keep going|proceed) (?:with|as|like|until|straight|on your)${REST_OF_CLAUSE}`,
    `(?:finish|complete|continue|resume) (?:the|your|what|it)${REST_OF_CLAUSE}`,
    "(?:carry|go|move|drive|roll|press|crack) on(?: going| driving)?, go(?: ahead)?, continue(?: \\w+ing)?, proceed, onwards?",
    "keep(?: on)? (?:going|moving|driving|rolling|coming|it up|at it), get (?:going|moving), move(?: along| it)?, resume",
    "(?:off|on|away) you go, on your way, as you were, un ?pause, (?:re)?start, wake up, (?:all|its|it is) (?:clear|fine|safe|good)",
    `(?:you )?(?:dont|do not|didnt|neednt|never|no need to)(?: bother| have to| need to)? (?:stop(?:ping)?|halt|wait(?:ing)?|pause)${REST_OF_CLAUSE}`,
    "i didnt (?:say|tell you to) stop, (?:stop|no|quit) (?:waiting|stopping|pausing|dawdling|hesitating|stalling), non stop",
    "(?:without|no) (?:stops|stopping|pausing|waiting), (?:theres |there is )?no (?:reason|cause) to stop",
    "(?:nobody|no one|i dont|i never) (?:said|(?:told|asked|want|need) you to) (?:stop|wait|pause)",
  ),
  pace: anyOf(
    "(?:hurry|speed|pick)(?: it| things)? (?:up|along), hurry, come on, cmon, get a move on, chop chop",
    "step on it, asap, slow (?:it )?down, gently, not so fast, too (?:fast|slow), take (?:your time|it easy), no (?:rush|hurry)",
    "(?:(?:go|move|drive|be|take it|make it|any|a|bit|little|lot|much|more) )*(?:fast|quick|slow)(?:er|ly)?",
    "(?:youre|you are|its|this is)(?: so| too| very)? slow",
    "(?:i|we) (?:havent got|dont have) all day, (?:im|i am|were) (?:in a (?:hurry|rush)|late), (?:its|it is) urgent",
  ),
  "follow-up": anyOf(
    `(?:come back|return) (?:later|soon|again|when|once|after(?:wards)?)${REST_OF_CLAUSE}`,
    "(?:come|(?:and|then) (?:go|head)) (?:straight |right )?back(?: here| to me)?, return(?: here| to me)?, (?:and|then) back",
    "after(?:wards| that)?, when youre done, the other one",
  ),
  question: anyOf(
    "(?:status|state|battery|progress|position|location)(?: report| update| level| check)?, report, eta, help, ping",
    `(?:wh(?:at|ere|en|o|y)s?|which|hows?|are you|r you|is (?:it|the|this|that|your|there)|did you|have you|do you)${REST_OF_CLAUSE}`,
  ),
  chat: anyOf(
    "hello(?: there)?, hi(?: there)?, good(?: morning| afternoon| evening| night| job| work| boy| girl)?, (?:good ?)?bye, cheers",
    "well done, nice(?: one| work)?, great, perfect, got it, (?:all )?done, excuse me, be quiet, shut up, test(?:ing)?",
    "see you(?: later| soon| there)?, no (?:problem|worries)",
    `(?:ill|i will|i can|well|we can|it can|that can) wait${REST_OF_CLAUSE}, (?:im |i am )?(?:still )?waiting${REST_OF_CLAUSE}`,
  ),
};

const WHOLE = Object.entries(PHRASES).map(
  ([remark, phrase]) => [remark as Remark, new RegExp(`^ ${phrase}(?= )`)] as const,
);
const ONE_PADDING = new RegExp(`^ ${PADDING}(?= )`);
const MOST_CHARACTERS = 120;

/** The kinds of the phrases that the words are made of, or undefined if any word is left over. */
function remarksIn(speech: string): Remark[] | undefined {
  if (speech.trim() === "") return [];
  const starts = [...WHOLE, [undefined, ONE_PADDING] as const].flatMap(([remark, pattern]) => {
    const length = pattern.exec(speech)?.[0].length;
    return length ? { remark, length } : [];
  });
  const [longest] = starts.sort((a, b) => b.length - a.length);
  const rest = longest && remarksIn(speech.slice(longest.length));
  return rest && (longest.remark ? [longest.remark, ...rest] : rest);
}

/** Undefined unless the whole text is made of such phrases. Ask `isStopCommand` first. */
export function remarkOf(text: string): Remark | undefined {
  if (text.length > MOST_CHARACTERS) return undefined;
  const speech = plainSpeech(text);
  const remarks = remarksIn(speech)?.filter((remark) => remark !== "chat");
  if (!remarks) return undefined;
  // "No!" and "hey, hey, hey" are only padding, and may be a cry.
  if (remarks.length === 0) return / no | (\w+) (?:\| )*\1 /.test(speech) ? undefined : "chat";
  // "Never mind, carry on" cancels nothing.
  return remarks.find((remark) => remark !== "cancel") ?? "cancel";
}
