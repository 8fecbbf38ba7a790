// The page's side of the grader: it starts the worker, asks it one thing at a time, and ends it if need be.

import { built } from "./catalog.js";

const TICK = 250; // time is counted in ticks, so that a suspended laptop runs up none

export class Grader {
  #worker;
  #ready;
  #queue = Promise.resolve();

  /** `warm` loads LangChain ahead of the first check. `onStatus` gets a text and, while loading, a fraction. */
  constructor({ warm, onStatus }) {
    Object.assign(this, { warm, onStatus });
  }

  start() {
    if (!this.#ready) {
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#ready = this.#ask("start", built, this.warm).then(
        () => this.onStatus("Python is ready"),
        (error) => {
          this.#stop();
          this.onStatus("Python could not be loaded");
          throw new Error(`Python could not be loaded. Check your connection and reload the page. The cause: ${error.message}`);
        },
      );
    }
    return this.#ready;
  }

  /** Resolves to the `score`, the steps `toFix`, and the feedback as `html`. */
  check(id, source) {
    return this.#inTurn("check", id, source);
  }

  /** Resolves to a submission, or a refusal, as toolcourse.browser.hand_in gives it. */
  pack(student, answers) {
    return this.#inTurn("pack", student, answers);
  }

  #inTurn(...request) {
    const reply = this.#queue.then(() => this.start()).then(() => this.#ask(...request));
    this.#queue = reply.catch(() => {});
    return reply;
  }

  #stop() {
    this.#worker.onmessage = null; // it may have sent more already
    this.#worker.terminate();
    this.#ready = null;
  }

  // Before each check, the worker sends the verdicts that will stand if it is not heard from again.
  #ask(action, ...args) {
    let timer;
    return new Promise((resolve, reject) => {
      let standby;
      let waited = 0;
      const abandon = (verdict) => {
        this.#stop();
        this.start().catch(() => {});
        resolve(verdict);
      };
      const crash = (message) => {
        if (standby) return abandon(standby.crashed);
        this.#stop();
        reject(new Error(message));
      };
      timer = setInterval(() => {
        if (standby && (waited += TICK) > standby.seconds * 1000) abandon(standby.tooSlow);
      }, TICK);
      this.#worker.onerror = (event) => crash(event.message ?? "The grader's script did not arrive.");
      this.#worker.onmessage = ({ data }) => {
        if ("status" in data) this.onStatus(data.status, data.fraction);
        else if ("standby" in data) {
          if (data.standby.reported !== standby?.reported) waited = 0;
          standby = data.standby;
        } else if ("full" in data) abandon(standby.tooBig);
        else if ("crash" in data) crash(data.crash);
        else resolve(data.result);
      };
      this.#worker.postMessage({ action, args });
    }).finally(() => clearInterval(timer));
  }
}
