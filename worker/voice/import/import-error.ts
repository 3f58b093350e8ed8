/** Thrown for a file that cannot be imported. The message names the detected format. */
export class ImportError extends Error {
  readonly isTooLarge: boolean;

  constructor(message: string, isTooLarge = false) {
    super(message);
    this.isTooLarge = isTooLarge;
  }
}
