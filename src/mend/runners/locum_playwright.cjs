// The tap between a client of Playwright's and its server. It shows locum the calls and events that matter, holds each
// such call and its reply until locum has had its say, and decides nothing. Without locum, all passes untouched.

const { spawn } = require("node:child_process");
const { createInterface } = require("node:readline");
const { PassThrough } = require("node:stream");

/** The calls that matter, besides those with a selector. */
const CALLS = new Set(
  `newPage close tracingStart goto reload goBack goForward setContent accept dismiss keyboardType keyboardInsertText
  keyboardPress mouseClick mouseDown touchscreenTap dragAndDrop click dblclick tap check uncheck fill type press
  selectOption setInputFiles dispatchEvent`.split(/\s+/),
);
const TYPES = new Set(["Selectors", "BrowserContext", "Page", "Frame", "Dialog"]);
/** Far above any number that a client gives a call. */
const FIRST_OWN_ID = 1e9;

/**
 * @param {string} version Playwright's.
 * @param {(message: object) => void} toServer
 * @param {(message: object) => void} toClient
 */
function tap(version, toServer, toClient) {
  /** The client's calls that locum is to answer, by their ids. */
  const held = new Map();
  /** The calls whose replies are not for the client, each with the number under which locum waits for it, if it does. */
  const hidden = new Map();
  const watched = new Set();
  let [locum, isOver, hasTextIds, asked] = [undefined, false, false, 0];

  function start() {
    const { LOCUM_STAND_INS } = process.env;
    const words = ["playwright", "--folder", `${LOCUM_STAND_INS}`, version];
    locum = spawn(require("./locum_program.json"), words, {
      stdio: ["pipe", "pipe", "inherit"],
      windowsHide: true,
    });
    locum.on("error", end).stdin.on("error", () => {});
    createInterface({ input: locum.stdout }).on("line", obey).on("close", end);
    for (const handle of [locum, locum.stdin, locum.stdout]) handle.unref();
  }

  function tell(line) {
    if (!locum) start();
    if (!isOver) locum.stdin.write(`${JSON.stringify(line)}\n`);
  }

  function send(call, params) {
    [call.isOut, call.reply] = [true, undefined];
    toServer(params ? { ...call.message, params: { ...call.message.params, ...params } } : call.message);
    if (call.abort) toServer(call.abort);
  }

  /** Gives the client a reply of locum's, or else the server's, whenever that comes. */
  function release(call, instead) {
    const { id } = call.message;
    held.delete(`${id}`);
    if (!held.size) locum.stdout.unref();
    if (instead && call.isOut) hidden.set(id, undefined);
    if (instead || call.reply) toClient({ ...(instead ?? call.reply), id });
    else if (!call.isOut) send(call);
  }

  function obey(text) {
    const line = JSON.parse(text);
    const call = held.get(line.send ?? line.deliver);
    if (line.ask) {
      const id = hasTextIds ? `locum@${++asked}` : FIRST_OWN_ID + ++asked;
      hidden.set(id, line.ask);
      toServer({ ...line.message, id });
    } else if (call && line.send) send(call, line.params);
    else if (call) release(call, line.message);
  }

  function end() {
    isOver = true;
    for (const call of [...held.values()]) release(call);
  }

  return {
    /** `sender` gives the test and the lines that made the call. */
    fromClient(message, sender) {
      const { id, guid, method, params = {}, metadata } = message;
      const aborted = method === "__abort__" ? held.get(`${params.id}`) : undefined;
      if (aborted) aborted.abort = message;
      if (aborted && !aborted.isOut) return;
      // locum gets ready while the browser does.
      if (!locum && /^(launch|connect)/.test(method)) start();
      if (isOver || !id || !(CALLS.has(method) || typeof params.selector === "string"))
        return toServer(message);
      hasTextIds = typeof id === "string";
      held.set(`${id}`, { message });
      const { arg, html, payloads, expectedValue, eventInit, ...small } = params;
      tell({
        call: { number: `${id}`, message: { guid, method, params: small, metadata }, sender: sender() },
      });
      locum.stdout.ref();
    },

    fromServer(message) {
      const { id, result } = message;
      const call = id && held.get(`${id}`);
      if (call) {
        [call.isOut, call.reply] = [false, message];
        return tell({ reply: { number: `${id}`, message } });
      }
      if (hidden.has(id)) {
        const number = hidden.get(id);
        hidden.delete(id);
        if (result?.session) watched.add(result.session.guid);
        if (Buffer.isBuffer(result?.binary)) result.binary = result.binary.toString("base64");
        return number && tell({ reply: { number, message } });
      }
      this.notice(message);
      toClient(message);
    },

    /** Tells locum of an event, if it matters. */
    notice({ guid, method, params }) {
      if (method === "__create__" && TYPES.has(params.type)) {
        const { mainFrame, parentFrame, url } = params.initializer ?? {};
        watched.add(params.guid);
        tell({
          event: { guid, method, params: { ...params, initializer: { mainFrame, parentFrame, url } } },
        });
      } else if (watched.has(guid) && ["navigated", "event", "__dispose__"].includes(method)) {
        if (method === "__dispose__") watched.delete(guid);
        tell({ event: { guid, method, params } });
      }
    },
  };
}

/**
 * The way in for a client in Node: each connection that its `playwright-core` makes.
 * @param {(frames: {file: string, line: number}[]) => object} senderOf
 */
function tapConnections(playwright, version, senderOf) {
  const prototype = Object.getPrototypeOf(playwright._connection ?? {});
  const { sendMessageToServer, dispatch } = prototype;
  if (!sendMessageToServer || !dispatch) {
    return console.error(
      `locum: warning: locum has no way into Playwright ${version}, so nothing is recorded or healed`,
    );
  }
  const tapped = new WeakSet();
  let frames = [];
  prototype.sendMessageToServer = function (object, method, params, ...more) {
    if (!tapped.has(this)) {
      tapped.add(this);
      const own = tap(version, this.onmessage, dispatch.bind(this));
      let early = [...(this._objects?.values() ?? [])].filter((one) => one._type === "Selectors");
      this.dispatch = (message) => own.fromServer(message);
      this.onmessage = (message) => {
        for (const { _guid } of early)
          own.notice({ guid: "", method: "__create__", params: { type: "Selectors", guid: _guid } });
        early = [];
        own.fromClient(message, () => senderOf(frames));
      };
    }
    const outer = frames;
    // Before 1.53, they are an argument of their own.
    frames = more[0]?.frames ?? more.find(Array.isArray) ?? [];
    try {
      return sendMessageToServer.call(this, object, method, params, ...more);
    } finally {
      frames = outer;
    }
  };
}

/** Calls `take` with each message of a stream, in which each is its length in four bytes, and then JSON. */
function framesOf(take) {
  let [chunks, size, wanted] = [[], 0, 4];
  return (chunk) => {
    chunks.push(chunk);
    size += chunk.length;
    while (size >= wanted) {
      const bytes = chunks.length > 1 ? Buffer.concat(chunks) : chunks[0];
      wanted = 4 + bytes.readUInt32LE(0);
      chunks = [bytes];
      if (size < wanted) return;
      const frame = bytes.subarray(0, wanted);
      [chunks, size, wanted] = [size > wanted ? [bytes.subarray(wanted)] : [], size - wanted, 4];
      take(JSON.parse(frame.toString("utf8", 4)), frame);
    }
  };
}

/** The way in for a client in Python, which talks to this process over its input and output. */
function tapPipes(version) {
  const [input, write] = [process.stdin, process.stdout.write.bind(process.stdout)];
  const forServer = new PassThrough();
  /** The bytes of each message that has not been changed. */
  const originals = new WeakMap();
  const framed = (message) => {
    if (originals.has(message)) return originals.get(message);
    const [length, json] = [Buffer.alloc(4), Buffer.from(JSON.stringify(message))];
    length.writeUInt32LE(json.length);
    return Buffer.concat([length, json]);
  };
  const own = tap(
    version,
    (message) => forServer.write(framed(message)),
    (message) => write(framed(message)),
  );
  const keeping = (take) =>
    framesOf((message, frame) => {
      originals.set(message, frame);
      take(message);
    });
  input.on(
    "data",
    keeping((message) => own.fromClient(message, () => message.locum ?? {})),
  );
  input.on("close", () => forServer.end());
  Object.defineProperty(process, "stdin", { value: forServer });
  const fromServer = keeping((message) => own.fromServer(message));
  process.stdout.write = (chunk) => {
    fromServer(Buffer.from(chunk));
    return true;
  };
}

module.exports = { tapConnections, tapPipes };
