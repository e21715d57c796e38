// The poster over the picture, with the progress bar or the cause of a failure.

import { find, setText } from "./dom.js";

const message = find("message", HTMLElement);
const fill = find("progress-fill", HTMLElement);

/**
 * A failure is final.
 * @param {"loading" | "running" | "failed"} state
 * @returns {boolean} Whether the page is now in that state.
 */
export function enter(state) {
  const { dataset } = document.body;
  if (dataset["state"] === "failed") return false;
  if (dataset["state"] !== state) dataset["state"] = state;
  return true;
}

/**
 * @param {string} words
 * @param {number} share Where the bar goes, from 0 to 1.
 * @param {number} seconds How long it takes to get there.
 * @returns {void}
 */
export function showProgress(words, share, seconds = 0.3) {
  if (!enter("loading")) return;
  setText(message, words);
  fill.style.transitionDuration = `${String(seconds)}s`;
  fill.style.transform = `scaleX(${String(share)})`;
  find("progress", HTMLElement).setAttribute("aria-valuenow", (share * 100).toFixed(0));
}

/**
 * The first cause stands.
 * @param {unknown} cause
 * @returns {void}
 */
export function fail(cause) {
  if (!enter("failed")) return;
  const words = cause instanceof Error ? cause.message : String(cause);
  message.setAttribute("role", "alert");
  setText(message, words.charAt(0).toUpperCase() + words.slice(1));
}

/**
 * Lets the browser show the page, before work that keeps it busy. A hidden tab paints nothing.
 * @returns {Promise<void>}
 */
export function painted() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 200);
  });
}
