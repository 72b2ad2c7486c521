// The built daemon and a real Mosquitto.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BUSY_DAY } from "../../daemon/app/demo-site.ts";
import { isMoving } from "../support/board-emulator.ts";
import { installation } from "../support/built-daemon.ts";
import { HOME_WALLS, positionOf } from "../support/home.ts";
import { LOGIN, startMosquitto, writeCertificate } from "../support/mosquitto.ts";
import { atSpeed, eventually, ORIGIN } from "../support/motion-process-rig.ts";

const PUBLISHED = [
  "homeassistant/#",
  ...["availability", "status", "event"].map((leaf) => `surefoot/ada/${leaf}`),
];

/** Watches the broker as Home Assistant would. */
async function houseOn(broker, options = {}) {
  const { client, heard, last } = await broker.watch(PUBLISHED, options);
  const events = () =>
    heard.filter(({ topic }) => topic === "surefoot/ada/event").map(({ text }) => JSON.parse(text));
  let eventsSeen = 0;
  return {
    heard,
    events,
    send: (leaf: string, payload = "PRESS", flags = {}) =>
      client.publishAsync(`surefoot/ada/${leaf}`, payload, { qos: 1, ...flags }),
    becomes: (availability: string) =>
      eventually(`it to be ${availability}`, () => last("surefoot/ada/availability") === availability),
    shows: (what: string, fits) =>
      eventually(what, () => {
        const status = JSON.parse(last("surefoot/ada/status") ?? "null");
        return status && fits(status) && status;
      }),
    async next(type: string) {
      const isIt = (event, index: number) => index >= eventsSeen && event.event_type === type;
      eventsSeen = await eventually(`the event "${type}"`, () => events().findIndex(isIt) + 1, 40);
      return events()[eventsSeen - 1];
    },
    /** By "platform/key". */
    entities: () =>
      Object.fromEntries(
        heard.flatMap(({ topic }) => {
          const [, platform, key] = /^homeassistant\/(\w+)\/surefoot_ada\/(\w+)\/config$/.exec(topic) ?? [];
          return key && last(topic) ? [[`${platform}/${key}`, JSON.parse(last(topic))]] : [];
        }),
      ),
  };
}

async function robotOn(t, broker, mqtt = {}, board = true) {
  return installation(t, { board, config: { mqtt: { url: broker.url, name: "ada", ...mqtt } } });
}

function childrenOf(pid: number): { pid: number; command: string }[] {
  const pids = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  return pids.map((each) => ({ pid: Number(each), command: readFileSync(`/proc/${each}/cmdline`, "utf8") }));
}

const mqttProcessOf = ({ child }) => childrenOf(child.pid).find(({ command }) => command.includes("/mqtt/"));
const controlsOf = (house) =>
  Object.keys(house.entities()).filter((key) => house.entities()[key].command_topic);

test("as a user, the broker sends and stops trips, and neither its faults nor its floods disturb one", async (t) => {
  const broker = await startMosquitto(t);
  let house = await houseOn(broker);
  const site = await robotOn(t, broker, { role: "user" });
  const { board } = site;
  const daemon = await site.start();
  await house.becomes("online");

  await t.test("it appears as one device, whose entities read fields that its status has", async () => {
    const status = await house.shows("a status", () => true);
    const entities = Object.values(house.entities());
    assert.deepEqual(controlsOf(house), [
      "button/stop",
      "button/pause",
      "button/continue",
      "text/ask",
      "select/go",
      "button/dock",
    ]);
    assert.equal(new Set(entities.map(({ unique_id }) => unique_id)).size, entities.length);
    for (const { device, availability_topic, value_template = "" } of entities) {
      assert.deepEqual(device.identifiers, ["surefoot_ada"]);
      assert.equal(availability_topic, "surefoot/ada/availability");
      for (const [, field] of value_template.matchAll(/value_json\.(\w+)/g))
        assert.ok(field in status, field);
    }
  });

  await t.test("it cannot arm, and says why it does not go", async () => {
    await house.send("arm", "{}");
    await house.send("ask", "go to the sofa");
    assert.match((await house.next("refused")).text, /disarmed|not armed/);
    assert.ok(!board.commands.some(isMoving));
  });

  await t.test("a retained request is ignored, and a question quotes nobody", async () => {
    await daemon.api.call("arm", { pose: ORIGIN });
    await house.send("ask", "go to the desk", { retain: true });
    await house.send("ask", `go to the desk${" ".repeat(2000)}tomorrow`);
    await house.send("go", "piano");
    assert.equal((await house.next("refused")).text, "The map has no such place.");
    await house.send("ask", "go to the bed");
    assert.equal(
      (await house.next("question")).text,
      "Which one: (1) the bed in the Main Bedroom or (2) the bed in the Guest Bedroom?",
    );
    assert.ok(!board.commands.some(isMoving));
  });

  await t.test("a picked place is reached, though the broker freezes and restarts on the way", async () => {
    await house.send(
      "go",
      house.entities()["select/go"].options.find((label) => label.startsWith("sofa")),
    );
    await atSpeed(board);
    await house.shows(
      "the trip",
      ({ state, destination }) => state === "moving" && /^sofa/.test(destination),
    );
    const before = house.entities();
    broker.signal("SIGSTOP");
    await sleep(700);
    await broker.kill();
    await broker.start();
    house = await houseOn(broker);
    await house.becomes("online");
    assert.deepEqual(house.entities(), before);
    assert.equal((await house.next("arrived")).place, "sofa");
    assert.ok(Math.hypot(board.pose().x - positionOf("sofa").x, board.pose().y - positionOf("sofa").y) < 0.8);
    assert.equal((await house.shows("it idle", ({ state }) => state === "idle")).room, "Living Room");
  });

  await t.test("it pauses and carries on, but not on a retained request", async () => {
    await house.send("ask", "go to the desk");
    await house.next("started");
    await eventually("the wheels to turn", () => isMoving(board.commands.at(-1)));
    await house.send("pause");
    await house.next("paused");
    await house.send("continue", "PRESS", { retain: true });
    await eventually("the log to tell of it", () =>
      /retained request on "continue"/.test(daemon.output.stderr),
    );
    await eventually("the wheels to rest", () => !isMoving(board.commands.at(-1)));
    await house.shows("the pause", ({ paused, stop_cause }) => paused && stop_cause === null);
    await house.send("continue");
    await house.next("continued");
    await eventually("the wheels to turn", () => isMoving(board.commands.at(-1)));
  });

  await t.test("a flood is thinned out, and a stop that follows it reaches the wheels", async () => {
    const before = (await site.log("--type", "instruction")).length;
    await broker.flood("surefoot/ada/ask", "x".repeat(2 ** 20), 3);
    await broker.flood("surefoot/ada/ask", "go to the piano", 5000);
    await eventually("the log to tell of it", () => /ignored requests on "ask"/.test(daemon.output.stderr));
    const { state, stop } = await daemon.status();
    assert.equal(state, "moving", stop?.detail);
    await broker.flood("surefoot/ada/stop", "PRESS", 500);
    await house.shows(
      "the stop",
      ({ state, stop_cause }) => state === "disarmed" && stop_cause === "operator",
    );
    assert.ok(!isMoving(board.commands.at(-1)));
    assert.ok((await site.log("--type", "instruction")).length - before < 50);
    assert.equal((await site.log("--type", "stop"))[0].by, "mqtt");
  });

  await t.test("a fault calls for help", async () => {
    await daemon.api.call("arm", {});
    await house.shows("it armed", ({ state, help }) => state === "idle" && help === null);
    await board.unplug();
    const { text } = await house.next("help");
    await house.shows("the call", ({ help }) => help === text);
    await board.replug();
  });

  await t.test(
    "its last will says that it is gone, and no stored request or button outlives a restart",
    async () => {
      await house.send("ask", "go to the fridge", { retain: true });
      daemon.child.kill("SIGKILL");
      await house.becomes("offline");
      await daemon.ended;
      site.configure({ mqtt: { url: broker.url, name: "ada" } });
      await site.start();
      await house.becomes("online");
      await eventually("the user's controls to go", () => !house.entities()["select/go"]);
      await house.send("ask", "go to the piano");
      await eventually(
        "its answer",
        async () => (await site.log("--type", "instruction")).at(-1).text === "go to the piano",
      );
      assert.ok(!(await site.log("--type", "instruction")).some(({ text }) => /fridge/.test(text)));
    },
  );
});

test("as an agent, over TLS and with a password, it only proposes and stops, and keeps secrets", async (t) => {
  const broker = await startMosquitto(t, { isSecure: true });
  const house = await houseOn(broker, { ...LOGIN, ca: readFileSync(broker.caFile) });
  const site = await robotOn(
    t,
    broker,
    { username: "robot", password_file: "password", ca_file: "ca.crt" },
    false,
  );
  site.write("password", "not the password\n");
  writeCertificate(site.folder, "ca");
  const daemon = await site.start();
  const logs = (pattern: RegExp) =>
    eventually(`${pattern} in the log`, () => pattern.test(daemon.output.stderr));

  await logs(/No MQTT broker at mqtts:.*self.signed certificate/);
  site.write("ca.crt", readFileSync(broker.caFile, "utf8"));
  await logs(/No MQTT broker at mqtts:.*Not authorized/);
  site.write("password", `${LOGIN.password}\r\n`);
  await house.becomes("online");
  assert.deepEqual(controlsOf(house), ["button/stop", "button/pause", "text/ask"]);

  await daemon.api.call("arm", { pose: ORIGIN });
  await house.send("go", "desk");
  await house.send("ask", "go to the piano");
  await house.next("refused");
  await house.send("ask", "go to the sofa");
  const { id } = await house.next("proposed");
  const { state, proposals } = await daemon.status();
  assert.deepEqual([state, proposals.map((each) => each.id)], ["idle", [id]]);
  await daemon.api.call("approve", { id });
  await house.next("started");
  await house.send("ask", "hold on");
  await house.next("paused");
  await house.send("continue");
  await house.send("ask", "carry on");
  await house.next("refused");
  assert.ok((await daemon.status()).paused);
  await house.send("ask", "stop the robot!");
  await house.next("stopped");
  await daemon.api.call("arm", {});
  await house.shows("it armed", (status) => status.state === "idle");
  await daemon.api.call("ask", { text: "stop, for goodness' sake" });
  assert.equal((await house.next("stopped")).text, "Someone stopped it.");

  const { pid, command } = mqttProcessOf(daemon);
  process.kill(pid, "SIGKILL");
  await house.becomes("offline");
  await house.becomes("online");
  daemon.child.kill("SIGTERM");
  const { status, stdout, stderr } = await daemon.ended;
  assert.equal(status, 0);
  await house.becomes("offline");

  const published = house.heard.map(({ text }) => text);
  assert.doesNotMatch(published.join("\n"), /piano|go to the|goodness|the robot!/);
  const stored = readdirSync(site.stateFolder, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => readFileSync(join(site.stateFolder, name), "utf8"));
  assert.ok(stored.some((text) => text.includes("password_file")));
  for (const text of [...stored, ...published, stdout, stderr, command]) {
    assert.ok(!text.includes(LOGIN.password) && !text.includes("not the password"));
  }
});

test("two robots share a broker, and only the one that is named sets off for its dock or stops", async (t) => {
  const broker = await startMosquitto(t);
  const house = await houseOn(broker);
  const { driver, lidar, policy } = BUSY_DAY;
  const config = {
    driver: { ...driver, people: 0, doors: [] },
    lidar,
    policy,
    mqtt: { url: broker.url, name: "ada", role: "user" },
  };
  const ada = await (await installation(t, { config, map: { walls: HOME_WALLS } })).start();
  const bob = await (await robotOn(t, broker, { name: "bob" }, false)).start();
  const other = await broker.watch(["surefoot/bob/availability"]);
  await house.becomes("online");
  await eventually("the other robot", () => other.last("surefoot/bob/availability") === "online");
  const announced = () => house.heard.filter(({ topic }) => topic.endsWith("/stop/config"));
  await eventually("both stop buttons", () => announced().length >= 2);
  assert.deepEqual(
    announced()
      .map(({ text }) => JSON.parse(text))
      .map(({ unique_id, device, command_topic }) => `${unique_id} ${device.identifiers} ${command_topic}`)
      .sort(),
    ["surefoot_ada.stop surefoot_ada surefoot/ada/stop", "surefoot_bob.stop surefoot_bob surefoot/bob/stop"],
  );

  await bob.api.call("arm", { pose: ORIGIN });
  await eventually("it to arm", async () => (await ada.api.call("arm", { pose: driver.start })).armed);
  await ada.api.call("markDock", {});
  await house.send("go", "coat_rack");
  await house.next("arrived");
  await house.send("dock");
  assert.match((await house.next("started")).text, /dock|charger/);
  await house.send("stop");
  await house.next("stopped");
  assert.equal((await bob.status()).state, "idle");

  ada.child.kill("SIGTERM");
  await ada.ended;
  assert.equal(ada.output.stderr.match(/mqtt asked it to stop/g).length, 1);
});

test("with no broker in the config there is no MQTT process, and adding one needs a restart", async (t) => {
  const site = await installation(t);
  const daemon = await site.start();
  assert.equal(mqttProcessOf(daemon), undefined);
  site.configure({ mqtt: { url: (await startMosquitto(t)).url, name: "ada" } });
  await assert.rejects(daemon.api.call("reload", {}), /A change to mqtt needs a restart/);
});
