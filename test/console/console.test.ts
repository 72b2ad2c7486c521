// The tests that need a browser are all run from here, so that they share one.

import { after, describe } from "node:test";
import { CHROMIUM, closeBrowser } from "./browser.ts";
import { connectionTests } from "./connection.ts";
import { editingTests } from "./editing.ts";
import { editingTogetherTests } from "./editing-together.ts";
import { journeyTests } from "./journey.ts";
import { mappingTests } from "./mapping.ts";
import { peopleTests } from "./people.ts";
import { recordsTests } from "./records.ts";
import { smallPhoneTests } from "./small-phone.ts";
import { unmindedTests } from "./unminded.ts";

describe("the console in Chromium", { skip: !CHROMIUM && "chromium is not on PATH" }, () => {
  after(closeBrowser);
  journeyTests();
  editingTests();
  editingTogetherTests();
  mappingTests();
  peopleTests();
  unmindedTests();
  smallPhoneTests();
  recordsTests();
  connectionTests();
});
