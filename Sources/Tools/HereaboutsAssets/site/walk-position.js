// Follows the reader's position, and keeps the screen awake, since a browser gives a hidden page no positions.
import { SECOND_MS } from "../editor/timers.js";

/** A browser reports only changes, and the rules need fixes of a reader who stands. So it is asked again after this. */
const LONGEST_SILENCE_MS = 10 * SECOND_MS;
/** After this many such silences in a row, the reader is told that there is no position. */
const SILENCES_BEFORE_MISSING = 2;

/** The time as the rules take it, in seconds since 1970. */
export function now() {
  return Date.now() / SECOND_MS;
}

/**
 * Reports each position until the signal fires.
 * @param {AbortSignal} signal
 * @param {{onFix: (fix: Fix) => void, onMissing: () => void, onRefusal: (reason: PositionRefusal) => void}} listener
 */
export function watchPosition(signal, { onFix, onMissing, onRefusal }) {
  if (!isSecureContext || !navigator.geolocation) {
    onRefusal("unsupported");
    return;
  }
  let watchId = 0;
  let timer = 0;
  let silences = 0;

  function watch() {
    watchId = navigator.geolocation.watchPosition(takePosition, takeError, { enableHighAccuracy: true, maximumAge: 0 });
    awaitPosition();
  }
  function awaitPosition() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      silences += 1;
      if (silences >= SILENCES_BEFORE_MISSING) onMissing();
      navigator.geolocation.clearWatch(watchId);
      watch();
    }, LONGEST_SILENCE_MS);
  }
  /** @param {GeolocationPosition} position */
  function takePosition({ coords }) {
    silences = 0;
    awaitPosition();
    // The position's own time may be by another clock than the page's. It is fresh, since no cached one is accepted.
    const speed = coords.speed !== null && coords.speed >= 0 ? coords.speed : undefined;
    onFix({ time: now(), lat: coords.latitude, lon: coords.longitude, accuracy: coords.accuracy, speed });
  }
  /** @param {GeolocationPositionError} error Any other error may pass, and shows as a silence. */
  function takeError(error) {
    if (error.code === error.PERMISSION_DENIED) onRefusal("refused");
  }

  watch();
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    navigator.geolocation.clearWatch(watchId);
  });
}

/**
 * Keeps the screen on until the signal fires.
 * @param {AbortSignal} signal
 * @param {(isAwake: boolean) => void} onAnswer Told each time whether the browser agreed.
 */
export function keepAwake(signal, onAnswer) {
  async function takeLock() {
    if (document.visibilityState !== "visible") return;
    try {
      const lock = await navigator.wakeLock.request("screen");
      if (signal.aborted) await lock.release();
      else signal.addEventListener("abort", () => lock.release());
      onAnswer(true);
    } catch {
      onAnswer(false);
    }
  }
  // A browser releases the lock whenever the page is hidden.
  document.addEventListener("visibilitychange", takeLock, { signal });
  takeLock();
}
