// A Run button, which is a Stop button while its code runs.

let running; // Python does one thing at a time, so a new run stops the last

export const stopRunning = () => running?.abort();

/** `run` gets a signal that says when to stop. Returns what a click does, for a key to do too. */
export function runButton(button, run) {
  function showRunning(isRunning) {
    button.classList.toggle("running", isRunning);
    button.textContent = isRunning ? "Stop" : "Run";
  }

  button.onclick = async () => {
    stopRunning();
    if (button.classList.contains("running")) return;
    running = new AbortController();
    showRunning(true);
    try {
      await run(running.signal);
    } finally {
      showRunning(false);
    }
  };
  return button.onclick;
}
