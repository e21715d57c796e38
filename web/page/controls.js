// The bar under the picture: views, time, the panel and full screen.

import { clock, create, find, setPressed, setText } from "./dom.js";

/** @import { Command, State } from "./types.js" */

/** The slider of a scene that never ends grows by so many seconds at a time. */
const ENDLESS_SECONDS = 60;
/** An arrow key moves the slider by this share of its length. */
const STEP = 0.01;

const canvas = find("canvas", HTMLCanvasElement);
const views = find("views", HTMLElement);
const slider = find("time", HTMLInputElement);
const pause = find("pause", HTMLButtonElement);
const panel = find("panel", HTMLButtonElement);
const fullScreen = find("full-screen", HTMLButtonElement);

/** @returns {void} */
export function toggleFullScreen() {
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
  // The browser may refuse, and then nothing changes.
  change.catch(() => undefined);
}

// An iPhone has none, nor has a frame that is not allowed it.
fullScreen.hidden = !document.fullscreenEnabled;
fullScreen.addEventListener("click", toggleFullScreen);
document.addEventListener("fullscreenchange", () => {
  setPressed(fullScreen, Boolean(document.fullscreenElement));
});

// The viewer takes every key that reaches the canvas, so those that are the browser's stop here.
addEventListener(
  "keydown",
  (event) => {
    const isCommand = event.ctrlKey || event.metaKey;
    const isViewers = isCommand
      ? /^([zyos]|control|meta|shift)$/i.test(event.key)
      : !event.altKey && !/^(Tab|F[3-9]|F1[01])$/.test(event.key);
    if (event.target === canvas && !isViewers) event.stopPropagation();
  },
  { capture: true },
);

// After a click the keys fly again. One who works the bar by keyboard keeps their place in it.
addEventListener("click", (event) => {
  if (event.detail > 0 && event.target instanceof Element && event.target.closest("footer"))
    canvas.focus();
});

/**
 * @param {(command: Command) => void} send
 * @returns {(state: State) => void} Shows a state.
 */
export function connectControls(send) {
  let names = "";
  let isDragging = false;
  const isPressed = (/** @type {Element} */ button) =>
    button.getAttribute("aria-pressed") === "true";
  pause.addEventListener("click", () => {
    send({ paused: !isPressed(pause) });
  });
  panel.addEventListener("click", () => {
    send({ panel: !isPressed(panel) });
  });
  slider.addEventListener("input", () => {
    send({ time: slider.valueAsNumber });
  });
  slider.addEventListener("pointerdown", () => {
    isDragging = true;
  });
  for (const end of ["pointerup", "pointercancel"])
    addEventListener(end, () => {
      isDragging = false;
    });

  return (state) => {
    if (names !== JSON.stringify(state.views)) {
      names = JSON.stringify(state.views);
      const button = (/** @type {string} */ name, /** @type {number} */ view) =>
        Object.assign(create("button", "", name), {
          onclick: () => {
            send({ view });
          },
        });
      views.replaceChildren(button("Main view", state.views.length), ...state.views.map(button));
    }
    const current = state.camera ? -1 : state.views.findIndex((name) => name === state.view) + 1;
    [...views.children].forEach((button, place) => {
      setPressed(button, place === current);
    });
    setPressed(pause, state.isPaused);
    setPressed(panel, state.isPanelOpen);
    document.body.classList.toggle("panel-open", state.isPanelOpen);

    const time = state.sought ?? state.time;
    if (!isDragging) {
      slider.max = String(
        state.end || Math.max(Math.ceil(time / ENDLESS_SECONDS + STEP), 1) * ENDLESS_SECONDS,
      );
      slider.valueAsNumber = time;
    }
    // While a flood hurries to the handle, the filled part shows how far it has come.
    slider.style.setProperty(
      "--reached",
      `${((100 * state.time) / Number(slider.max)).toFixed(1)}%`,
    );
    const words = clockWords(state);
    slider.setAttribute("aria-valuetext", words);
    setText(find("clock", HTMLElement), words);
    const [depth, speed] = state.flood?.reading ?? [0, 0];
    setText(
      find("reading", HTMLElement),
      depth > 0 ? `${depth.toFixed(2)} m deep, ${speed.toFixed(1)} m/s` : "",
    );
  };
}

/**
 * @param {State} state
 * @returns {string}
 */
function clockWords({ flood, time, end }) {
  if (flood) return flood.date ?? `${clock(flood.time)} / ${clock(flood.duration)}`;
  return end ? `${clock(Math.min(time, end))} / ${clock(end)}` : clock(time);
}
