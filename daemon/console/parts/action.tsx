import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { isLive } from "../link/live.ts";
import { messageOf } from "./helpers.ts";

export interface Action {
  busy: boolean;
  problem: string | undefined;
  /** Does nothing while the last one is still running, so a double tap sends one request. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const [busy, problem] = [useSignal(false), useSignal<string>()];
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    if (busy.value) return;
    [busy.value, problem.value] = [true, undefined];
    try {
      await work();
    } catch (error) {
      problem.value = messageOf(error);
    } finally {
      busy.value = false;
    }
  };
  return { busy: busy.value, problem: problem.value, run };
}

/** Loads again when `inputs` change or the link comes back. An answer that has been overtaken is dropped. */
export function useLoaded<Value>(
  load: () => Promise<Value>,
  inputs: unknown[],
): { value?: Value; problem?: string } {
  const loaded = useSignal<{ value?: Value; problem?: string }>({});
  useEffect(() => {
    if (!isLive.value) return;
    let isWanted = true;
    void load()
      .then(
        (value) => ({ value }),
        (error) => ({ problem: messageOf(error) }),
      )
      .then((result) => {
        if (isWanted) loaded.value = result;
      });
    return () => {
      isWanted = false;
    };
  }, [isLive.value, ...inputs]);
  return loaded.value;
}

export function Problem({ text }: { text: string | undefined }): VNode | null {
  return text ? (
    <p class="note danger lines" role="alert">
      {text}
    </p>
  ) : null;
}
