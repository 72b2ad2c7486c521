import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { systemTimeSource } from "../../daemon/platform/time-source.ts";
import { calendarAt } from "../../daemon/reader/calendar.ts";

process.env.TZ = "America/New_York";
// A Wednesday.
const calendar = calendarAt(Date.parse("2026-06-10T13:20:00-04:00"));

test("a later time is spelt out, by the robot's own time zone", () => {
  for (const [words, text] of Object.entries({
    "at 3": "Wednesday 10 June at 15:00",
    "at 8": "Wednesday 10 June at 20:00",
    "at 8am": "Thursday 11 June at 08:00",
    "at 1": "Thursday 11 June at 13:00",
    "at 03:00": "Thursday 11 June at 03:00",
    "at 1630": "Wednesday 10 June at 16:30",
    "at 4.45": "Wednesday 10 June at 16:45",
    "at noon": "Thursday 11 June at 12:00",
    "at half past two": "Wednesday 10 June at 14:30",
    "at quarter to four": "Wednesday 10 June at 15:45",
    "at two fifteen": "Wednesday 10 June at 14:15",
    "at five o'clock": "Wednesday 10 June at 17:00",
    "in twenty minutes": "Wednesday 10 June at 13:40",
    "in 120 minutes": "Wednesday 10 June at 15:20",
    "in half an hour": "Wednesday 10 June at 13:50",
    "tomorrow morning": "Thursday 11 June at 09:00",
    "tomorrow at 8": "Thursday 11 June at 08:00",
    "at 6 tomorrow morning": "Thursday 11 June at 06:00",
    "tonight at 9": "Wednesday 10 June at 21:00",
    "on friday at 9:30": "Friday 12 June at 09:30",
    "wednesday at 9": "Wednesday 17 June at 09:00",
    "on the 3rd of july at 2": "Friday 3 July at 14:00",
  }))
    assert.equal(calendar(words, false)?.text, `on ${text}`, words);
});

test("a repeated time becomes cron patterns", () => {
  for (const [words, ...cron] of [
    ["every morning at 8", "0 8 * * *"],
    ["weekdays at 9 and 2:30", "0 9 * * 1,2,3,4,5", "30 14 * * 1,2,3,4,5"],
    ["every monday and thursday at noon", "0 12 * * 1,4"],
    ["every six hours", "0 0,6,12,18 * * *"],
    ["hourly from 9 to 12 at weekends", "0 9,10,11,12 * * 0,6"],
    ["every 90 min between 8 and 1", "0 8,11 * * *", "30 9,12 * * *"],
    ["every half hour between 4 and 5", "0 16,17 * * *", "30 16 * * *"],
  ])
    assert.deepEqual(calendar(words, true)?.cron, cron, words);
});

test("words with no clock time, or with more than a timing holds, give none", () => {
  const later =
    "tomorrow|later|after lunch|by 3|before 4|tonight|at 25|at 3 or 4|today at 9am|this morning|at 3 after lunch|yesterday at 3|next week";
  for (const words of later.split("|")) assert.equal(calendar(words, false), undefined, words);
  const repeated =
    "daily|twice|forever|every minute|every other day at 9|every hour until friday|every day at 9 except sunday|every week at 9|twice a day|every hour at night";
  for (const words of repeated.split("|")) assert.equal(calendar(words, true), undefined, words);
});

test("the system's time is trusted after NTP, or while a hardware clock agrees", (t) => {
  const root = mkdtempSync(join(tmpdir(), "surefoot-time-"));
  t.after(() => rmSync(root, { recursive: true }));
  const write = (folder: string, name: string, text: string) => {
    mkdirSync(join(root, folder), { recursive: true });
    writeFileSync(join(root, folder, name), text);
    return systemTimeSource(root).isTrusted();
  };
  const withHardwareAt = (atS: number) => write("sys/class/rtc/rtc0", "since_epoch", `${Math.round(atS)}\n`);
  assert.equal(systemTimeSource(root).isTrusted(), false);
  assert.deepEqual([Date.now() / 1000, Date.now() / 1000 - 3600, 12].map(withHardwareAt), [
    true,
    false,
    false,
  ]);
  assert.equal(write("run/systemd/timesync", "synchronized", ""), true);
});
