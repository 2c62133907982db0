// Lets a test import @vatchain/test, and be written in TypeScript.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const requireTool = createRequire(`${process.env.VATD_TEST_TOOLS}/`);

/** @type {import('node:module').ResolveHook} */
export const resolve = (specifier, context, next) =>
  specifier === '@vatchain/test'
    ? { url: new URL('chain.js', import.meta.url).href, shortCircuit: true }
    : next(specifier, context);

/** @type {import('node:module').LoadHook} */
export const load = async (url, context, next) => {
  if (!/^file:.*\.m?ts$/.test(url)) return next(url, context);
  const file = fileURLToPath(url);
  const source = await readFile(file, 'utf8');
  try {
    // Types are blanked out, so lines and columns stay as they are.
    const { code } = requireTool('amaro').transformSync(source, { mode: 'strip-only' });
    return { format: 'module', source: code, shortCircuit: true };
  } catch (cause) {
    const { startLine = 1, message } = /** @type {{ startLine?: number, message: string }} */ (
      cause
    );
    throw SyntaxError(`${file}:${startLine}: ${message}`);
  }
};
