// Checks a project's types as tsc would, but finds the built-in packages without their being
// installed. Reads { directory, packages, defaultConfig } from stdin, and writes { files, errors }.
import fs from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import ts from 'typescript';
import { home, OUTERMOST } from './stage.js';

/** Agoric's packages have their types in comments, and so do those that they import. */
const DEFAULTS = { maxNodeModuleJsDepth: 10 };

const { directory, packages, defaultConfig } = /** @type {Record<string, string>} */ (
  await json(process.stdin)
);

/** @param {string} file */
const locate = file => {
  if (!`${file}/`.startsWith(`${OUTERMOST}/`)) return file;
  const places = [packages, path.join(home, 'node_modules')];
  return places.map(place => place + file.slice(OUTERMOST.length)).find(fs.existsSync) ?? file;
};

const configFile = path.join(directory, 'tsconfig.json');
const project = ts.parseJsonSourceFileConfigFileContent(
  ts.parseJsonText(configFile, ts.sys.readFile(configFile) ?? defaultConfig),
  ts.sys,
  directory,
  undefined,
  configFile,
);
const options = { ...DEFAULTS, ...project.options, noEmit: true };
const program = ts.createProgram({
  rootNames: project.fileNames,
  options,
  configFileParsingDiagnostics: ts.getConfigFileParsingDiagnostics(project),
  host: {
    ...ts.createCompilerHost(options),
    directoryExists: file => ts.sys.directoryExists(locate(file)),
    fileExists: file => ts.sys.fileExists(locate(file)),
    readFile: file => ts.sys.readFile(locate(file)),
    realpath: file => fs.realpathSync(locate(file)),
  },
});

const own = program
  .getSourceFiles()
  .filter(it => !program.isSourceFileFromExternalLibrary(it) && !it.fileName.startsWith(home));
const diagnostics = ts.sortAndDeduplicateDiagnostics([
  ...program.getConfigFileParsingDiagnostics(),
  ...program.getOptionsDiagnostics(),
  ...own.flatMap(file => program.getSyntacticDiagnostics(file)),
  ...own.flatMap(file => program.getSemanticDiagnostics(file)),
]);

const errors = diagnostics.map(({ file, start = 0, messageText }) => {
  const place = file && `${file.fileName}:${file.getLineAndCharacterOfPosition(start).line + 1}`;
  return `${place ?? configFile}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`;
});
process.stdout.write(JSON.stringify({ files: project.fileNames.length, errors }));
