// How a page talks to the router in app.js: going to another page, and guarding work that is not saved.

/**
 * The event, sent to the window, that says that the number of imported rows that wait on the Review page may have
 * changed. The sidebar shows that number.
 */
export const REVIEW_QUEUE_CHANGED = "reviewqueuechanged";

let isWorkUnsaved = false;

/** Whether leaving the current page would lose something. */
export function hasUnsavedWork() {
  return isWorkUnsaved;
}

/**
 * Says whether leaving the current page would lose something. While it would, the router asks before it leaves.
 * @param {boolean} isUnsaved
 */
export function setUnsavedWork(isUnsaved) {
  isWorkUnsaved = isUnsaved;
}

/**
 * Shows a page afresh, even if it is the current one. It takes the current page's place in the browser's history.
 * @param {string} hash Such as "#/stories".
 */
export function replacePage(hash) {
  history.replaceState(null, "", hash);
  // The router listens for this event, which `replaceState` does not send.
  dispatchEvent(new Event("hashchange"));
}

/**
 * The address of the page on which a story is edited.
 * @param {string} id
 */
export function storyHash(id) {
  return `#/stories/${encodeURIComponent(id)}`;
}

/** Has the sidebar count the rows to review again. */
export function notifyReviewQueueChanged() {
  dispatchEvent(new Event(REVIEW_QUEUE_CHANGED));
}
