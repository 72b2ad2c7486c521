// A RoboClaw in packet serial mode. It shares no code with the driver, so that it can judge it.
// The manual does not say what becomes of bytes that arrive during a reply. Here they are lost.
// Its firmware is closed, so the speed loop has only the manual's form: feed-forward from the top speed, and PI.
import { Chassis } from "../../support/chassis.ts";

const WRITE_DATA_BYTES = { 14: 1, 34: 4, 37: 8 };
const PACKET_GAP_S = 0.01;
const BYTE_S = 10 / 38_400;
const THINKING_S = 0.001;
const GAINS = { P: 1, I: 15 };

/** By long division, a bit at a time. */
function checksum(bytes: number[]) {
  let rest = 0;
  for (const bit of [...bytes, 0, 0].map((byte) => byte.toString(2).padStart(8, "0")).join("")) {
    rest = rest * 2 + Number(bit);
    if (rest > 0xffff) rest ^= 0x11021;
  }
  return [rest >> 8, rest & 0xff];
}

export class RoboclawFirmware extends Chassis {
  address = 0x80;
  /** Acknowledges a time-out, and does not keep it. */
  ignoresTimeout = false;
  /** Takes the CRC of every packet that would turn a wheel for wrong. */
  rejectsMoves = false;
  /** Keeps the bytes that arrive during a reply, which is the other way to read the manual. */
  buffers = false;
  lostBytes = 0;

  protected loopS = 1 / 300;
  /** One for each wheel, after a speed command. */
  private loops;
  private timeoutTenths = 0;
  private unread: number[] = [];
  private heardAtS = 0;
  private answeredAtS = 0;

  receive(text: string, nowS: number) {
    this.advanceTo(nowS);
    if (nowS < this.deafUntilS) return "";
    if (nowS - this.heardAtS > PACKET_GAP_S) this.unread = [];
    this.heardAtS = Math.max(this.heardAtS, nowS);
    const reply = [...Buffer.from(text, "latin1")].flatMap((byte) => {
      this.heardAtS += BYTE_S;
      if (this.heardAtS < this.answeredAtS && !this.buffers) {
        this.lostBytes += 1;
        return [];
      }
      const answer = this.take(byte, nowS);
      if (answer.length > 0) this.answeredAtS = this.heardAtS + THINKING_S + answer.length * BYTE_S;
      return answer;
    });
    return Buffer.from(reply).toString("latin1");
  }

  reboot() {
    super.reboot();
    this.loops = undefined;
    this.setTimeoutTenths(0);
  }

  protected loop() {
    const within = (share: number) => Math.max(-1, Math.min(1, share));
    for (const [side, loop] of (this.loops ?? []).entries()) {
      const { freeMps, friction } = this.motors[side];
      const topPerS = (freeMps * (1 - friction)) / this.metresPerTick;
      const count = Math.round(this.wheels[side].ticks);
      const error = (loop.targetPerS - (count - loop.count) / this.loopS) / topPerS;
      Object.assign(loop, { count, sum: within(loop.sum + GAINS.I * error * this.loopS) });
      this.wheels[side].power = within(loop.targetPerS / topPerS + GAINS.P * error + loop.sum);
    }
  }

  protected timeOut() {
    this.loops = undefined;
    super.timeOut();
  }

  private take(byte: number, nowS: number) {
    if (this.unread.length === 0 && byte !== this.address) return [];
    this.unread.push(byte);
    const packet = this.unread;
    const dataBytes = WRITE_DATA_BYTES[packet[1]];
    if (packet.length < (dataBytes ? dataBytes + 4 : 2)) return [];
    this.unread = [];
    const reply = dataBytes ? this.write(packet) : this.read(packet);
    // Reads feed the time-out too.
    if (reply.length > 0) this.commandedAtS = nowS;
    return reply;
  }

  private write(packet: number[]) {
    if (String(checksum(packet.slice(0, -2))) !== String(packet.slice(-2))) return [];
    if (packet[1] !== 14 && packet.slice(2, -2).some(Boolean) && this.rejectsMoves) return [];
    const data = Buffer.from(packet.slice(2, -2));
    if (packet[1] === 14 && !this.ignoresTimeout) this.setTimeoutTenths(data[0]);
    if (packet[1] === 34) this.loops = undefined;
    if (packet[1] === 37)
      this.loops ??= this.wheels.map(({ ticks }) => ({ count: Math.round(ticks), sum: 0 }));
    for (const [index, wheel] of this.wheels.entries()) {
      if (packet[1] === 34) wheel.power = data.readInt16BE(2 * index) / 32767;
      if (packet[1] === 37) this.loops[index].targetPerS = data.readInt32BE(4 * index);
    }
    return [0xff];
  }

  private read(packet: number[]) {
    const counts = Buffer.alloc(8);
    for (const index of [0, 1]) counts.writeInt32BE(Math.round(this.wheels[index].ticks) | 0, 4 * index);
    const data = { 15: [this.timeoutTenths], 24: [0, 124], 78: [...counts] }[packet[1]];
    return data ? [...data, ...checksum([...packet, ...data])] : [];
  }

  private setTimeoutTenths(tenths: number) {
    this.timeoutTenths = tenths;
    this.autoStopS = tenths / 10 || Number.POSITIVE_INFINITY;
  }
}
