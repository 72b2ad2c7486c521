/** Resolves on SIGTERM or SIGINT. The handlers stay, so that a second signal cannot cut the shutdown short. */
export function shutdownSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
}
