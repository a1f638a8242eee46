/** Why an expression has no value. It is thrown for most cells, so it spares itself a stack trace. */
export class Halt {
  constructor(
    readonly is: 'error' | 'unknown',
    readonly why: string,
  ) {}
}

/** The API server raises an error here too. */
export function fail(why: string): never {
  throw new Halt('error', why);
}

/** The API server may come to any value here, or to an error. */
export function doubt(why: string): never {
  throw new Halt('unknown', why);
}

export function noOverload(): never {
  return fail('no such overload');
}

export function attempt<T>(run: () => T): T | Halt {
  try {
    return run();
  } catch (thrown) {
    if (thrown instanceof Halt) return thrown;
    throw thrown;
  }
}
