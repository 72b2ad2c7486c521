// How requests and events travel. The library's client and the console share it, so it imports nothing.

/** Lays a request on its route, "METHOD /path". The path that it gives is relative to /v1/. */
export function encodeRequest(
  route: string,
  request: object,
): { method: string; path: string; body?: object } {
  const [method = "", pattern = ""] = route.split(" /");
  const fields = new Map(Object.entries(request).filter(([, value]) => value !== undefined));
  const path = pattern.replace(/:(\w+)/g, (_, name: string) => {
    const value = fields.get(name);
    fields.delete(name);
    return encodeURIComponent(value);
  });
  if (method === "POST" || method === "PUT") return { method, path, body: Object.fromEntries(fields) };
  return { method, path: fields.size > 0 ? `${path}?${new URLSearchParams([...fields])}` : path };
}

/** The server-sent events of a response, until its stream ends. */
export async function* eventsIn({ body }: Response): AsyncGenerator<{ type: string; data: unknown }, void> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const frames = (partial + chunk.value).split("\n\n");
    partial = frames.pop() ?? "";
    for (const frame of frames) {
      const [, type, data] = /^event: (\w+)\ndata: (.*)$/s.exec(frame) ?? [];
      if (type && data) yield { type, data: JSON.parse(data) };
    }
  }
}
