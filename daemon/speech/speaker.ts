import type { SpeechConfig } from "../config/speech.ts";
import type { Clock } from "../platform/clock.ts";
import { messageOf } from "../platform/input-error.ts";
import { beginStep } from "../platform/steps.ts";
import type { Supervisor } from "../supervisor/supervisor.ts";
import { BLOCKED, isQuiet, phraseFor } from "./phrases.ts";
import { sayAloud } from "./voice.ts";

/** So that it does not nag in a crowd. */
const EXCUSE_GAP_S = 15;

/** Says what is true now. It keeps no queue, so a slow program never makes it tell old news. */
export class Speaker {
  private readonly unsubscribe: () => void;
  private readonly closing = new AbortController();
  private occasion: unknown;
  private excusedAtS = Number.NEGATIVE_INFINITY;
  private lastProblem: string | undefined;
  private speaking: Promise<void> | undefined;

  constructor(
    private readonly supervisor: Supervisor,
    private readonly config: SpeechConfig,
    private readonly clock: Clock,
    private readonly warn: (line: string) => void,
  ) {
    // A stop that an earlier run left is no news.
    this.occasion = phraseFor(supervisor.status(), false)?.occasion;
    this.unsubscribe = supervisor.subscribe(() => this.look());
  }

  get isSpeaking(): boolean {
    return this.speaking !== undefined;
  }

  async close(): Promise<void> {
    this.unsubscribe();
    this.closing.abort();
    await this.speaking;
  }

  private look(): void {
    if (this.speaking || this.closing.signal.aborted) return;
    const { config, clock } = this;
    const phrase = phraseFor(this.supervisor.status(), config.say_names);
    if (phrase?.occasion === this.occasion) return;
    this.occasion = phrase?.occasion;
    if (!phrase || isQuiet(config, new Date(clock.wallMs()))) return;
    if (phrase === BLOCKED) {
      if (clock.nowS() < this.excusedAtS + EXCUSE_GAP_S) return;
      this.excusedAtS = clock.nowS();
    }
    this.speaking = this.say(phrase.text).then(() => {
      this.speaking = undefined;
      this.look();
    });
  }

  private async say(text: string): Promise<void> {
    const { command } = this.config;
    beginStep("starting the speech program");
    const problem = await sayAloud(command, text, this.closing.signal).then(() => undefined, messageOf);
    if (problem && problem !== this.lastProblem) this.warn(`Cannot speak with ${command[0]}: ${problem}`);
    this.lastProblem = problem;
  }
}
