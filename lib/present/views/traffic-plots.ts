import { intervalsOf } from '@/lib/model/snapshot/call-counts';
import {
  LATENCY_BOUNDS,
  type CallCounts,
  type Period,
  type Traffic,
} from '@/lib/model/snapshot/traffic';
import { MEASURES, valueOf, type Measure } from '@/lib/questions/traffic/measures';
import { figuresOf, type Counted } from '@/lib/questions/traffic/traffic';

/** Equal slots from the first reading to the latest, as percentages of the plot's height. Null: unknown. */
export type Plot = readonly (number | null)[];

/** A measure that stayed at zero has none. */
export type Plots = Readonly<Partial<Record<Measure, Plot>>>;

interface Span {
  readonly start: number;
  readonly end: number;
}

function spanOf({ from, until }: Period): Span {
  return { start: Date.parse(from), end: Date.parse(until) };
}

/** The share of a span that lies in a slot. */
function shareIn(slot: Span, { start, end }: Span): number {
  return Math.max(0, Math.min(end, slot.end) - Math.max(start, slot.start)) / (end - start || 1);
}

function slotsOf({ start, end }: Span, amount: number): Span[] {
  const edge = (index: number): number => start + ((end - start) * index) / amount;
  return Array.from({ length: amount }, (_, index) => ({
    start: edge(index),
    end: edge(index + 1),
  }));
}

/** Latency is drawn by its bucket, on one scale for all, so that a steady 5 ms looks low. */
function latencyStep(counts: readonly CallCounts[]): number {
  const { p95 } = figuresOf(counts);
  return p95 ? LATENCY_BOUNDS.filter((bound) => bound <= p95.over).length + 1 : 0;
}

/** Readings come at an uneven pace, so each interval's calls are spread over the time that it covers. */
export function plotsOf(traffic: Traffic | undefined, counted: Counted, amount: number): Plots {
  const intervals = intervalsOf(traffic, counted).map((counts) => ({
    counts,
    figures: figuresOf([counts]),
    span: spanOf(counts),
  }));
  if (!traffic?.since || !traffic.readAt || intervals.length === 0) return {};

  const whole = { from: traffic.since, until: traffic.readAt };
  const observed = (traffic.observed ?? [whole]).map(spanOf);
  const slots = slotsOf(spanOf(whole), amount).map((slot) => {
    if (!observed.some((span) => shareIn(slot, span) > 0)) return undefined;
    const inside = intervals.filter(({ span }) => shareIn(slot, span) > 0);
    return (measure: Measure): number =>
      measure === 'latency'
        ? latencyStep(inside.map(({ counts }) => counts))
        : inside.reduce(
            (sum, { figures, span }) => sum + valueOf(figures, measure) * shareIn(slot, span),
            0,
          );
  });

  return Object.fromEntries(
    MEASURES.flatMap((measure) => {
      const values = slots.map((valueFor) => valueFor?.(measure) ?? null);
      const highest = Math.max(...values.map((value) => value ?? 0));
      const top = measure === 'latency' ? LATENCY_BOUNDS.length + 1 : highest;
      const plot = values.map((value) => value && Math.max(1, Math.round((100 * value) / top)));
      return highest > 0 ? [[measure, plot]] : [];
    }),
  );
}
