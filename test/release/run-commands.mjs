// Runs many command lines in one process, with a NUL after each one's output: CHECKOUT LINES_AS_JSON
const [checkout, lines] = process.argv.slice(2);
const { runCommand } = await import(`${checkout}/dist/daemon/cli/table.js`);
for (const line of JSON.parse(lines)) {
  await runCommand(line);
  process.stdout.write("\0");
}
