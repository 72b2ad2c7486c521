// Time and memory for a decision. Run it on a quiet machine: `npm run bench -- --help`.
import { cpus, loadavg } from "node:os";
import { defineCommand, EXIT, parseCount } from "../../daemon/cli/command.ts";
import { readCases } from "../../daemon/evaluation/benchmark/cases.ts";
import { InputError, messageOf } from "../../daemon/platform/input-error.ts";
import { rerunOnAvx2 } from "./decision-avx2.ts";
import { benchMemory } from "./decision-memory.ts";
import { builtInInstructions } from "./decision-site.ts";
import { benchScale, benchSpeed, benchVersus } from "./decision-speed.ts";

const args = process.argv.slice(2);

const bench = defineCommand({
  options: {
    speed: { help: "our time and tokens for a decision, and the share inside llama.cpp" },
    versus: { help: "our time against RA-SGF's; needs `surefoot model pull --base`" },
    scale: { help: "our time on a map ten times the size" },
    memory: { help: "resident memory of the daemon's three processes" },
    avx2: { help: "hold llama.cpp to AVX2; for every section but memory" },
    cases: { value: "FILE", help: "take the sentences and maps from a file of cases" },
    limit: { value: "N", help: "use only the first N sentences" },
    instructions: { value: "N", help: "how many the memory section gives; 1000 by default" },
  },
  notes: ["With no section named, all of them run."],
  example: "npm run bench -- --speed --versus --avx2",
  async run(options) {
    const named = (["speed", "versus", "scale", "memory"] as const).filter((section) => options[section]);
    if (options.avx2) {
      // The hook that swaps the library adds a thread to each process, which would be counted.
      if (options.memory) throw new InputError("--memory cannot be measured with --avx2.");
      const sections = named.length > 0 ? [] : ["--speed", "--versus", "--scale"];
      return rerunOnAvx2([...args.filter((arg) => arg !== "--avx2"), ...sections]);
    }
    const given = options.cases === undefined ? builtInInstructions() : readCases(options.cases);
    const instructions = given.slice(0, options.limit && parseCount("limit", options.limit));
    const count = parseCount("instructions", options.instructions ?? "1000");
    const sections = {
      speed: () => benchSpeed(instructions),
      versus: () => benchVersus(instructions),
      scale: () => benchScale(instructions),
      memory: () => benchMemory(instructions, count),
    };
    console.log(`${cpus()[0]?.model}, ${cpus().length} cores, load ${loadavg()[0]}, Node ${process.version}`);
    for (const section of named.length > 0 ? named : Object.keys(sections)) {
      console.log(`\n== ${section}`);
      await sections[section]();
    }
    return EXIT.done;
  },
});

try {
  process.exitCode = await bench.run("bench", "Measure the time and memory that decisions take", args);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.failed;
}
