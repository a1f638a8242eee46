import { memoize } from './memoize';

/**
 * A step in a tree of past runs. A pure function that has seen the same values so far reads the same
 * field next, so following the fields from the root leads to its result, if it has had one.
 */
class Step<State, Result> {
  field?: keyof State;
  done?: { readonly result: Result };
  /** Weak, so that a result goes when anything that it was made from goes. */
  private afterObject?: WeakMap<object, Step<State, Result>>;
  private afterPrimitive?: Map<unknown, Step<State, Result>>;

  after(value: unknown): Step<State, Result> {
    const steps =
      (typeof value === 'object' && value !== null) || typeof value === 'function'
        ? (this.afterObject ??= new WeakMap())
        : (this.afterPrimitive ??= new Map());
    let next = steps.get(value as object);
    if (!next) steps.set(value as object, (next = new Step<State, Result>()));
    return next;
  }
}

/** Runs a function, and lists the fields of `state` that it read, in order. */
function runTracked<State extends object, Result>(
  state: State,
  run: (state: State) => Result,
): { result: Result; reads: Map<keyof State, unknown> } {
  const reads = new Map<keyof State, unknown>();
  const { proxy, revoke } = Proxy.revocable(state, {
    get(_, name) {
      const field = name as keyof State;
      if (!reads.has(field)) reads.set(field, state[field]);
      return reads.get(field);
    },
  });
  try {
    return { result: run(proxy), reads };
  } finally {
    // A read after this would go unrecorded and make the result stale, so it throws instead.
    revoke();
  }
}

/**
 * Remembers a pure function's result by the fields of `state` that it read, and by its other
 * arguments. Another state with the same values in those fields gets the same result.
 */
export function derived<State extends object, Keys extends object[], Result>(
  compute: (state: State, ...keys: Keys) => Result,
): (state: State, ...keys: Keys) => Result {
  const root = new Step<State, Result>();

  function resultFor(state: State, keys: Keys): Result {
    const first = keys.reduce<typeof root>((step, key) => step.after(key), root);
    let step = first;
    while (step.field !== undefined) step = step.after(state[step.field]);
    if (step.done) return step.done.result;

    const { result, reads } = runTracked(state, (tracked) => compute(tracked, ...keys));
    step = first;
    for (const [field, value] of reads) {
      step.field = field;
      step = step.after(value);
    }
    step.done = { result };
    return result;
  }

  // A loop asks one state again and again, and following its fields each time adds up.
  const byState = memoize((state: State) => resultFor(state, [] as object[] as Keys));
  return (state, ...keys) => (keys.length > 0 ? resultFor(state, keys) : byState(state));
}

/** `memoize` for several arguments: a result is kept for as long as all of them live. */
export function memoizeByAll<Keys extends object[], Result>(
  compute: (...keys: Keys) => Result,
): (...keys: Keys) => Result {
  const root = new Step<never, Result>();
  return (...keys) => {
    const step = keys.reduce<typeof root>((earlier, key) => earlier.after(key), root);
    return (step.done ??= { result: compute(...keys) }).result;
  };
}
