// Stands in for the model process. The "file" argument names the fault that it has once it is asked.
const fault = process.argv[2];
const cost = { tokens: 0, llamaMs: 0 };
const tags = (word, name) => ({
  words: [{ word, common: true, roles: { name }, links: { end: 1 } }],
  acts: { go: 1 },
  way: 0,
  slow: 0,
});
const replies = {
  none: () => process.send({ type: "tags", tags: tags("sofa", 1), cost }),
  prose: () => process.send("Sure! I will go to x=3, y=4."),
  "cut-off": () => process.send({ type: "tags", tags: { words: [] }, cost }),
  nan: () => process.send({ type: "tags", tags: tags("sofa", Number.NaN), cost }),
  invented: () => process.send({ type: "tags", tags: tags("toilet_b", 1), cost }),
  dies: () => process.exit(134),
  hangs: () => {},
};
process.on("message", replies[fault]);
process.send({ type: "ready", sha256: "0", backend: "fake" });
