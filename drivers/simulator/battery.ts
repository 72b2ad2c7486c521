/** A three-cell lithium pack whose voltage falls in a straight line. Set any field to play another. */
export class SimulatedBattery {
  /** From 0 to 1. At 0 the motors get no power. */
  charge = 1;
  /** On a cable, and on a dock. */
  pluggedIn = false;
  isDocked = false;
  capacityWh = 90;
  fullV = 12.6;
  emptyV = 9.9;
  /** What the board reads while the charger is connected. */
  chargerV = 13.2;
  idleW = 6;
  /** For each metre a second of the wheels, as is the sag. */
  drivingW = 30;
  sagV = 0.6;
  chargingW = 40;

  private wheelsMps = 0;

  get isCharging(): boolean {
    return this.pluggedIn || this.isDocked;
  }

  get volts(): number {
    if (this.isCharging) return this.chargerV;
    return this.emptyV + this.charge * (this.fullV - this.emptyV) - this.sagV * this.wheelsMps;
  }

  /** Sets the charge at which a robot at rest reads this. */
  set volts(restingV: number) {
    this.charge = clamped((restingV - this.emptyV) / (this.fullV - this.emptyV));
  }

  run(wheelsMps: number, elapsedS: number): void {
    const gainW = this.isCharging ? this.chargingW : -this.idleW - this.drivingW * wheelsMps;
    this.charge = clamped(this.charge + (gainW * elapsedS) / 3600 / this.capacityWh);
    this.wheelsMps = wheelsMps;
  }
}

function clamped(share: number): number {
  return Math.min(1, Math.max(0, share));
}
