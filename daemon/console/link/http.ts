import type { ErrorBody } from "../../api/http/http-error.ts";
import { encodeRequest } from "../../api/http/wire.ts";
import type { Routes } from "../../api/operations/table.ts";
import { token } from "./token.ts";

/** Saving a large map on a small computer is the slowest. */
const ANSWER_WITHIN_MS = 180_000;

export class HttpFailure extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

type Extras = Pick<RequestInit, "signal" | "headers">;

/** Gives only a successful response. Every error has a message that is fit to show. */
export async function send(
  method: string,
  path: string,
  body?: unknown,
  { signal = AbortSignal.timeout(ANSWER_WITHIN_MS), headers: given }: Extras = {},
): Promise<Response> {
  const headers = new Headers(given);
  if (token.value && !headers.has("Authorization")) headers.set("Authorization", `Bearer ${token.value}`);
  if (body !== undefined) headers.set("Content-Type", "application/json");
  const options: RequestInit = { method, headers, signal, body: JSON.stringify(body), cache: "no-store" };
  const response = await fetch(`v1/${path}`, options).catch(() => {
    throw new Error("The robot did not answer. Check the connection.");
  });
  if (response.ok) return response;
  const failure: Partial<ErrorBody> = await response.json().catch(() => ({}));
  throw new HttpFailure(failure.error?.message ?? `The robot answered ${response.status}.`, response.status);
}

export async function call<Route extends keyof Routes>(
  route: Route,
  request: Routes[Route]["request"],
  extras?: Extras,
): Promise<Routes[Route]["reply"]> {
  const { method, path, body } = encodeRequest(route, request);
  return (await send(method, path, body, extras)).json();
}
