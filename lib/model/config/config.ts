/** A finding that the team has decided to live with. */
export interface Acceptance {
  /** The finding's id. */
  readonly finding: string;
  readonly reason: string;
  /** The last day on which it holds, as `YYYY-MM-DD` in UTC. */
  readonly expires?: string;
}

/** The contents of `hookscope.yaml`. */
export interface Config {
  readonly accepted: readonly Acceptance[];
  /** An RE2 pattern that every webhook name should match as a whole. */
  readonly namePattern?: string;
  /** The team's own runbook URLs, by check id and by webhook name. */
  readonly runbooks: {
    readonly checks: Readonly<Record<string, string>>;
    readonly webhooks: Readonly<Record<string, string>>;
  };
}

export const NO_CONFIG: Config = { accepted: [], runbooks: { checks: {}, webhooks: {} } };
