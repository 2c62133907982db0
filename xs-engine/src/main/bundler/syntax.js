// Reads one module, and refuses what Endo would bundle though no vat can run it.
import { parse } from '@babel/parser';
import { evadeCensorSync } from '@endo/evasive-transform';
import { transformSync } from 'amaro';

/** A mistake in a source. Its message starts with the file and line. */
export class SourceError extends Error {}

/**
 * As much of Babel's syntax tree as is read here.
 *
 * @typedef {{ type: string, loc: { start: { line: number } } } & Record<string, any>} Node
 */

const FUNCTION = /^(Function(Declaration|Expression)|ArrowFunctionExpression|\w+Method)$/;

/** @param {string} file @param {Node} node */
export const placeOf = (file, node) => `${file}:${node.loc.start.line}`;

/**
 * @template T
 * @param {string} file
 * @param {() => T} read runs Babel, whose errors have a `loc`, or amaro, whose have a `startLine`
 */
const placingErrors = (file, read) => {
  try {
    return read();
  } catch (error) {
    const { loc, startLine, message } = /** @type {Record<string, any>} */ (error);
    const line = loc?.line ?? startLine ?? 1;
    throw new SourceError(`${file}:${line}: ${message.replace(/ \(\d+:\d+\)$/, '')}`);
  }
};

/** @param {Node} node @param {boolean} inFunction */
const objectionTo = (node, inFunction) => {
  if (node.type === 'Import') {
    return 'a vat cannot use import(); import the module at the top of the file';
  } else if (!inFunction && (node.type === 'AwaitExpression' || node.await)) {
    return 'a vat cannot await at the top level of a module; await in an async function';
  } else if ([node.imported, node.exported, node.local].some(it => it?.type === 'StringLiteral')) {
    return 'a vat cannot import or export under a string name; use an identifier';
  }
  return undefined;
};

/** @param {string} file @param {Node} program */
const refuseUnsupported = (file, program) => {
  const queue = [{ node: program, inFunction: false }];
  for (const { node, inFunction } of queue) {
    const objection = objectionTo(node, inFunction);
    if (objection) throw new SourceError(`${placeOf(file, node)}: ${objection}`);
    for (const child of Object.values(node).flat()) {
      if (!child?.type) continue;
      const isBody = FUNCTION.test(node.type) && child === node.body;
      queue.push({ node: child, inFunction: inFunction || isBody });
    }
  }
};

/** @param {string} file @param {string} source */
export const parseModule = (file, source) => {
  const { program } = placingErrors(file, () =>
    parse(source, { sourceType: 'unambiguous', attachComment: false }),
  );
  refuseUnsupported(file, /** @type {Node} */ (program));
  return /** @type {Node} */ (program);
};

/**
 * Blanks out TypeScript's types, which moves no line. Endo would too, but then skip the step that
 * keeps SES from refusing a comment or a string for what it contains.
 *
 * @param {string} file
 * @param {string} source
 */
export const stripTypes = (file, source) =>
  placingErrors(file, () => {
    const { code } = transformSync(source, { mode: 'strip-only' });
    return evadeCensorSync(code, { sourceType: file.endsWith('.cts') ? 'script' : 'module' }).code;
  });
