import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { createConnection } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { MAX_STREAMS } from "../../daemon/api/http/broadcast.ts";
import { RATES } from "../../daemon/api/http/http-auth.ts";
import { MAX_CONNECTIONS } from "../../daemon/api/http/listener.ts";
import { replySchema } from "../../daemon/core/messages/replies.ts";
import { scanSchema, statusSchema } from "../../daemon/core/messages/status.ts";
import { HOME_WALLS } from "../support/home.ts";
import { eventually } from "../support/motion-process-rig.ts";
import { send, servedHome } from "./http-rig.ts";

const times = (count: number, act) => Promise.all(Array.from({ length: count }, act));

test("the HTTP interface, on one running daemon", async (t) => {
  const home = await servedHome(t, { config: { http: { hosts: ["robot.example"] } } });
  const { as, stranger, url, cli, api, status, stateFolder } = home;
  const [operator, ann, bob] = [await as("op", "operator"), await as("ann", "user"), await as("bob", "user")];
  const port = Number(new URL(url).port);
  const arm = async () => assert.equal((await operator("POST /v1/arm")).body.armed, true);

  await t.test(
    "a user asks, answers, approves and cancels, and another user can do none of it for them",
    async () => {
      const [hers, his] = [await ann("GET /v1/events"), await bob("GET /v1/events")];
      await arm();
      const question = (await ann("POST /v1/ask", { text: "go to the bed" })).body;
      const { id, proposal } = replySchema.parse(
        (await ann("POST /v1/answer", { id: question.id, option: question.options[0].id })).body,
      );
      assert.equal((await bob("POST /v1/approve", { id: proposal.id })).status, 403);
      assert.equal((await ann("POST /v1/approve", { id: proposal.id })).body.outcome, "started");
      const ending = ann(`GET /v1/wait?id=${id}`);
      const large = await operator("PUT /v1/map", " ".repeat(3 * 2 ** 20));
      assert.match(large.body.error.message, /robot is moving/);
      await eventually("the trip", () => his.heard("status").some((seen) => seen.trip?.requester === "ann"));
      assert.equal((await bob("POST /v1/cancel", { id })).status, 403);
      assert.equal((await bob(`GET /v1/explain?id=${id}`)).status, 403);
      assert.deepEqual((await operator("POST /v1/cancel", { id })).body, { cancelled: true });
      assert.equal((await ending).body.outcome, "cancelled");

      await eventually("her notice", () => hers.heard("notice").some(({ kind }) => kind === "cancelled"));
      await eventually("a heartbeat", () => his.heard("heartbeat").length > 0);
      for (const seen of hers.heard("status")) assert.equal(statusSchema.parse(seen).you.name, "ann");
      assert.deepEqual([his.heard("notice"), his.heard("journal")], [[], []]);
      for (const stream of [hers, his]) stream.close();
    },
  );

  await t.test("an agent cannot approve its own instruction along with it", async () => {
    const agent = await as("program", "agent");
    assert.equal((await agent("POST /v1/ask", { text: "go to the sofa", approve: true })).status, 403);
    assert.equal((await status()).state, "idle");
  });

  await t.test("a request that is sent again under its key is not carried out again", async () => {
    const key = { "idempotency-key": "first" };
    const ask = async (caller) => (await caller("POST /v1/ask", { text: "go to the desk" }, key)).body;
    const [first, again, anothers] = [await ask(ann), await ask(ann), await ask(bob)];
    assert.deepEqual([again.id, again.duplicate], [first.id, true]);
    assert.notEqual(anothers.id, first.id);

    await stranger("POST /v1/stop");
    const armed = await operator("POST /v1/arm", {}, key);
    await stranger("POST /v1/stop");
    assert.deepEqual((await operator("POST /v1/arm", {}, key)).body, armed.body);
    assert.equal((await status()).state, "disarmed");
    assert.equal((await operator("POST /v1/reload", {}, key)).status, 409);
  });

  await t.test("the journal comes in pages, newest first, with nothing lost between them", async () => {
    const seen = [];
    for (let page = { next: 2 ** 40 }; page.next !== null; ) {
      page = (await operator(`GET /v1/journal?type=armed,stop&limit=2&before=${page.next}`)).body;
      seen.push(...page.entries.map(({ seq }) => seq));
    }
    const expected = (await api.call("log", { last: 500 })).filter(
      ({ type }) => type === "armed" || type === "stop",
    );
    assert.ok(expected.length > 2);
    assert.deepEqual(seen, expected.map(({ seq }) => seq).reverse());
    assert.match((await ann("GET /v1/explain")).body.verdict, /someone with no token/);
    assert.equal((await operator("GET /v1/explain?id=none")).status, 404);
  });

  await t.test("a correction is added, listed and removed, and the day is summed up", async () => {
    const { id } = (await ann("POST /v1/ask", { text: "go to the piano" })).body;
    const { body: added } = await operator("POST /v1/corrections", { id, placeId: "desk" });
    assert.deepEqual((await operator("GET /v1/corrections")).body, [{ ...added, means: ["desk"] }]);
    assert.deepEqual((await ann("POST /v1/assess", { text: "go to the piano" })).body.plan, ["desk"]);
    assert.equal((await operator(`DELETE /v1/corrections/${id}`)).body.words, "piano");
    assert.deepEqual((await operator("GET /v1/corrections")).body, []);
    assert.equal((await operator("GET /v1/summary?day=2001-01-01")).body.instructions, 0);
  });

  await t.test("an edit is saved and put in force, and one from the map before is refused", async () => {
    const stream = await operator("GET /v1/events");
    const { id: baseMapId } = (await ann("GET /v1/map")).body;
    const edits = [{ op: "add-alias", id: "sofa", text: "<b>nap spot</b>" }];
    // So many cells that the picture is drawn outside the supervisor.
    const picture = Buffer.concat([Buffer.from("P5 1000 600 255\n"), Buffer.alloc(1000 * 600, 254)]);
    const floorPlan = {
      yaml: "image: x.pgm\nresolution: 0.05\norigin: [-20, -15, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196",
      image: picture.toString("base64"),
    };
    assert.equal((await operator("POST /v1/map/preview", floorPlan)).body.floorPlan.columns, 1000);
    const { map } = (await operator("PUT /v1/map", { baseMapId, edits, floorPlan })).body;
    assert.equal(map.id, (await status()).mapId);
    assert.match(readFileSync(join(home.folder, "home.json"), "utf8"), /nap spot/);
    assert.equal(PNG.sync.read((await ann("GET /v1/map/floor-plan")).bytes).height, 600);
    const { places } = (await ann("GET /v1/places")).body;
    assert.ok(places.find(({ id }) => id === "sofa").aliases.includes(edits[0].text));
    await eventually("the news", () => stream.heard("map").at(-1).id === map.id);
    assert.equal(
      (await operator("PUT /v1/map", { baseMapId, edits: [{ op: "remove", id: "desk" }] })).status,
      409,
    );
    stream.close();
  });

  await t.test("the page comes without a token, under a strict policy, and no other file does", async () => {
    const page = await stranger("GET /");
    assert.match(page.headers["content-type"], /^text\/html/);
    for (const { headers } of [page, await stranger("GET /v1/status")]) {
      assert.match(headers["content-security-policy"], /default-src 'none'.*frame-ancestors 'none'/);
      assert.doesNotMatch(headers["content-security-policy"], /unsafe|\*/);
      assert.equal(headers["access-control-allow-origin"], undefined);
    }
    for (const path of ["/../../package.json", "/%2e%2e/daemon/index.js", "/v1/pair", "/v1/tokens"]) {
      assert.ok([400, 404].includes((await stranger(`GET ${path}`)).status), path);
    }
    assert.equal((await stranger("GET /", undefined, { host: "other.example" })).status, 403);
    assert.equal((await stranger("GET /v1/stop")).headers.allow, "POST");
    assert.equal((await ann("HEAD /v1/events")).status, 405);
  });

  await t.test("its own page, a tunnel and a proxy that the config names get in", async () => {
    for (const headers of [
      { origin: `http://127.0.0.1:${port}` },
      { host: "localhost:8000", origin: "http://localhost:8000" },
      { host: "[::1]:8000", origin: "http://[::1]:8000" },
      { host: "Robot.example", origin: "https://robot.example" },
      { origin: "https://robot.example" },
    ]) {
      assert.equal((await ann("GET /v1/me", undefined, headers)).status, 200, JSON.stringify(headers));
    }
    for (const host of [
      "robot.example.other.example",
      "127.0.0.1.other.example",
      "localhost.other.example",
    ]) {
      assert.equal((await ann("GET /v1/me", undefined, { host })).status, 403, host);
    }
  });

  await t.test("one token's flood is limited, but not its stop, nor anybody else", async () => {
    const hasty = await as("hasty", "user");
    await arm();
    const flood = await times(RATES.changes.burst * 3, () =>
      hasty("POST /v1/assess", { text: "go to the sofa" }),
    );
    assert.equal(flood.findLast((answer) => answer.status === 429).headers["retry-after"], "1");
    assert.equal((await bob("POST /v1/assess", { text: "go to the sofa" })).body.decision, "execute");
    for (const { body } of await times(20, () => hasty("POST /v1/ask", { text: "stop" }))) {
      assert.equal(body.outcome, "stopped");
    }
    for (const { body } of await times(150, () => hasty("POST /v1/stop"))) assert.equal(body.stopped, true);
  });

  await t.test("a stop that motion does not confirm is not reported as done", async () => {
    const { pid } = home.child;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim().split(" ");
    const motion = Number(
      children.find((child) => readFileSync(`/proc/${child}/cmdline`).includes("motion/main")),
    );
    process.kill(motion, "SIGSTOP");
    const answer = await stranger("POST /v1/stop");
    // The supervisor may have replaced it already.
    if (existsSync(`/proc/${motion}`)) process.kill(motion, "SIGCONT");
    assert.deepEqual([answer.status, answer.body.error.code], [503, "unavailable"]);
    const pose = { x: 0, y: 0, heading: 0 };
    await eventually("motion", async () => (await api.call("arm", { pose })).armed);
  });

  await t.test("a body with no stated length is cut off at the limit too", async () => {
    const chunked = { "transfer-encoding": "chunked", connection: "keep-alive" };
    assert.equal((await ann("POST /v1/ask", { text: "x".repeat(70_000) }, chunked)).status, 413);
  });

  await t.test("idle connections crowd out neither a stop nor an open stream", async () => {
    const stream = await ann("GET /v1/events");
    await arm();
    const idle = [];
    while (idle.length < MAX_CONNECTIONS + 10) {
      idle.push(
        createConnection(port, "127.0.0.1")
          .on("error", () => {})
          .resume(),
      );
      await once(idle.at(-1), "connect");
    }
    assert.equal((await stranger("POST /v1/stop")).status, 200);
    await eventually("the oldest to be closed", () => idle.slice(0, 10).every((socket) => socket.destroyed));
    await eventually("the stop", () => stream.heard("status").at(-1).stop?.detail.includes("no token"));
    for (const socket of idle) socket.destroy();
    stream.close();
  });

  await t.test("a long pipeline of requests loses its connection", async () => {
    const socket = createConnection(port, "127.0.0.1").on("error", () => {});
    socket.resume().write("GET /v1/status HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(1000));
    await eventually("the connection to close", () => socket.destroyed, 5);
  });

  await t.test(
    "a token's streams are bounded, and end when it is revoked, as does a request half sent",
    async () => {
      const token = await home.pair("lost phone", "operator");
      const lost = home.calling(token);
      const halfSent = request(`${url}v1/arm`, {
        method: "POST",
        headers: { authorization: `Bearer ${token}` },
      });
      halfSent.write("{");
      const streams = await times(MAX_STREAMS.forOneToken, () => lost("GET /v1/events"));
      assert.equal((await lost("GET /v1/events")).status, 429);
      assert.equal((await cli("revoke", "lost phone")).status, 0);
      await Promise.all(streams.map((stream) => stream.closed));
      assert.equal((await lost("GET /v1/me")).status, 401);
      assert.equal((await once(halfSent.end("}"), "response"))[0].resume().statusCode, 401);
    },
  );

  await t.test("pair prints a code and a link, and says how to reach a phone", async () => {
    const { stdout } = await cli("pair", "tablet", "--place", "desk");
    const [, token] = /#token=(\S+)/.exec(stdout);
    assert.match(stdout, new RegExp(`█[^]*${url}#token=[^]*listen: 0.0.0.0:7447`));
    assert.deepEqual((await home.calling(token)("GET /v1/me")).body, {
      name: "tablet",
      role: "user",
      place: "desk",
    });
    assert.equal((await home.calling(token)("PUT /v1/me", { place: "moon" })).status, 400);
    await home.calling(token)("PUT /v1/me", { place: "sofa" });
    assert.match((await cli("tokens")).stdout, /^tablet +user +paired .*, at sofa$/m);
    await home.pair("tablet", "agent");
    assert.equal((await home.calling(token)("GET /v1/me")).status, 401);
    for (const bad of [["local"], ["Owner"], ["a\nb"], ["x", "root"], ["x", "user", "moon"]]) {
      await assert.rejects(home.pair(bad[0], bad[1] ?? "user", bad[2]), /reserved|printable|role|no room/);
    }
  });

  await t.test(
    "tokens outlast a restart, and only the owner's is on disk, for nobody else to read",
    async () => {
      const token = await home.pair("kept", "user");
      const owners = readFileSync(join(stateFolder, "token"), "utf8");
      home.child.kill("SIGTERM");
      const { stderr } = await home.ended;
      assert.ok(stderr.includes(url) && !stderr.includes(owners));
      assert.ok(!readdirSync(stateFolder).includes("url"));
      for (const name of ["token", "tokens.json"])
        assert.equal(statSync(join(stateFolder, name)).mode & 0o077, 0);
      for (const file of readdirSync(stateFolder, { withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      )) {
        assert.ok(!readFileSync(join(stateFolder, file.name)).includes(token), file.name);
      }
      const restarted = await home.start();
      const nameOf = async (shown: string) =>
        (await send(restarted.url, "GET /v1/me", { token: shown })).body.name;
      assert.deepEqual([await nameOf(token), await nameOf(owners)], ["kept", "owner"]);
      await restarted.api.call("revoke", { name: "owner" });
      const renewed = readFileSync(join(stateFolder, "token"), "utf8");
      assert.deepEqual([await nameOf(owners), await nameOf(renewed)], [undefined, "owner"]);
    },
  );
});

test("scans go only to the people who ask for them", async (t) => {
  const { as } = await servedHome(t, {
    config: { lidar: { kind: "simulator" } },
    map: { walls: HOME_WALLS },
  });
  const [user, agent] = [await as("ann", "user"), await as("program", "agent")];
  const others = [await user("GET /v1/events"), await agent("GET /v1/events?scans=true")];
  const watching = await user("GET /v1/events?scans=true");
  const seen = () => watching.heard("scan").filter((scan) => scanSchema.parse(scan).points.length > 100);
  await eventually("two scans of the walls", () => seen().length >= 2, 30);
  assert.deepEqual(
    others.flatMap((stream) => stream.heard("scan")),
    [],
  );
});
