/** The model is missing, damaged, dead or hung. The message names the cause and the fix. */
export class ModelError extends Error {
  override name = "ModelError";
}
