// Lengths of time, and timers that stop when a page is left.

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/**
 * Resolves after a delay.
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Returns a function that does the work once, when calls to it have paused for the given time.
 * @param {number} milliseconds
 * @param {AbortSignal} signal Once this has fired, the work is not done.
 * @param {() => unknown} work
 */
export function debounce(milliseconds, signal, work) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (!signal.aborted) work();
    }, milliseconds);
  };
}

/**
 * Does the work at an interval, until the signal fires.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @param {() => unknown} work
 */
export function repeatEvery(milliseconds, signal, work) {
  if (signal.aborted) return;
  const timer = setInterval(work, milliseconds);
  signal.addEventListener("abort", () => clearInterval(timer));
}
