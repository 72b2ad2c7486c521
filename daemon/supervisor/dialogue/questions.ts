import type { Assessment, Question } from "../../core/risk/assessment.ts";
import type { Situation } from "../situation.ts";

export interface OpenQuestion {
  /** Of the instruction that raised it. */
  id: string;
  text: string;
  question: Question;
  untilS: number;
}

const QUESTION_LASTS_S = 120;

/** The question that each requester's last instruction left open. */
export class Questions {
  private readonly open = new Map<string, OpenQuestion>();

  constructor(private readonly situation: Situation) {}

  get count(): number {
    return this.open.size;
  }

  of(requester: string): OpenQuestion | undefined {
    const open = this.open.get(requester);
    return open && this.situation.nowS() <= open.untilS ? open : undefined;
  }

  /** An assessment with no question closes the one that was open. */
  keep(requester: string, id: string, { question, answer }: Assessment): void {
    const untilS = this.situation.nowS() + QUESTION_LASTS_S;
    if (question) this.open.set(requester, { id, text: answer, question, untilS });
    else this.drop(requester);
  }

  drop(requester: string): void {
    this.open.delete(requester);
  }

  dropAll(): void {
    this.open.clear();
  }

  tick(): void {
    for (const requester of this.open.keys()) if (!this.of(requester)) this.drop(requester);
  }
}
