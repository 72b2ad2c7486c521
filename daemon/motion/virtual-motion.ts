import type { SimulatorConfig } from "../../drivers/config.ts";
import { furnish, simulatorOf } from "../../drivers/simulator/scene.ts";
import type { Simulator } from "../../drivers/simulator/simulator.ts";
import { World } from "../../drivers/simulator/world.ts";
import type { InputsConfig } from "../core/contract/inputs.ts";
import { TICK_S } from "../core/contract/limits.ts";
import type { RobotConfig } from "../core/contract/robot-config.ts";
import { operatorStop, shutdownStop } from "../core/contract/stop.ts";
import type { Control } from "../core/control/control.ts";
import type { Pose } from "../core/geometry/geometry.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import type { MotionLink, MotionListener } from "./link.ts";
import { Motion } from "./motion.ts";
import { MotionWatchdog } from "./motion-watchdog.ts";
import type { Envelope, MotionCommand, MotionEvent, MotionStatus } from "./protocol.ts";
import { VirtualLidar, type VirtualLidarOptions } from "./virtual-lidar.ts";

const RESTART_S = 0.5;

export interface VirtualMotionOptions {
  robot: RobotConfig;
  inputs?: InputsConfig;
  start?: Pose;
  bringUp?: boolean;
  /** Open floor by default. */
  walls?: OccupancyGrid;
  scene?: SimulatorConfig | undefined;
  seed?: number;
  lidar?: VirtualLidarOptions;
  /** A robot on another board, which stands in for the plain simulator. */
  simulator?: Simulator;
  control?: Control | undefined;
}

/**
 * The real `Motion` and `MotionWatchdog` against the simulator, on a clock that moves only when it is
 * told to. Events are delivered by `advance`, or in a microtask, so a caller may simply await one.
 */
export class VirtualMotion implements MotionLink {
  readonly simulator: Simulator;
  readonly world: World;
  readonly lidar: VirtualLidar | undefined;
  /** While true, nothing passes in either direction, and nobody watches motion. */
  supervisorFrozen = false;
  /** While true, motion neither ticks nor reads. The watchdog kills it if that lasts. */
  motionFrozen = false;

  private readonly options: VirtualMotionOptions;
  private readonly watchdog: MotionWatchdog;
  private readonly tickListeners = new Set<() => void>();
  private readonly toMotion: Envelope[] = [];
  private readonly toSupervisor: MotionEvent[] = [];
  private motion: Motion | null;
  private ticks = 0;
  private motionTickedAtS = 0;
  private restartAtS = Number.POSITIVE_INFINITY;
  private deathUnnoticed = false;
  private deliveryScheduled = false;

  constructor(options: VirtualMotionOptions) {
    const start = options.start ?? { x: 0, y: 0, heading: 0 };
    const scene: SimulatorConfig = { kind: "simulator", ...options.scene, start };
    this.options = options;
    this.simulator = options.simulator ?? simulatorOf(scene, options.robot);
    this.world = new World(options.walls, options.seed);
    this.simulator.world = this.world;
    furnish(this.world, scene, options.robot.radius_m);
    this.lidar =
      options.lidar &&
      new VirtualLidar(this.world, { seed: options.seed, ...options.lidar }, (reading) =>
        this.motion?.senseLidar(reading, this.nowS()),
      );
    this.motion = this.newMotion(start);
    this.lidar?.tick(start, this.nowS());
    this.motion.tick(this.nowS());
    const first = this.toSupervisor.shift();
    if (first?.type !== "status") throw new Error("Motion's first tick must report a status.");
    this.watchdog = new MotionWatchdog(first.status, this.nowS());
  }

  nowS(): number {
    return this.ticks * TICK_S;
  }

  status(): MotionStatus {
    return this.watchdog.status;
  }

  send(command: MotionCommand): void {
    this.watchdog.sent(command);
    this.toMotion.push({ sentAtS: this.nowS(), command });
    this.scheduleDelivery();
  }

  subscribe(listener: MotionListener): () => void {
    return this.watchdog.subscribe(listener);
  }

  close(): Promise<void> {
    if (this.motion?.armed) this.motion.stop(shutdownStop("The daemon shut down."), this.nowS());
    this.deliver();
    this.motion = null;
    this.restartAtS = Number.POSITIVE_INFINITY;
    return Promise.resolve();
  }

  /** Runs after the world has moved and before motion's tick: the place for sensors and oracles. */
  everyTick(listener: () => void): () => void {
    this.tickListeners.add(listener);
    return () => this.tickListeners.delete(listener);
  }

  advance(seconds: number): void {
    this.advanceUntil(() => false, seconds);
  }

  /** False if `limitS` went by first. */
  advanceUntil(isDone: () => boolean, limitS: number): boolean {
    this.deliver();
    for (let left = Math.round(limitS / TICK_S); !isDone(); left -= 1) {
      if (left <= 0) return false;
      this.step();
    }
    return true;
  }

  /** A request on motion's own stop socket, which does not pass through the supervisor. */
  requestStop(detail: string): void {
    if (!this.motionFrozen) this.motion?.stop(operatorStop(detail), this.nowS());
    this.scheduleDelivery();
  }

  /** As SIGKILL does. Once the supervisor notices, it zeroes the board and restarts motion. */
  killMotion(): void {
    this.motion = null;
    this.motionFrozen = false;
    this.deathUnnoticed = true;
  }

  private step(): void {
    this.ticks += 1;
    const nowS = this.nowS();
    this.simulator.advanceTo(nowS);
    this.lidar?.tick(this.simulator.truePose, nowS);
    for (const listener of this.tickListeners) listener();
    this.deliver();
    if (!this.motionFrozen) this.tickMotion(nowS);
    this.deliver();
    if (!this.supervisorFrozen) this.oversee(nowS);
  }

  private tickMotion(nowS: number): void {
    if (!this.motion || nowS - this.motionTickedAtS < this.motion.periodS - TICK_S / 2) return;
    this.motionTickedAtS = nowS;
    this.motion.tick(nowS);
  }

  private oversee(nowS: number): void {
    if (this.motion && this.watchdog.isOverdue(nowS)) this.killMotion();
    if (this.deathUnnoticed) {
      this.deathUnnoticed = false;
      this.restartAtS = nowS + RESTART_S;
      this.simulator.zero(nowS);
      this.watchdog.lost("The motion process died or froze.", false);
    } else if (nowS >= this.restartAtS) {
      this.restartAtS = Number.POSITIVE_INFINITY;
      this.lidar?.scanProcessor.forgetWheels();
      this.motion = this.newMotion(undefined);
      this.motion.tick(nowS);
      this.deliver();
    }
  }

  private newMotion(knownPose: Pose | undefined): Motion {
    const { robot, inputs = {}, control, bringUp } = this.options;
    const emit = (event: MotionEvent): void => void this.toSupervisor.push(event);
    const parts = { driver: this.simulator, robot, inputs, emit, knownPose, control, bringUp };
    const scanProcessor = this.lidar?.scanProcessor;
    return new Motion({ ...parts, tellLidar: scanProcessor?.readWheels.bind(scanProcessor) }, this.nowS());
  }

  private scheduleDelivery(): void {
    if (this.deliveryScheduled) return;
    this.deliveryScheduled = true;
    queueMicrotask(() => {
      this.deliveryScheduled = false;
      this.deliver();
    });
  }

  private deliver(): void {
    const nowS = this.nowS();
    while (!this.supervisorFrozen) {
      const envelope = this.motionFrozen ? undefined : this.toMotion.shift();
      if (envelope && this.motion) this.motion.receive(envelope, nowS);
      else if (envelope) this.watchdog.undelivered(envelope.command);
      const event = this.toSupervisor.shift();
      if (event?.type === "status" && event.status.trip) this.send({ type: "lease" });
      if (event) this.watchdog.heard(event, nowS);
      if (!envelope && !event) return;
    }
  }
}
