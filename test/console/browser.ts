import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, chromium, type Page } from "playwright-core";

export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };
export const SMALL_PHONE = { ...PHONE, viewport: { width: 320, height: 568 } };
const LAPTOP = { viewport: { width: 1280, height: 760 } };

const PATIENCE_MS = 30_000;
const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const CHROMIUM = NAMES.flatMap((name) =>
  (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
).find(existsSync);

let browser: Promise<Browser> | undefined;

export async function closeBrowser() {
  await (await browser)?.close();
}

/** One person's own browser profile. The test fails on any script error, blocked content or foreign request. */
export async function visit(t, url: string, token: string | null, device = LAPTOP) {
  browser ??= chromium.launch({ executablePath: CHROMIUM, args: QUIET_FLAGS });
  const context = await (await browser).newContext({ ...device, locale: "en-GB" });
  const faults: string[] = [];
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(token === null ? url : `${url}#token=${token}`);
  return page;
}

export function button(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

export function card(page: Page, name: string | RegExp) {
  return page.getByRole("region", { name, exact: true });
}

export function open(page: Page, view: string) {
  return page.getByRole("link", { name: view }).click();
}

export function stateIs(page: Page, name: string) {
  return page.locator(".state-name").getByText(name, { exact: true }).waitFor();
}

export async function say(page: Page, text: string) {
  await page.getByLabel("Instruction").fill(text);
  await page.getByLabel("Instruction").press("Enter");
}

/** Taps the floor plan's picture, at shares of its width from the left and of its height from the bottom. */
export async function tapPlan(page: Page, across: number, up: number) {
  const { x, y, width, height } = await page.locator("canvas.grid").boundingBox();
  await page.mouse.click(x + across * width, y + (1 - up) * height);
}

/** Axe, and what it cannot know: that STOP is in view and uncovered, and that nothing spills sideways. */
async function assertUsableNow(page: Page, what: string) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const violations =
    await page.evaluate(`axe.run({ resultTypes: ["violations"], preload: false }).then((result) =>
    result.violations.flatMap(({ id, nodes }) => nodes.map((node) => id + ": " + node.html)))`);
  assert.deepEqual(violations, [], what);
  const layout = await page.evaluate(`(() => {
    const stop = document.querySelector(".stop");
    const { x, y, width, height } = stop.getBoundingClientRect();
    return {
      stopInView: stop.contains(document.elementFromPoint(x + width / 2, y + height / 2)),
      spills: [...document.querySelectorAll("html, .frame, .scroll")].some((box) => box.scrollWidth > box.clientWidth),
    };
  })()`);
  assert.deepEqual(layout, { stopInView: true, spills: false }, what);
}

/** On a laptop in light colours, and on a phone in dark ones. */
export async function assertUsable(page: Page, what: string) {
  const before = page.viewportSize();
  for (const [{ viewport }, colorScheme] of [
    [PHONE, "dark"],
    [LAPTOP, "light"],
  ]) {
    await page.emulateMedia({ colorScheme });
    await resize(page, viewport);
    await assertUsableNow(page, `${what}, ${viewport.width} px wide`);
  }
  await resize(page, before);
}

async function resize(page: Page, size) {
  const twoFrames = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))";
  await page.setViewportSize(size);
  await page.evaluate(twoFrames);
  // A button notices that it has moved at the page's next change. That must not fall between a look and a tap.
  await page.evaluate("document.body.toggleAttribute('data-resized')");
  await page.evaluate(twoFrames);
}

export function pressStop(page: Page) {
  return button(page, /^STOP/).click();
}

export async function saveMap(page: Page) {
  await button(page, "Save").click();
  await page.getByText("Saved", { exact: true }).waitFor();
}
