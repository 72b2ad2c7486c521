import { parse, printParseErrorCode, visit } from "jsonc-parser";
import { InputError } from "./input-error.ts";

const MAX_NESTING = 32;

/** JSON with comments and trailing commas. A repeated key is refused: one of its values would be lost. */
export function parseJson(text: string, file: string): unknown {
  const options = { allowTrailingComma: true };
  const scopes: Set<string>[] = [];
  const fail = (line: number, column: number, problem: string): never => {
    throw new InputError(`${file} is not valid JSON at line ${line + 1}, column ${column + 1}: ${problem}.`);
  };
  const enter = (_offset: number, _length: number, line: number, column: number): void => {
    if (scopes.push(new Set()) > MAX_NESTING) fail(line, column, "nested too deeply");
  };
  const leave = (): void => void scopes.pop();
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, _offset, _length, line, column) {
        if (scopes.at(-1)?.has(key)) fail(line, column, `the key "${key}" is repeated`);
        scopes.at(-1)?.add(key);
      },
      onError(code, offset, length, line, column) {
        if (text.startsWith("```", offset)) fail(line, column, "it is a Markdown fence; remove it");
        const problem = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
        const found = JSON.stringify(text.slice(offset, offset + Math.min(length, 20)));
        fail(line, column, `${problem.toLowerCase()} (found ${length > 0 ? found : "the end of the file"})`);
      },
    },
    options,
  );
  return parse(text, [], options);
}
