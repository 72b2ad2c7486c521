// An interface as lines of "SUBJECT: CLAIM", so that two versions can be compared line by line.

/** What is inside these is the journal's own business, or varies from run to run. */
const OPAQUE = /(\[type=[\w-]+\]\.\w+|summary.* -> \.trips)$/;
const RESTRICTION = /^(.*): (needs|at least|at most) (\S+)$/;

/** The fields of a value that was really sent. Journal entries are told apart by their type. */
export function factsOfValue(subject: string, value): string[] {
  const present = `${subject}: sent`;
  if (value === null) return [present];
  const own = [present, `${subject}: ${Array.isArray(value) ? "array" : typeof value}`];
  if (typeof value !== "object" || OPAQUE.test(subject)) return own;
  if (Array.isArray(value)) return [...own, ...value.flatMap((item) => factsOfValue(`${subject}[]`, item))];
  const parent = "seq" in value && "type" in value ? `${subject}[type=${value.type}]` : subject;
  return [
    ...own,
    ...Object.entries(value).flatMap(([key, field]) => factsOfValue(`${parent}.${key}`, field)),
  ];
}

/** A JSON Schema of what a program may send, or of what it is sent. */
export function factsOfSchema(subject: string, schema, way: "in" | "out"): string[] {
  const variants = schema.anyOf ?? schema.oneOf;
  if (variants) {
    const tagged = variants.flatMap((variant) => {
      const tag = Object.values(variant.properties ?? {}).find((field) => "const" in field)?.const;
      return factsOfSchema(tag === undefined ? subject : `${subject}(${tag})`, variant, way);
    });
    const [first, ...others] = variants.map((variant) => factsOfSchema(subject, variant, way));
    return [...tagged, ...first.filter((fact) => others.every((facts) => facts.includes(fact)))];
  }
  const { type = [], properties = {}, required = [], items } = schema;
  const claims = [type].flat();
  claims.push(...required.map((key) => `${way === "in" ? "needs" : "always has"} ${key}`));
  claims.push(
    ...(schema.enum ?? ("const" in schema ? [schema.const] : [])).map((value) => `may be ${value}`),
  );
  if (way === "in") {
    const least = schema.minimum ?? schema.exclusiveMinimum ?? schema.minLength ?? schema.minItems;
    const most = schema.maximum ?? schema.maxLength ?? schema.maxItems;
    if (least !== undefined) claims.push(`at least ${least}`);
    if (most !== undefined) claims.push(`at most ${most}`);
    if ("default" in schema) claims.push(`by default ${JSON.stringify(schema.default)}`);
  }
  return [
    ...claims.map((claim) => `${subject}: ${claim}`),
    ...Object.entries(properties).flatMap(([key, field]) => factsOfSchema(`${subject}.${key}`, field, way)),
    ...(items ? factsOfSchema(`${subject}[]`, items, way) : []),
  ];
}

/** What a program written against `released` would trip over: a fact that has gone, or a new restriction. */
export function breaks(released: string[], today: string[]): string[] {
  const [before, now] = [new Set(released), new Set(today)];
  const subjects = new Set(released.map((fact) => fact.slice(0, fact.indexOf(": "))));
  const restrictions = released.map((fact) => RESTRICTION.exec(fact)).filter(Boolean);
  const isTighter = (fact: string) => {
    const [, subject, kind, bound] = RESTRICTION.exec(fact) ?? [];
    if (!subjects.has(subject) || before.has(fact)) return false;
    if (kind === "needs") return true;
    const old = Number(restrictions.find((other) => other[1] === subject && other[2] === kind)?.[3]);
    return !(kind === "at most" ? Number(bound) >= old : Number(bound) <= old);
  };
  return [
    ...released.filter((fact) => !now.has(fact) && !RESTRICTION.test(fact)).map((fact) => `gone: ${fact}`),
    ...[...now].filter(isTighter).map((fact) => `new: ${fact}`),
  ];
}

/** A line for each subject, with its claims. */
export function textOf(facts: string[]): string {
  const claims = new Map<string, Set<string>>();
  for (const fact of facts) {
    const [, subject, claim] = /^(.*?): (.*)$/.exec(fact);
    claims.set(subject, (claims.get(subject) ?? new Set()).add(claim));
  }
  return [...claims].map(([subject, its]) => `${subject}: ${[...its].join("; ")}\n`).join("");
}

export function factsOfText(text: string): string[] {
  return [...text.matchAll(/^(.*?): (.*)$/gm)].flatMap(([, subject, claims]) =>
    claims.split("; ").map((claim) => `${subject}: ${claim}`),
  );
}
