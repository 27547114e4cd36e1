// Runs a JavaScript solution once, or in a new context for each request.
//
// Usage: harness.cjs (function | stdin) COPY ORIGINAL [ARGUMENT...]
"use strict";

const { Console } = require("node:console");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { Readable, Writable } = require("node:stream");
const { pathToFileURL } = require("node:url");
const vm = require("node:vm");

const [ROWS, ANSWER, REQUESTS, REPLIES] = [3, 4, 5, 6];
const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
/** Node's additions to the language's own globals, which a new context lacks. */
const NODE_GLOBALS = [
  "Buffer", "TextDecoder", "TextEncoder", "URL", "clearImmediate", "clearInterval", "clearTimeout",
  "performance", "queueMicrotask", "setImmediate", "setInterval", "setTimeout", "structuredClone",
];
/** Thrown in place of `process.exit`, which would end the worker. */
const EXIT = Symbol("exit");

const [style, copy] = process.argv.splice(1, 3).slice(1);
const original = process.argv[1];
const source = fs.readFileSync(copy, "utf8");
const requireBesideOriginal = createRequire(original);

/** @type {(value: unknown) => string} */
function tokens(value) {
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  return isList ? Array.from(/** @type {unknown[]} */ (value), tokens).join(" ") : String(value);
}

/** @type {(solution: (rows: string[]) => unknown, realm: typeof globalThis) => Promise<void>} */
async function callFunction(solution, realm) {
  const rows = realm.Array.from(fs.readFileSync(ROWS, "utf8").split("\n"));
  fs.writeFileSync(ANSWER, `${tokens(await solution(rows))}\n`);
}

/** Debugging prints then cost no time. @type {(target: object) => void} */
function silence(target) {
  for (const method of ["log", "info", "debug", "warn", "error", "table", "dir"]) {
    Reflect.set(target, method, () => {});
  }
}

/**
 * Runs the source as a CommonJS module. A function's copy ends by returning it.
 * @type {(realm: typeof globalThis, parsingContext?: vm.Context) => void}
 */
function load(realm, parsingContext) {
  const itself = { exports: {}, filename: original };
  const itsRequire = Object.assign(
    (/** @type {string} */ name) =>
      /^(node:)?process$/.test(name) ? realm.process : requireBesideOriginal(name),
    { main: style === "stdin" ? itself : undefined },
  );
  const body = vm.compileFunction(source, PARAMETERS, { filename: copy, parsingContext });
  if (style === "function") silence(realm.console);
  const { exports } = itself;
  const solution = body.call(exports, exports, itsRequire, itself, original, path.dirname(original));
  if (style === "function") callFunction(solution, realm);
}

async function loadModule() {
  if (style === "function") silence(console);
  const exported = await import(pathToFileURL(copy).href);
  if (style === "function") await callFunction(exported.gridfuzzSolution, globalThis);
}

/** @type {(thrown: unknown) => void} */
function crash(thrown) {
  if (thrown === EXIT) return;
  const { name, message, stack } = Object(thrown);
  const line = /solution\.[cm]js:(\d+):\d+/.exec(String(stack))?.[1];
  const cause = name ? `${name}${line ? ` at line ${line}` : ""}: ${message}` : `threw ${String(thrown)}`;
  fs.writeSync(2, `\ngridfuzz: crash: ${cause.slice(0, 1000)}\n`);
  process.exit(1);
}

/** A `process` with streams of its own, whose exit only ends the case. */
function processForOneCase() {
  let exited = false;
  const stdout = new Writable({
    write(chunk, _encoding, done) {
      if (!exited) fs.writeFileSync(1, chunk);
      done();
    },
  });
  const stdin = new Readable({
    read() {
      this.push(fs.readFileSync(0));
      this.push(null);
    },
  });
  /** @type {(code?: number) => never} */
  const exit = (code) => {
    if (code && !exited) process.exit(code);
    exited = true;
    throw EXIT;
  };
  return Object.create(process, {
    stdin: { value: Object.assign(stdin, { fd: 0 }) },
    stdout: { value: Object.assign(stdout, { fd: 1 }) },
    exit: { value: exit },
    _events: { value: Object.create(null), writable: true },
  });
}

function serveNextCase() {
  if (fs.readSync(REQUESTS, Buffer.alloc(1)) === 0) return;
  const started = performance.now();
  const before = process.cpuUsage();
  const itsProcess = processForOneCase();
  // The case is over when it leaves the event loop nothing to do.
  process.once("beforeExit", () => {
    itsProcess.emit("exit", 0);
    const { user, system } = process.cpuUsage(before);
    const cpu = Math.round(Math.min(user + system, (performance.now() - started) * 1000));
    const status = Number(itsProcess.exitCode ?? 0) << 8;
    fs.writeSync(REPLIES, `${status} ${cpu} ${process.memoryUsage.rss()}\n`);
    setImmediate(serveNextCase);
  });
  // Where Node can make it, a plain global object is many times faster than a wrapped one.
  const context = vm.createContext(vm.constants?.DONT_CONTEXTIFY ?? {});
  const realm = vm.runInContext("globalThis", context);
  for (const name of NODE_GLOBALS) realm[name] = Reflect.get(globalThis, name);
  const itsConsole = new Console({ stdout: itsProcess.stdout, stderr: process.stderr });
  Object.assign(realm, { global: realm, process: itsProcess, console: itsConsole });
  load(realm, context);
}

process.on("uncaughtException", crash);
process.on("unhandledRejection", crash);
if (process.env.GRIDFUZZ_WARM) {
  delete process.env.GRIDFUZZ_WARM;
  setImmediate(serveNextCase);
} else if (copy.endsWith(".mjs")) {
  loadModule();
} else {
  load(globalThis);
}
