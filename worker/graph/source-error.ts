/** A syntax or evaluation error in an equation or template. `position` is a zero-based character offset. */
export class SourceError extends Error {
  override name = "SourceError";
  position: number;

  constructor(message: string, position: number) {
    super(message);
    this.position = position;
  }
}
