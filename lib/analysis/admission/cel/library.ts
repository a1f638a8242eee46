// The CEL library, held to what Kubernetes does. What it would get wrong is mended or left out.
import { celEnv, celMethod, CelScalar, isCelError, type CelFunc } from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';

const { STRING } = CelScalar;

function differsFromKubernetes({ name, arguments: parameters }: CelFunc): boolean {
  return name === 'format' || name === 'replace' || (name === 'split' && parameters.length > 1);
}

const replace = celMethod('replace', STRING, [STRING, STRING], STRING, function (from, to) {
  return this.replaceAll(from, () => to);
});

export const ENVIRONMENT = celEnv({
  funcs: [...strings.filter((func) => !differsFromKubernetes(func)), replace],
});

export function isSupported(name: string): boolean {
  const isOperator = !/^[a-z]/i.test(name);
  return isOperator || ENVIRONMENT.funcs.find(name) !== undefined;
}

/** CEL counts and orders code points, where the library uses UTF-16 units. */
export function mistakesSurrogates(name: string): boolean {
  return /^(charAt|indexOf|lastIndexOf|replace|split|substring|_[<>]=?_)$/.test(name);
}

const REAL_ERROR =
  /^(field not found|index -?\d+ out of bounds|.*(divide|division|modulus) by zero)/;

/** Whether the API server raises this error too. Any other may be a gap in the library. */
export function isRealError(error: unknown): boolean {
  if (!isCelError(error) || !REAL_ERROR.test(error.message)) return false;
  // A loop merges the errors of its turns.
  return !Array.isArray(error.cause) || error.cause.every(isRealError);
}
