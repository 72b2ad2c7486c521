import assert from "node:assert/strict";
import { test } from "node:test";
import { GATE } from "../../../daemon/core/gate/gate.ts";
import { HOME } from "../../support/home.ts";
import { goodCase } from "./cases.ts";

/** A route that was planned before the room was private or closed. */
function checkFor({ stops = ["desk"], pose, isPrivate, closed = [], enter, home, poses }) {
  const { proposal, snapshot } = goodCase({ stops, pose, config: { policy: { home } } });
  for (const room of snapshot.map.rooms) room.private = room.id === isPrivate;
  if (poses) Object.assign(proposal.legs[0], { stopId: "there", facingRad: 0 });
  const end = proposal.legs[0].points.at(-1);
  const posed = poses && { poses: [{ id: "there", pose: { ...end, heading: 0 } }] };
  const constraints = { ...proposal.constraints, enter };
  return GATE.review({ ...proposal, ...posed, constraints }, { ...snapshot, unavailable: closed }).check;
}

test("no route crosses a private or a closed room, though it may leave one", () => {
  assert.equal(checkFor({ isPrivate: "living_room" }), "rooms");
  assert.equal(checkFor({ closed: ["living_room"] }), "rooms");
  assert.equal(checkFor({ isPrivate: "living_room", enter: ["living_room"] }), "rooms");
  assert.equal(checkFor({ isPrivate: "living_room", poses: true }), "rooms");
  assert.equal(checkFor({ isPrivate: "kitchen" }), undefined);
  assert.equal(checkFor({ isPrivate: "hall" }), undefined);
});

test("it goes into a private room only if it is asked in, is sent to a pose there, or has its home there", () => {
  assert.equal(checkFor({ isPrivate: "study" }), "rooms");
  assert.equal(checkFor({ isPrivate: "study", enter: ["kitchen"] }), "rooms");
  assert.equal(checkFor({ isPrivate: "study", enter: ["study"] }), undefined);
  assert.equal(checkFor({ isPrivate: "study", poses: true }), undefined);
  assert.equal(checkFor({ isPrivate: "study", home: { place: "desk" } }), undefined);
});

test("a route may end at the door of a private room, and not further off", () => {
  const rooms = HOME.rooms.map((room) => ({ ...room, private: room.id === "kitchen" }));
  const { proposal, snapshot } = goodCase({ stops: ["fridge"], map: { rooms } });
  assert.equal(GATE.review(proposal, snapshot).granted, true);
  proposal.legs[0].points.at(-1).y += 0.5;
  assert.equal(GATE.review(proposal, snapshot).check, "route-end");
});

test("a place with an exact pose is reached only in that pose", () => {
  const stop_pose = { x: 3, y: 0, heading: 1 };
  const objects = HOME.objects.map((object) => (object.id === "sofa" ? { ...object, stop_pose } : object));
  const { proposal, snapshot } = goodCase({ stops: ["sofa"], map: { objects } });
  assert.equal(GATE.review(proposal, snapshot).granted, true);
  assert.equal(
    GATE.review(goodCase({ stops: ["sofa"] }).proposal, { ...snapshot, mapId: goodCase().snapshot.mapId })
      .check,
    "route-end",
  );
});
