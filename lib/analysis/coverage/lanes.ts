import { isCatchAll } from '@/lib/analysis/admission/candidates';
import { isDown } from '@/lib/analysis/health/backend';
import { versionsNeedingConversion } from '@/lib/analysis/health/conversion';
import { unknownInputs, type Snapshot, type WebhookType } from '@/lib/model/snapshot/snapshot';
import { isCall, type Cell, type PolicyEntry, type WebhookEntry } from './coverage';

/** What a mark in the matrix can show, in order of precedence. */
export const LANE_STATES = [
  'refusing',
  'failing-open',
  'bypassed',
  'unknown',
  'direct',
  'equivalent',
  'conditional',
  'policy',
  'none',
] as const;

export type LaneState = (typeof LANE_STATES)[number];

/** One type of admission, for one operation on one endpoint. */
export interface Lane {
  readonly state: LaneState;
  /** Only catch-all or fail-open webhooks reach it, or only policies that do not deny. */
  readonly weak?: true;
  /** A policy applies as well as webhooks. */
  readonly withPolicy?: true;
}

/** The served versions that fail now because their CRD's conversion webhook is down. */
export function versionsWithoutConversion(snapshot: Snapshot, { api }: Cell['endpoint']): string[] {
  return api.conversion && isDown(snapshot, { backend: api.conversion })
    ? versionsNeedingConversion(snapshot, api)
    : [];
}

export function stateOfEntry(
  snapshot: Snapshot,
  { endpoint }: Cell,
  entry: WebhookEntry,
): LaneState {
  const { role, webhook, verdict } = entry;
  if (role === 'skipped') return 'none';
  if (role === 'refused') return 'refusing';
  if (!isCall(entry)) return role;
  // A conversion that admission needs fails the request even under Ignore.
  const { conversion } = endpoint.api;
  if (verdict.match?.converted && conversion && isDown(snapshot, { backend: conversion })) {
    return 'refusing';
  }
  if (!isDown(snapshot, webhook)) return role;
  return webhook.failurePolicy === 'Fail' ? 'refusing' : 'failing-open';
}

export function isWeak({ webhook, verdict }: WebhookEntry): boolean {
  const rule = webhook.rules[verdict.match?.ruleIndex ?? -1];
  return webhook.failurePolicy === 'Ignore' || (rule !== undefined && isCatchAll(rule));
}

export function isEnforced({ policy, binding }: PolicyEntry): boolean {
  return policy.type === 'mutating' || binding.actions.includes('Deny');
}

export function laneOf(snapshot: Snapshot, cell: Cell, type: WebhookType): Lane {
  if (unknownInputs(snapshot, [`${type}webhookconfigurations`]).length > 0) {
    return { state: 'unknown' };
  }

  const entries = cell.webhooks.filter(({ webhook }) => webhook.type === type);
  const policies = cell.policies.filter((entry) => entry.policy.type === type && isCall(entry));
  const calls = entries.filter(isCall);
  const firm = calls.filter((entry) => !isWeak(entry));
  const states = entries.flatMap((entry) => {
    const state = stateOfEntry(snapshot, cell, entry);
    // A policy engine's catch-all must not hide how the resource's own webhooks reach it.
    return firm.length > 0 && isWeak(entry) && isCall({ role: state }) ? [] : [state];
  });
  if (policies.length > 0) states.push('policy');

  const state = LANE_STATES.find((each) => states.includes(each)) ?? 'none';
  const weak =
    state === 'policy' ? !policies.some(isEnforced) : isCall({ role: state }) && firm.length === 0;
  return {
    state,
    ...(weak && { weak }),
    ...(policies.length > 0 && state !== 'policy' && { withPolicy: true }),
  };
}
