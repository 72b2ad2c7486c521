// The robot under an emulated board, with time passed in. It shares no code with the simulator.

export const EMULATED_ROBOT = {
  radius_m: 0.17,
  wheel_radius_m: 0.033,
  track_width_m: 0.29,
  ticks_per_rev: 3436,
  max_speed_mps: 0.3,
};

const STEP_S = 0.005;

/** Two motors that are neither alike nor what the driver first guesses. */
export const ORDINARY_MOTORS = [
  { freeMps: 0.62, friction: 0.2, stiction: 0.23, lagS: 0.1 },
  { freeMps: 0.68, friction: 0.18, stiction: 0.22, lagS: 0.11 },
];

/**
 * It is harder than the model in the speed control: the wheels are coupled through the body, and their
 * friction changes with the floor, and in a turn.
 */
export class Chassis {
  readonly wheels = [0, 1].map(() => ({
    power: 0,
    speedMps: 0,
    ticks: 0,
    encoderGain: 1,
    rolledM: 0,
    jammed: false,
  }));
  pose;
  robot = EMULATED_ROBOT;
  motors = ORDINARY_MOTORS;
  /** The share by which friction rises and falls along the floor, and rises in a turn on the spot. */
  roughness = 0.1;
  scrub = 0.1;
  /** The share of one wheel's push that the body passes to the other, against it. */
  coupling = 0.15;
  /** The board's own time-out. */
  autoStopS = Number.POSITIVE_INFINITY;
  /** Bytes are lost, as in the boot loader. */
  deafUntilS = Number.NEGATIVE_INFINITY;
  /** The turn made for each radian that the wheels imply: below 1 they skid. */
  turnGrip = 1;
  /** What is wired to an Arduino's inputs, by the pin's name or number. */
  readonly pinVolts: Record<string, number> = {};

  protected commandedAtS = 0;
  /** How often `loop` runs. */
  protected loopS = Number.POSITIVE_INFINITY;
  private timeS: number | undefined;
  private loopedAtS = 0;

  constructor(start = { x: 0, y: 0, heading: 0 }) {
    this.pose = { ...start };
  }

  get metresPerTick() {
    return (2 * Math.PI * this.robot.wheel_radius_m) / this.robot.ticks_per_rev;
  }

  get isAtRest() {
    return this.wheels.every((wheel) => wheel.speedMps === 0);
  }

  reboot() {
    for (const wheel of this.wheels) Object.assign(wheel, { power: 0, ticks: 0 });
  }

  /** Sets both of the board's counters just short of where they wrap. */
  nearWrap() {
    for (const wheel of this.wheels) wheel.ticks = 2 ** 31 - 0.05 / this.metresPerTick;
  }

  /** Runs on to `nowS`, and returns what the board said meanwhile, unasked. */
  runTo(nowS: number) {
    this.advanceTo(nowS);
    return "";
  }

  advanceTo(nowS: number) {
    if (this.timeS === undefined) this.timeS = this.loopedAtS = nowS;
    while (this.timeS < nowS) {
      const untilS = Math.min(nowS, this.timeS + STEP_S, this.loopedAtS + this.loopS);
      this.move(untilS - this.timeS);
      this.timeS = untilS;
      if (untilS - this.commandedAtS > this.autoStopS) this.timeOut();
      if (untilS < this.loopedAtS + this.loopS) continue;
      this.loopedAtS = untilS;
      this.loop(untilS);
    }
  }

  protected loop(_nowS: number) {}

  protected timeOut() {
    for (const wheel of this.wheels) wheel.power = 0;
  }

  /** The direction in which a wheel is rolling or breaking away, and how hard it is pushed. */
  private pushOn(side: number) {
    const { power, speedMps, rolledM, jammed } = this.wheels[side];
    const { freeMps, friction, stiction } = this.motors[side];
    const other = this.wheels[1 - side];
    const [own, others] = [speedMps || power, other.speedMps || other.power];
    const turning = Math.abs(own - others) / (Math.abs(own) + Math.abs(others) || 1);
    const load = (1 + this.roughness * Math.sin(9 * rolledM + 2 * side)) * (1 + this.scrub * turning);
    if (jammed || (speedMps === 0 && Math.abs(power) <= stiction * load)) return [0, 0];
    const direction = Math.sign(own);
    return [direction, freeMps * (power - direction * friction * load) - speedMps];
  }

  private move(stepS: number) {
    const pushes = [this.pushOn(0), this.pushOn(1)];
    if (pushes[0][0] === 0 && pushes[1][0] === 0 && this.isAtRest) return;
    const [leftM, rightM] = this.wheels.map((wheel, side) => {
      const [direction, pushMps] = pushes[side];
      const netMps = pushMps - this.coupling * pushes[1 - side][1];
      const nextMps = wheel.speedMps + (netMps * stepS) / this.motors[side].lagS;
      wheel.speedMps = nextMps * direction > 0 ? nextMps : 0;
      wheel.ticks += ((wheel.speedMps * stepS) / this.metresPerTick) * wheel.encoderGain;
      wheel.rolledM += wheel.speedMps * stepS;
      return wheel.speedMps * stepS;
    });
    const turnRad = (this.turnGrip * (rightM - leftM)) / this.robot.track_width_m;
    this.pose.x += ((leftM + rightM) / 2) * Math.cos(this.pose.heading + turnRad / 2);
    this.pose.y += ((leftM + rightM) / 2) * Math.sin(this.pose.heading + turnRad / 2);
    this.pose.heading += turnRad;
  }
}
