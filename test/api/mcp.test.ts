import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { installation, SUREFOOT, surefoot } from "../support/built-daemon.ts";
import { eventually } from "../support/motion-process-rig.ts";

test("surefoot mcp, with the SDK's own client", async (t) => {
  // Even a policy that asks nobody for approval must not let a model drive.
  const config = { policy: { approval: { waive: { max_length_m: 100, max_risk: 1, min_confidence: 0 } } } };
  const { configFile, start } = await installation(t, { config });
  const client = new Client({ name: "test", version: "0" });
  const args = ["mcp", "--config", configFile];
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [SUREFOOT, ...args] }));
  t.after(() => client.close());
  const call = (name: string, given = {}) => client.callTool({ name, arguments: given });
  const result = async (name: string, given = {}) => (await call(name, given)).structuredContent;

  await t.test("it has no tool that arms, approves or edits", async () => {
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map(({ name }) => name).sort(), [
      "answer",
      "ask",
      "assess",
      "pause",
      "places",
      "status",
      "stop",
    ]);
  });

  await t.test("before the daemon runs, a call says so, and a stop is not reported as done", async () => {
    for (const name of ["status", "stop"]) {
      const { isError, content } = await call(name);
      assert.ok(isError);
      assert.match(content[0].text, /No daemon is listening/);
    }
  });

  const { api, status, child } = await start();
  await api.call("arm", {});

  await t.test("it lists places and assesses, and proposes nothing by that", async () => {
    assert.ok((await result("places")).places.some(({ id }) => id === "sofa"));
    assert.deepEqual((await result("assess", { text: "go to the sofa" })).plan, ["sofa"]);
    assert.deepEqual((await status()).proposals, []);
  });

  await t.test("it cannot approve along with an instruction, nor by the policy's waiver", async () => {
    assert.ok((await call("ask", { text: "go to the sofa", approve: true })).isError);
    assert.equal((await result("ask", { text: "go to the sofa" })).outcome, "proposed");
    assert.equal((await result("status")).state, "idle");
    assert.equal((await api.call("ask", { text: "go to the sofa" })).outcome, "started");
    await api.call("cancel", {});
  });

  await t.test("its answer to a question makes a proposal, which an operator approves", async () => {
    const { id, options } = await result("ask", { text: "go to the bed" });
    const { proposal, next } = await result("answer", { id, option: options[1].id });
    assert.deepEqual([proposal.stops[0].id, proposal.requester], [options[1].id, "mcp"]);
    assert.ok(next.includes(`surefoot approve ${proposal.id}`));
    assert.equal((await api.call("approve", { id: proposal.id })).outcome, "started");
  });

  await t.test("it stops the robot, even while the supervisor is frozen", async () => {
    child.kill("SIGSTOP");
    const stopped = await result("stop");
    child.kill("SIGCONT");
    assert.deepEqual(stopped, { stopped: true });
    await eventually("the stop", async () => (await result("status")).state === "disarmed");
  });

  await t.test("it ends with its input, and prints nothing of its own", async () => {
    assert.deepEqual(await surefoot(args), { status: 0, stdout: "", stderr: "" });
  });
});
