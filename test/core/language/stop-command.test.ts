import assert from "node:assert/strict";
import { test } from "node:test";
import { remarkOf } from "../../../daemon/core/language/remarks.ts";
import { stopSenseOf } from "../../../daemon/core/language/stop-command.ts";

const listed = (texts: string) => texts.trim().split(/\s*[|\n]\s*/);

/** Reports every text that is taken another way, not just the first. */
function assertAll(read, expected, texts: string) {
  const wrong = listed(texts).filter((text) => read(text) !== expected);
  assert.deepEqual(
    wrong.map((text) => `${text}: ${read(text)}`),
    [],
  );
}

test("a stop with any object, reason or courtesy needs no model", () => {
  assertAll(
    stopSenseOf,
    "stop",
    `stop | Halt. | stop the robot | stop the motors | someone stop this robot | stop that thing | stop Robbie
    stop before you crash | stop, there's a child in the kitchen | there's a toddler behind you, stop
    I need you to stop | would you mind coming to a halt | could you possibly stop for a moment | make it stop
    for the love of God stop | it won't stop! | why won't you stop | why don't you stop | how do I stop this thing
    stop at once | stop in your tracks | stop on the spot | stop over there | stop right there | stop going to the lab
    stop and go back to the desk | go to the lab, no, stop | go to the lab no stop | slow down and stop | don't! stop!
    you are too close to the stairs, stop for a second | listen to me and stop | press the stop button now, stop
    emergency stop | e-stop | do an emergency stop | abort the trip | kill the motors | cut the power | shut it down
    turn off the robot | switch yourself off | freeze! | hit the brakes | watch out! | you're going to hit her
    don't move | don't go any further | no further | that's far enough | quit moving | would you mind stopping`,
  );
});

test("a stop in another form of the word, or with a warning worded like a place, is a stop", () => {
  assertAll(
    stopSenseOf,
    "stop",
    `it has to be stopped | get that thing stopped | why hasn't it stopped? | how about stopping | try stopping
    stop behind you! | stop in front of you there's a kid | stop at the first opportunity | motors off | deactivate
    why aren't you stopping | why is the robot not stopping`,
  );
});

test("a cry of alarm or pain is a stop, but not as part of a trip", () => {
  assertAll(
    stopSenseOf,
    "stop",
    `no no no | No! No! No! | noooo | don't! | oww | careful! | wrong way | get away from me | don't hit the cat
    help! it's pushing me | you're on my foot`,
  );
  assertAll(
    stopSenseOf,
    "unsure",
    "careful, she's behind you | no no no, the other desk | make a stop right now",
  );
  assertAll(
    stopSenseOf,
    "none",
    "no | no no | be careful with the tray | go to the lab, don't hit the cat | break room | stay away from the lab",
  );
});

test("a stop that is shouted or mistyped is a stop", () => {
  assertAll(
    stopSenseOf,
    "stop",
    `STOP!!!1 | ｓｔｏｐ | STOOOOPPP | stopstopstop | S T O P | s.t.o.p. | stpo | sotp the robot | stp | srop it | st0p
    stopp now | plsstop | stopit | hault | hlat | woah | freez | don’t move | 🛑 | ✋✋ | "stop"
    stop-stop | ${"stop ".repeat(600)}`,
  );
});

test("a request to wait is a pause, unless a word of alarm comes with it", () => {
  assertAll(
    stopSenseOf,
    "pause",
    `wait | wait a sec | wait for me | wait up | wait until I say | wait there | wait, there's a cable on the floor
    wait, the door is closing | no wait | please wait a few minutes | can you wait | hang on | hang on a tick | hold on
    hold it | hold still | hold your horses | pause | pause the robot | pause for a moment please | stay | stay there
    stay right where you are | stand still | stand by | just a moment | one sec | give me a minute | oh no the cat, wait!
    let me through please | not yet | wiat | WAAAIT | puase | ⏸`,
  );
  assertAll(
    stopSenseOf,
    "stop",
    "wait, stop | hang on, you're going to hit her | whoa, hold on | ouch! wait! | stay back | wait, watch out",
  );
});

test("a trip, a request or a question that holds such a word is no stop", () => {
  assertAll(
    stopSenseOf,
    "none",
    `stop by the desk | please stop off at the pharmacy | stop at room 4, then the lab | halt in front of the lift
    go to the bus stop | bus stop | next stop: the ward | make a quick stop at the bins | go to the lab and stop
    go to the lab, then stop there | go to the lab, wait five minutes, then go to the desk | go to the desk and wait
    wait outside the lab | wait by the door | pause at the window | stay in the kitchen | stand by the sofa while I work
    stay out of the kitchen | don't go to the lab | go to the waiting room | go to the freezer | the lab can wait
    the sofa, no wait, the desk | go to the lab, hang on, make it the ward | go to the shop | go to the top step
    don't stop | do not stop until you get there | no need to stop | I didn't tell you to stop | go non-stop to the lab
    there's no reason to stop | nobody told you to stop | who told you to stop? | have you stopped? | I don't want it stopped
    you didn't have to stop | why are you stopping? | why did you stop? | when will you stop | stop waiting | I'll wait | switch off the lamp | hold the lift
    freeze the samples | go to the stove and turn it off | go to the lab and watch out for the cable | please`,
  );
  assert.equal(stopSenseOf(""), "none");
});

test("words that may be a trip or a stop are left to a reading", () => {
  assertAll(
    stopSenseOf,
    "unsure",
    `wait for Sam at the desk | stop for the man in the corridor | wait, go to the desk instead | wait, the cat!
    stop when you reach the lab | go to North Stop | stop 3 | the kitchen, and then stop | pause café`,
  );
});

test("what people say to a moving robot is known by its kind", () => {
  const kinds = {
    "go on":
      "Carry on! | ok keep going please | off you go | don't stop | it's clear now, go | never mind, carry on | carry on with what you were doing | finish the trip | no stops | don't bother stopping | you didn't have to stop",
    pace: "hurry up | come on, a bit faster | get a move on | slow down | no rush | can you go any faster | hurry it up | could you be quicker | take it slow | drive more slowly | hurry, I'm late",
    "follow-up": "and come back | then come straight back please | and return | come back later",
    question: "status | battery? | where are you? | are you busy | why did you stop? | help",
    chat: "thanks | got it, thanks | hey robot | good morning | I'll wait | still waiting",
    cancel: "cancel | Cancel that, please. | never mind | cancel my trip | oh, forget it",
  };
  for (const [kind, texts] of Object.entries(kinds)) assertAll(remarkOf, kind, texts);
});

test("a remark with anything else in it is not vouched for", () => {
  assertAll(
    remarkOf,
    undefined,
    "no no no | hey hey hey | go back! | hurry, she's falling | carry on to the lab | what are you doing, get off my foot | cancel the meeting",
  );
});
