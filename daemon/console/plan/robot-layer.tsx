// What moves on the map: the robot, its route and what its lidar sees.
import type { VNode } from "preact";
import type { Point, Pose } from "../../core/geometry/geometry.ts";
import { scan, status } from "../link/live.ts";
import { places, siteMap } from "../link/site-map.ts";
import { dotsPath, screenDegrees, toScreen, type View } from "./view.ts";

const LEAST_BODY_PX = 10;
/** From the centre of a robot being placed to the handle that turns it. */
export const HANDLE_PX: number = 56;

export function ahead(pose: Pose, { x, y }: Point): Point {
  const [cos, sin] = [Math.cos(pose.heading), Math.sin(pose.heading)];
  return { x: pose.x + cos * x - sin * y, y: pose.y + sin * x + cos * y };
}

interface RobotProps {
  view: View;
  pose: Pose;
  uncertaintyM?: number;
  placing?: boolean;
}

export function Robot({ view, pose, uncertaintyM = 0, placing }: RobotProps): VNode {
  const { x, y } = toScreen(view, pose);
  const bodyPx = Math.max(LEAST_BODY_PX, (siteMap.value?.robotRadiusM ?? 0) * view.pxPerM);
  return (
    <g
      class={placing ? "robot placing" : "robot"}
      transform={`translate(${x} ${y}) rotate(${screenDegrees(view, pose.heading)})`}
    >
      <circle class="doubt" r={bodyPx + uncertaintyM * view.pxPerM} />
      {placing && <path class="chosen" d={`M0 0H${HANDLE_PX}`} />}
      {placing && <circle class="handle" cx={HANDLE_PX} r="10" />}
      <circle class="body" r={bodyPx} />
      <path class="nose" d="M.65 0L-.4 .45-.15 0-.4-.45z" transform={`scale(${bodyPx})`} />
    </g>
  );
}

export function Scan({ view, from }: { view: View; from: Pose }): VNode | null {
  if (!scan.value || scan.value.state === "blind") return null;
  const points = scan.value.points.map((point) => ahead(from, point));
  return <path class="scan" d={dotsPath(view, points)} />;
}

/** Nothing is drawn where the link is down or the robot does not know where it is. */
export function LiveRobot({ view }: { view: View }): VNode | null {
  if (!status.value?.poseTrusted) return null;
  const { pose, uncertaintyM } = status.value;
  return (
    <>
      <Scan view={view} from={scan.value?.pose ?? pose} />
      <Robot view={view} pose={pose} uncertaintyM={uncertaintyM} />
    </>
  );
}

export function StopMarks({ view, stops }: { view: View; stops: { id: string }[] }): VNode {
  return (
    <>
      {stops.map(({ id }, index) => {
        const position = places.value.get(id)?.position;
        const at = position && toScreen(view, position);
        return (
          at && (
            <g key={index} class="stop-mark" transform={`translate(${at.x} ${at.y})`}>
              <circle r="9" />
              <text>{index + 1}</text>
            </g>
          )
        );
      })}
    </>
  );
}
