/** Whether SQLite failed because of what is in the file, and not of a lock, a full disk or a permission. */
export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(String((error as NodeJS.ErrnoException).code));
}
