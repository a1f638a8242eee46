import { celUint, parse } from '@bufbuild/cel';
import type { Value } from './values';

/** An index, an item or a key. It is optional when it is written after a `?`. */
export interface Part {
  readonly node: Node;
  readonly isOptional: boolean;
}

/** A chain of fields and indexes, such as `a.?b[0].c`. With `isTest` it stands in `has()`. */
export interface Access {
  readonly kind: 'access';
  readonly operand: Node;
  readonly steps: readonly Part[];
  readonly isTest: boolean;
}

/** Operators and macros are calls too. */
export interface Call {
  readonly kind: 'call';
  readonly name: string;
  readonly target?: Node;
  readonly args: readonly Node[];
}

export type Node =
  | { readonly kind: 'constant'; readonly value: Value }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'list'; readonly items: readonly Part[] }
  | { readonly kind: 'map'; readonly entries: readonly { key: Part; value: Node }[] }
  | Access
  | Call;

type Expr = ReturnType<typeof parse>['expr'];

const MARK = '__hookscope';
const OPTIONAL = `${MARK} ? ${MARK} : `;

const TEXT_OR_COMMENT =
  /(\/\/.*|\b[bB]?[rR](?:"""[^]*?"""|'''[^]*?'''|"[^"]*"|'[^']*')|"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')/;

/**
 * The parser knows no optional syntax, so each such `?` becomes a marked `? :`, which likewise takes
 * in all that follows it. Macros get a mark too, which keeps the parser from expanding them.
 */
function respell(expression: string): string {
  const uncommented = expression.replace(new RegExp(TEXT_OR_COMMENT, 'g'), (found) =>
    found.startsWith('//') ? '' : found,
  );
  const respellCode = (code: string): string =>
    code
      .replace(/([[{,])\s*\?/g, `$1${OPTIONAL}`)
      .replace(/\.\s*\?\s*(\w+)/g, `[${OPTIONAL}'$1']`)
      .replace(/\.\s*(all|exists|exists_one|existsOne|filter|map)\s*\(/g, `.$1${MARK}(`);
  return uncommented
    .split(TEXT_OR_COMMENT)
    .map((piece, index) => (index % 2 === 0 ? respellCode(piece) : piece))
    .join('');
}

function partOf(expr: Expr | undefined): Part {
  const call = expr?.exprKind.case === 'callExpr' ? expr.exprKind.value : undefined;
  const first = call?.args[0]?.exprKind;
  const isOptional = first?.case === 'identExpr' && first.value.name === MARK;
  return { node: nodeOf(isOptional ? call?.args[2] : expr), isOptional };
}

function access(operand: Node, step: Part, isTest = false): Access {
  return operand.kind === 'access' && !operand.isTest
    ? { ...operand, steps: [...operand.steps, step], isTest }
    : { kind: 'access', operand, steps: [step], isTest };
}

function nodeOf(expr: Expr | undefined): Node {
  if (!expr) throw new SyntaxError('An operand is missing');
  const { case: kind, value } = expr.exprKind;
  switch (kind) {
    case 'constExpr': {
      const { case: type, value: constant } = value.constantKind;
      if (type === 'uint64Value') return { kind: 'constant', value: celUint(constant) };
      return { kind: 'constant', value: type === 'nullValue' ? null : (constant as Value) };
    }
    case 'identExpr':
      return { kind: 'name', name: value.name };
    case 'selectExpr': {
      const field: Part = { node: { kind: 'constant', value: value.field }, isOptional: false };
      return access(nodeOf(value.operand), field, value.testOnly);
    }
    case 'callExpr':
      if (value.function === '_[_]') return access(nodeOf(value.args[0]), partOf(value.args[1]));
      return {
        kind: 'call',
        name: value.function.replace(MARK, ''),
        target: value.target && nodeOf(value.target),
        args: value.args.map(nodeOf),
      };
    case 'listExpr':
      return { kind: 'list', items: value.elements.map(partOf) };
    case 'structExpr':
      if (value.messageName) break;
      return {
        kind: 'map',
        entries: value.entries.map(({ keyKind, value: entry }) => ({
          key: partOf(keyKind.value as Expr),
          value: nodeOf(entry),
        })),
      };
  }
  throw new SyntaxError(`Unsupported ${kind}`);
}

/** Throws if it is not CEL. */
export function parseExpression(expression: string): Node {
  return nodeOf(parse(respell(expression)).expr);
}

/** For messages: `object.spec.replicas`. */
export function describe(node: Node): string {
  if (node.kind === 'name') return node.name;
  if (node.kind !== 'access') return 'a value that is not known';
  const steps = node.steps.map(({ node: step }) =>
    step.kind === 'constant' && typeof step.value === 'string' ? `.${step.value}` : '[…]',
  );
  const { operand } = node;
  return (operand.kind === 'name' ? operand.name : '…') + steps.join('');
}
