// Runs on Arm. Sends a line to a serial port, and prints the line that comes back: PORT LINE
import { once } from "node:events";
import { ReadlineParser, SerialPort } from "serialport";

const [path, line] = process.argv.slice(2);
const port = new SerialPort({ path, baudRate: 57600 });
port.write(`${line}\r`);
const [reply] = await once(port.pipe(new ReadlineParser({ delimiter: "\r\n" })), "data");
console.log(reply);
port.close();
