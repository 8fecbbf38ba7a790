// The page's side of Python: it starts the worker, asks it one thing at a time, and ends it if need be.
// There is one for the whole visit. worker.js lists what it can be asked.

const TICK = 250; // time is counted in ticks, so that a suspended laptop runs up none
const READY = "Python is ready";
const STOPPED = "It was stopped.";
const TOO_BIG = "It was stopped for using too much memory. Is something growing without end?";

let worker;
let ready;
let queue = Promise.resolve();
let cancel = () => {}; // ends what the worker is doing now
let onStatus = () => {};

/** `listener` gets a text and, while loading, a fraction. It takes the place of the last page's. */
export function watchStatus(listener) {
  onStatus = listener;
}

/** Resolves to the action's result, once all that was asked before is done. `signal` stops it. */
export function ask(action, args, { onOutput, signal } = {}) {
  const reply = queue.then(async () => {
    if (signal?.aborted) throw new Error(STOPPED);
    const stop = () => cancel();
    signal?.addEventListener("abort", stop);
    try {
      await start();
      const result = await send(action, args, onOutput);
      onStatus(READY);
      return result;
    } finally {
      signal?.removeEventListener("abort", stop);
    }
  });
  queue = reply.catch(() => {});
  return reply;
}

function start() {
  if (!ready) {
    document.body.classList.add("with-python");
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    ready = send("start", []).catch((error) => {
      end();
      onStatus("Python could not be loaded");
      if (error.message === STOPPED) throw error;
      throw new Error(`Python could not be loaded. Check your connection and reload the page. The cause: ${error.message}`);
    });
  }
  return ready;
}

function end() {
  worker.onmessage = null; // it may have sent more already
  worker.terminate();
  ready = null;
}

// Before each check, the worker sends the verdicts that will stand if it is not heard from again.
function send(action, args, onOutput) {
  let timer;
  return new Promise((resolve, reject) => {
    let standby;
    let waited = 0;
    const abandon = (verdict, reason) => {
      end();
      if (action !== "start") ask("wait", []).catch(() => {}); // so that Python is ready again by the next try
      if (verdict) resolve(verdict);
      else reject(new Error(reason));
    };
    timer = setInterval(() => {
      if (standby && (waited += TICK) > standby.seconds * 1000) abandon(standby.tooSlow);
    }, TICK);
    cancel = () => abandon(null, STOPPED);
    worker.onerror = (event) => abandon(standby?.crashed, event.message ?? "Python's script did not arrive.");
    worker.onmessage = ({ data }) => {
      if ("status" in data) onStatus(data.status, data.fraction);
      else if ("output" in data) onOutput(data.output, data.cell);
      else if ("standby" in data) {
        if (data.standby.reported !== standby?.reported) waited = 0;
        standby = data.standby;
      } else if ("full" in data) abandon(standby?.tooBig, TOO_BIG);
      else if ("crash" in data) abandon(standby?.crashed, data.crash);
      else resolve(data.result);
    };
    worker.postMessage({ action, args });
  }).finally(() => clearInterval(timer));
}
