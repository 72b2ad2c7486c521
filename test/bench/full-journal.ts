// A large journal, made of copies of what a few real trips wrote.
import Sqlite from "better-sqlite3";
import { openJournal } from "../../daemon/journal/journal.ts";
import { armedHome } from "../support/home.ts";

/** The first copies are a year old, and name maps of their own, so that there is something to prune. */
const OLD_COPIES = 20;

/** All the rest are dated today, which is the most that a summary can have to count. Gives an instruction's id. */
export async function fillJournal(file: string, entries: number): Promise<string> {
  const journal = openJournal(file);
  const home = await armedHome({ journal });
  for (const place of ["sofa", "piano", "bed", "desk", "fridge"]) {
    await home.go(`go to the ${place}`);
    home.daemon.finishTrip();
  }
  const { id } = journal.newest("permit");
  journal.close();

  const database = new Sqlite(file);
  database.exec("CREATE TEMP TABLE sample AS SELECT * FROM entries; DELETE FROM entries");
  const each = database.prepare("SELECT count(*) FROM sample").pluck().get() as number;
  const copy = database.prepare(
    `INSERT INTO entries (at, monotonic_s, type, instruction_id, map_id, config_id, model_id, body)
     SELECT @at, monotonic_s, type, instruction_id || @suffix, map_id || @old, config_id, model_id, body FROM sample`,
  );
  const addMap = database.prepare("INSERT INTO documents SELECT map_id || ?, '{}' FROM sample LIMIT 1");
  database.transaction(() => {
    for (let count = -OLD_COPIES; count * each < entries; count++) {
      const at = new Date(Date.now() - (count < 0 ? 365 * 86_400_000 : 0)).toISOString();
      copy.run({ at, suffix: `-${count}`, old: count < 0 ? `${count}` : "" });
      if (count < 0) addMap.run(`${count}`);
    }
  })();
  database.close();
  return `${id}-0`;
}
