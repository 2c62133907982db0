// Reads one module, and refuses what Endo would bundle though no vat can run it.
import { parse } from '@babel/parser';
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

/** Yields every node of a tree, and whether it is in the body of a function. @param {Node} root */
export function* walk(root) {
  const queue = [{ node: root, inFunction: false }];
  for (const { node, inFunction } of queue) {
    yield { node, inFunction };
    for (const child of Object.values(node).flat()) {
      if (!child?.type) continue;
      const isBody = FUNCTION.test(node.type) && child === node.body;
      queue.push({ node: child, inFunction: inFunction || isBody });
    }
  }
}

/** @param {string} source @returns {Node} */
const parseEither = source =>
  /** @type {Node} */ (
    parse(source, {
      sourceType: 'unambiguous',
      allowReturnOutsideFunction: true,
      attachComment: false,
    }).program
  );

/** Whether it has `import`, `export` or other syntax that CommonJS lacks. @param {string} source */
export const hasModuleSyntax = source => parseEither(source).sourceType === 'module';

/** @param {string} file @param {string} source */
export const parseModule = (file, source) => {
  const program = placingErrors(file, () => parseEither(source));
  for (const { node, inFunction } of walk(program)) {
    const objection = objectionTo(node, inFunction);
    if (objection) throw new SourceError(`${placeOf(file, node)}: ${objection}`);
  }
  return program;
};

/** Blanks out TypeScript's types, which moves no line. @param {string} file @param {string} source */
export const stripTypes = (file, source) =>
  placingErrors(file, () => transformSync(source, { mode: 'strip-only' }).code);
