import { RecordedAssessor } from "../../daemon/app/virtual-daemon.ts";
import { armedHome, CONFIG, READINGS } from "../support/home.ts";
import { scripted } from "../support/scripted-evidence.ts";

export const ANA = { name: "ana", role: "user", place: "desk" };
export const BEN = { name: "ben", role: "user", place: "stove" };
export const BOT = { name: "bot", role: "agent" };
export const TRAY = { robot: { ...CONFIG.robot, tray: true } };

const MORE_READINGS = [
  "go: go to [1 the {nearest=nearest} {chair}]",
  "go: come [1 {here=here}]",
  "carry: take the {aside=milk} from [1 the {fridge}] to [2 the {sofa}]",
  "carry: take {load=this} to [1 the {sofa}]",
  "carry: take {load=this} to [1 {person=Cy}]",
  "announce: tell [1 the {sofa}] that {say=Dr Ito's <b>lunch</b> is HERE}",
  "announce: take these to [1 the {sofa}] and say {say=they are signed}",
  "go: go to [1 the {sofa}], wait {wait=two minutes}, then [2 the {desk}]",
  "go+urgent: go to [1 the {fridge}], it's urgent",
  "go+later: go to [1 the {sofa}] {time=in 10 minutes}",
  "go+repeat: go to [1 the {sofa}] {time=every hour}",
  "go+repeat: go to [1 the {sofa}] {time=every day at 1:30 am}",
  "go+repeat: do [1 the {sofa round}] {time=every hour}",
  "go: go to [1 the {guest bed}]",
  "go+add: then [1 the {fridge}]",
  "go+add: and come [1 {back=back}]",
  "go+swap: no, [1 the {other=other} {it=one}]",
  "go+swap: [1 the {fridge}] instead",
  "again: same again",
].map(scripted);

export function assessor() {
  return new RecordedAssessor(
    new Map([...READINGS, ...MORE_READINGS.map(({ text, evidence }) => [text, evidence])]),
  );
}

/** An armed robot that several people use. */
export async function household(options = {}) {
  const home = await armedHome({ assessor: assessor(), ...options });
  const { supervisor, motion } = home;
  return {
    ...home,
    send: (caller, text: string) => supervisor.ask({ text, approve: true }, caller),
    offer: async (caller, text: string) => (await supervisor.ask({ text }, caller)).proposal,
    news: (caller) => supervisor.status(caller).notices.map(({ kind, text }) => `${kind}: ${text}`),
    arrivals: () => home.rows("arrival").map((row) => row.stopId),
    /** Lets time pass until there is nothing more that the robot will do unasked. */
    async settle(limitS = 600) {
      const isSettled = () => {
        const { trip, queue } = supervisor.status();
        return !trip && queue.every(({ state }) => state === "unconfirmed");
      };
      if (!motion.advanceUntil(isSettled, limitS)) throw new Error("The robot is still busy.");
      await new Promise(setImmediate);
    },
  };
}
