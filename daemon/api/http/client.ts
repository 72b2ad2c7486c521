import type { Pose } from "../../core/geometry/geometry.ts";
import type { Arming, Assessed, Ending, Reply } from "../../core/messages/replies.ts";
import type { Notice, PlaceView, Status } from "../../core/messages/status.ts";
import type { Routes } from "../operations/table.ts";
import type { ErrorBody } from "./http-error.ts";
import { encodeRequest, eventsIn } from "./wire.ts";

export type RobotEvent = { type: "status"; data: Status } | { type: "notice"; data: Notice };

/** The daemon's heartbeat comes each second. */
const LONGEST_SILENCE_MS = 5000;
const STOP_WITHIN_MS = 5000;

/** The daemon turned a request away. A refusal by the gate is no error, but a `Reply`. */
export class ApiError extends Error {
  constructor(
    /** The HTTP status. */
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface ClientOptions {
  /** Such as http://127.0.0.1:7447. */
  url: string;
  /** Without one, only `stop` works. */
  token?: string | undefined;
}

/** The daemon's HTTP interface. Each call is one request, so there is nothing to close. */
export class Client {
  readonly #base: URL;
  readonly #token: string | undefined;

  constructor({ url, token }: ClientOptions) {
    this.#base = new URL(`${url.trim().replace(/\/+$/, "")}/v1/`);
    this.#token = token?.trim();
  }

  status(): Promise<Status> {
    return this.#call("GET /status", {});
  }

  async places(): Promise<PlaceView[]> {
    return (await this.#call("GET /places", {})).places;
  }

  /** How the text would be read. It proposes nothing. */
  assess(text: string): Promise<Assessed> {
    return this.#call("POST /assess", { text });
  }

  /** Sent again with the same `key`, it gets the first reply and does nothing. */
  ask(text: string, { approve, key }: { approve?: boolean; key?: string } = {}): Promise<Reply> {
    return this.#call("POST /ask", { text, approve }, key === undefined ? {} : { "Idempotency-Key": key });
  }

  /** Settles the question in the reply `id`, with an option's id or with yes or no. */
  answer(id: string, choice: string | boolean): Promise<Reply> {
    return this.#call(
      "POST /answer",
      typeof choice === "string" ? { id, option: choice } : { id, yes: choice },
    );
  }

  approve(proposalId: string): Promise<Reply> {
    return this.#call("POST /approve", { id: proposalId });
  }

  /** Ends a trip, or drops a proposal or a queued trip. False if there was nothing to end. */
  async cancel(id?: string): Promise<boolean> {
    return (await this.#call("POST /cancel", { id })).cancelled;
  }

  /** Lets a robot that waits at a stop go on. */
  async done(): Promise<void> {
    await this.#call("POST /done", {});
  }

  /** Resolves when the trip has ended, or can no longer start. */
  async wait(id: string): Promise<Ending> {
    for (;;) {
      try {
        return await this.#call("GET /wait", { id });
      } catch (error) {
        // Node's fetch gives up after five minutes, and a queued trip may take longer.
        const { cause } = error as { cause?: { code?: string } };
        if (cause?.code !== "UND_ERR_HEADERS_TIMEOUT") throw error;
      }
    }
  }

  arm(pose?: Pose): Promise<Arming> {
    return this.#call("POST /arm", { pose });
  }

  /** Resolves once the wheels have been sent their zero, and rejects if that is not confirmed. */
  async stop(): Promise<void> {
    const response = await this.#fetch("stop", {
      method: "POST",
      signal: AbortSignal.timeout(STOP_WITHIN_MS),
    });
    await response.arrayBuffer();
  }

  /** The status at once and on each change, and your notices. It throws when the connection is lost. */
  async *events(): AsyncGenerator<RobotEvent, never> {
    const connection = new AbortController();
    const promptly = <Value>(step: Promise<Value>): Promise<Value> => {
      const timer = setTimeout(
        () => connection.abort(new Error("The daemon has gone silent.")),
        LONGEST_SILENCE_MS,
      );
      return step.finally(() => clearTimeout(timer));
    };
    try {
      const events = eventsIn(await promptly(this.#fetch("events", { signal: connection.signal })));
      for (;;) {
        const { done, value } = await promptly(events.next());
        if (done) throw new Error("The daemon ended the event stream.");
        if (value.type === "status" || value.type === "notice") yield value as RobotEvent;
      }
    } finally {
      connection.abort();
    }
  }

  async #call<Route extends keyof Routes>(
    route: Route,
    request: Routes[Route]["request"],
    headers: Record<string, string> = {},
  ): Promise<Routes[Route]["reply"]> {
    const { method, path, body } = encodeRequest(route, request);
    const sent = body && {
      body: JSON.stringify(body),
      headers: { ...headers, "Content-Type": "application/json" },
    };
    return (await this.#fetch(path, { method, ...sent })).json() as Promise<Routes[Route]["reply"]>;
  }

  async #fetch(path: string, init: RequestInit = {}): Promise<Response> {
    const headers = new Headers(init.headers);
    if (this.#token) headers.set("Authorization", `Bearer ${this.#token}`);
    const response = await fetch(new URL(path, this.#base), { ...init, headers });
    if (response.ok) return response;
    // A proxy's error is not ours, and may not be JSON.
    const failure = (await response.json().catch(() => ({}))) as Partial<ErrorBody>;
    throw new ApiError(response.status, failure.error?.message ?? `HTTP status ${response.status}.`);
  }
}
