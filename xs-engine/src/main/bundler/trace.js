// Rewrites a module so that its errors are logged with their file and line, which the engine does
// not keep. Each function notes in a variable the line that it is at, and hands that to
// trace-runtime.js when an error passes through it. What the module computes stays the same.

/**
 * As much of Babel's syntax tree as is read here.
 *
 * @typedef {{ type: string, start: number, end: number, loc: { start: { line: number } } }
 *   & Record<string, any>} Node
 */

const LINE = '$vatdLine';
const TRACE = '$vatdTrace';
const ERROR = '$vatdError';

const FUNCTION = /^(Function(Declaration|Expression)|ArrowFunctionExpression|\w+Method)$/;
const FAILS = /^((Call|New|TaggedTemplate|Await|Member)Expression)$/;
const NAMES_A_PLACE = /^(AssignmentExpression|UpdateExpression|UnaryExpression|For..Statement)$/;

/** @param {Node} node */
const lineOf = node => node.loc.start.line;

/** In a chain of calls, each is on the line of its method's name. @param {Node} node */
const lineOfFailure = node => lineOf(node.property ?? node.callee?.property ?? node);

/** @param {Node} node @returns {[string, Node][]} */
const childrenOf = node =>
  Object.entries(node)
    .flatMap(([key, value]) => [value].flat().map(child => [key, child]))
    .filter(/** @returns {entry is [string, Node]} */ entry => entry[1]?.type !== undefined)
    .sort(([, a], [, b]) => a.start - b.start || b.end - a.end);

/**
 * Whether `a.b` here is only read. Elsewhere it is assigned to, or gives a call its `this`.
 *
 * @param {Node} parent
 * @param {string} key
 */
const isOnlyRead = (parent, key) =>
  !['callee', 'tag'].includes(key) &&
  parent.type !== 'ParenthesizedExpression' &&
  !(NAMES_A_PLACE.test(parent.type) && key !== 'right');

/**
 * @param {string} source
 * @param {Node} program its syntax tree, with parentheses as nodes
 * @param {string} name what to call the file
 * @param {string} runtime the specifier of trace-runtime.js
 */
export const traceModule = (source, program, name, runtime) => {
  const here = `${JSON.stringify(name)}, ${LINE}`;

  /** @param {string} body @param {'thrown' | 'caught'} event */
  const guarded = (body, event) =>
    `try { ${body} } catch (${ERROR}) { throw ${TRACE}.${event}(${ERROR}, ${here}); }`;

  /** A node's text, with each child's replaced. A shorthand's key and value are one child. */
  const spliced = (
    /** @type {Node} */ node,
    /** @type {(child: Node, key: string) => string} */ rewrite,
  ) => {
    let text = '';
    let done = node.start;
    for (const [key, child] of childrenOf(node)) {
      if (child.start < done) continue;
      text += source.slice(done, child.start) + rewrite(child, key);
      done = child.end;
    }
    return text + source.slice(done, node.end);
  };

  /** Parameters that are taken apart can fail, so that is moved into the body. @param {Node} node */
  const traceFunction = node => {
    const params = /** @type {Node[]} */ (node.params);
    const moves = params.some(param => /(Object|Array)Pattern/.test((param.left ?? param).type));
    const plain = params.map((param, i) => `${param.type === 'RestElement' ? '...' : ''}$vatd${i}`);
    const unpack = moves ? `var [${params.map(param => trace(param))}] = [${plain}];` : '';
    return spliced(node, (child, key) => {
      if (key === 'params' && moves) return plain[params.indexOf(child)];
      if (key !== 'body') return trace(child);
      const body =
        child.type === 'BlockStatement' ? trace(child) : `return ${trace(child, lineOf(node))};`;
      const start = `let ${LINE} = ${lineOf(node)};`;
      return `{ ${start} ${guarded(unpack + body, 'thrown')} }`;
    });
  };

  /**
   * @param {Node} parent
   * @param {string} key
   * @param {Node} node
   * @param {number | undefined} line
   * @returns {string}
   */
  const traceChild = (parent, key, node, line) => {
    if (parent.type === 'TryStatement' && key === 'block' && parent.handler) {
      return `{ ${guarded(trace(node), 'caught')} }`;
    } else if (key === 'finalizer') {
      return `{ const $vatdBefore = ${LINE}; ${trace(node)} ${LINE} = $vatdBefore; }`;
    } else if (node.type === 'BlockStatement' || parent.type === 'LabeledStatement') {
      return trace(node, line);
    } else if (/(Statement|Declaration)$/.test(node.type) && !/^(init|left|decl)/.test(key)) {
      const marked = `${LINE} = ${lineOf(node)}; ${trace(node, lineOf(node))}`;
      return Array.isArray(parent[key]) ? marked : `{ ${marked} }`;
    } else if (/^(For|While|DoWhile)Statement$/.test(parent.type) && /test|update/.test(key)) {
      return `(${LINE} = ${lineOf(node)}, ${trace(node, lineOf(node))})`;
    }
    const mayFail =
      FAILS.test(node.type) && (node.type !== 'MemberExpression' || isOnlyRead(parent, key));
    if (line === undefined || !mayFail || lineOfFailure(node) === line) return trace(node, line);
    const own = lineOfFailure(node);
    return `[${LINE} = ${own}, ${trace(node, own)}, ${LINE} = ${line}][1]`;
  };

  /**
   * @param {Node} node
   * @param {number} [line] what the variable holds here; absent where expressions are left alone
   * @returns {string}
   */
  const trace = (node, line) => {
    if (FUNCTION.test(node.type)) return traceFunction(node);
    const within = /Pattern$|^ClassBody$/.test(node.type) ? undefined : line;
    return spliced(node, (child, key) =>
      child.type === 'InterpreterDirective' ? '' : traceChild(node, key, child, within),
    );
  };

  // Imports and exports cannot stand in a try, so a module that fails is one that does not finish.
  return `import * as ${TRACE} from ${JSON.stringify(runtime)};
let ${LINE} = 1;
${TRACE}.loading(() => [${here}]);
${trace(program)}
;${LINE} = 0;
`;
};
