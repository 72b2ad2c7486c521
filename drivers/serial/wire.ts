/** A byte stream to a device. Nothing here waits, and no frame is kept to be sent later. */
export interface Wire {
  /** Changes each time the device is opened again. */
  readonly connection: number;
  /** Why the wire is down; null while it is up. */
  readonly problem: string | null;
  /** What the user calls it, for messages. */
  readonly name: string;
  readonly baud: number;
  /** What has arrived since the last call. */
  read(): Uint8Array;
  /** False if the frame was dropped because the wire is down or full. */
  write(frame: Uint8Array): boolean;
  /** Begins to close the device and open it again. */
  reopen(): void;
  close(): Promise<void>;
}
