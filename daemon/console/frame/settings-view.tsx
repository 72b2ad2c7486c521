import type { VNode } from "preact";
import type { Status } from "../../core/messages/status.ts";
import { call } from "../link/http.ts";
import { isLive, isOperator, status, you } from "../link/live.ts";
import { keepToken } from "../link/token.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card, Facts, Field, PlaceOptions, Sheet } from "../parts/fields.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { sentence } from "../parts/wording.ts";

const ROLES: Record<Status["you"]["role"], string> = {
  operator: "As an operator, you may arm the robot, edit its map and act on anyone's trip.",
  user: "You may ask for trips, and approve or cancel your own.",
  agent: "You may only propose trips, which an operator must approve.",
};

function Device({ caller: { name, role, place } }: { caller: Status["you"] }): VNode {
  const { problem, run } = useAction();
  const choose = (id: string): Promise<void> => run(() => call("PUT /me", { place: id || null }));
  return (
    <Card title={`Paired as ${name}`}>
      <p>{ROLES[role]} Anyone may stop the robot.</p>
      {role !== "agent" && (
        <Field label={'Your place, where "come here" leads'}>
          <select
            value={place ?? ""}
            disabled={!isLive.value}
            onChange={(event) => choose(event.currentTarget.value)}
          >
            <option value="">None</option>
            <PlaceOptions />
          </select>
        </Field>
      )}
      <Problem text={problem} />
      <SteadyButton class="destructive" onClick={() => keepToken(null)}>
        Unpair this device
      </SteadyButton>
    </Card>
  );
}

function Health({
  now: { board, model, lidar, inputs, journalProblem, battery, dock },
}: {
  now: Status;
}): VNode {
  const { problem, run } = useAction();
  const pluggedIn = battery?.state === "plugged-in" && !dock?.docked;
  const facts: [string, string | undefined][] = [
    ["Motor board", board.detail],
    ["Model", model.state === "failed" ? model.reason : model.state],
    ["Lidar", lidar?.detail],
    ...inputs.map(({ source, problem }): [string, string] => [`Input: ${source}`, problem ?? "working"]),
    ["Journal", journalProblem ?? "being written"],
  ];
  return (
    <Card title="The robot's health">
      <Facts rows={facts.flatMap(([name, text]) => (text ? [[name, sentence(text)]] : []))} />
      {battery && (
        <SteadyButton
          key={battery.state}
          onClick={() => run(() => call("POST /charger", { pluggedIn: !pluggedIn }))}
        >
          {pluggedIn ? "I have unplugged it" : "I have plugged it in"}
        </SteadyButton>
      )}
      <button type="button" onClick={() => run(() => call("POST /reload", {}))}>
        Reload the map and config
      </button>
      <Problem text={problem} />
    </Card>
  );
}

function Dock({ dock }: Pick<Status, "dock">): VNode {
  const { busy, problem, run } = useAction();
  return (
    <Card title="Its dock">
      <p class="quiet">
        {dock
          ? "It leaves its dock for errands, and comes back by itself."
          : "Put it on its charger, arm it and stand a metre away. It will then charge by itself."}
      </p>
      <SteadyButton disabled={busy} onClick={() => run(() => call("PUT /dock", {}))}>
        {dock ? "Mark the dock again" : "Mark the dock here"}
      </SteadyButton>
      {dock && (
        <SteadyButton class="destructive" disabled={busy} onClick={() => run(() => call("DELETE /dock", {}))}>
          Forget the dock
        </SteadyButton>
      )}
      <Problem text={problem} />
    </Card>
  );
}

function LiveHealth(): VNode | null {
  const now = status.value;
  return now && isOperator.value ? (
    <>
      <Health now={now} />
      {now.lidar && <Dock dock={now.dock} />}
    </>
  ) : null;
}

export function SettingsView(): VNode {
  return (
    <Sheet label="Settings">
      {you.value && <Device caller={you.value} />}
      <LiveHealth />
      <Card title="Keys">
        <Facts
          rows={[
            ["Esc", "Stops the robot, also while you type."],
            ["Arrow keys", "Move the map under its crosshair; with Shift, in small steps."],
            ["+ and −", "Zoom the map."],
            ["Enter", "Taps the map at the crosshair."],
          ]}
        />
      </Card>
    </Sheet>
  );
}
