// Fetches the viewer and its scene, starts it in the canvas, and joins it to the rest of the page.

import { addressFollower, isBuiltIn, readAddress } from "./address.js";
import { connectControls, toggleFullScreen } from "./controls.js";
import { enter, fail, painted, showProgress } from "./cover.js";
import { find, setText } from "./dom.js";
import init, * as viewer from "./eyewall.js";
import { hideFigures, showFigures } from "./figures.js";
import { acceptFiles, arrange, browse, download, downloadJson, parse, save } from "./files.js";

/** @import { Command, Figures, Host, Site, Start, State } from "./types.js" */

/** How far the bar has come after the downloads, and after the world is built. */
const DOWNLOADED = 0.55;
const BUILT = 0.8;
/** The bar creeps through a stage of unknown length for so many seconds. */
const CREEP_SECONDS = 25;

const canvas = find("canvas", HTMLCanvasElement);
const title = find("title", HTMLElement);
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** The scenes that were dropped on the page, to which no address leads. */
const dropped = /** @type {Set<string>} */ (new Set());

/**
 * @param {Command} command
 * @returns {void}
 */
function send(command) {
  if (document.body.dataset["state"] !== "failed") viewer.send(JSON.stringify(command));
}

/** @returns {void} */
function requireWebGpu() {
  if (!isSecureContext) {
    throw new Error(
      "This is only a picture of the scene. A browser lets a page use WebGPU only if its address begins with https, or is localhost.",
    );
  }
  if (!("gpu" in navigator && navigator.gpu)) {
    throw new Error(
      "This is only a picture of the scene, because this browser has no WebGPU. To fly through it, open the page in a recent Chrome, Edge, Firefox or Safari.",
    );
  }
}

/**
 * Fetches the viewer and any pack, side by side.
 * @param {string} scene
 * @returns {Promise<string>} What the viewer calls the scene.
 */
async function fetchViewer(scene) {
  /** @type {Map<string, [number, number]>} */
  const files = new Map();
  const fetchFile = (/** @type {string} */ address) =>
    download(address, (...progress) => {
      files.set(address, progress);
      const [loaded, length] = [...files.values()].reduce((a, b) => [a[0] + b[0], a[1] + b[1]]);
      showProgress(`Downloading… ${(loaded / 1e6).toFixed(1)} MB`, (DOWNLOADED * loaded) / length);
    });
  const [pack] = await Promise.all([
    isBuiltIn(scene) ? null : fetchFile(scene),
    fetchFile("eyewall_bg.wasm").then((bytes) => init({ module_or_path: bytes })),
  ]);
  if (!pack) return scene;
  const name = new URL(scene, location.href).pathname.split("/").at(-1) || "scene.eyewall";
  viewer.setFiles([name], [pack]);
  return name;
}

/** @returns {Promise<void>} */
function announceBuilding() {
  showProgress("Building the landscape…", BUILT, CREEP_SECONDS);
  return painted();
}

/**
 * @param {File[]} files
 * @returns {Promise<void>}
 */
async function openFiles(files) {
  const { paths, scene } = arrange(files.map((file) => file.name));
  const contents = await Promise.all(
    files.map(async (file) => new Uint8Array(await file.arrayBuffer())),
  );
  document.body.classList.add("other-scene");
  await announceBuilding();
  dropped.add(scene);
  viewer.setFiles(paths, contents);
  send({ open: scene });
}

/**
 * @param {Site} site
 * @param {Start} start
 * @param {string} name What the viewer calls the first scene.
 * @param {(time: number) => void} markFigures
 * @returns {Host}
 */
function host(site, start, name, markFigures) {
  const [showControls, followAddress] = [connectControls(send), addressFollower(site)];
  let hasRun = false;
  /** @type {Promise<Uint8Array> | null} */
  let models = null;

  const update = (/** @type {State} */ state) => {
    if (state.error !== null && !hasRun) fail(state.error);
    const isFirstScene = state.scene === name && !dropped.has(name);
    if (!isFirstScene || start.scene !== site.scene) {
      setText(title, state.scene.replace(/\.eyewall$/i, ""));
      document.body.classList.add("other-scene");
      hideFigures();
    }
    showControls(state);
    markFigures(state.flood?.time ?? 0);
    canvas.ariaBusy = String(!state.isSettled);
    if (!state.isReady && state.error === null) {
      showProgress("Preparing the graphics…", 1, CREEP_SECONDS);
    } else if (enter("running")) {
      // A page in another's frame must not take the keyboard from it.
      if (!hasRun && window === top) canvas.focus();
      hasRun = true;
      if (!dropped.has(state.scene)) followAddress(isFirstScene ? start.scene : state.scene, state);
    }
  };
  return {
    canvas,
    update: (json) => {
      update(/** @type {State} */ (parse(json)));
    },
    fail: (cause) => {
      fail(hasRun ? `${cause}\n\nReload the page to start again.` : cause);
    },
    browse,
    toggleFullScreen,
    savePicture: () => {
      canvas.toBlob((picture) => {
        if (picture) save("eyewall.png", picture);
      });
    },
    saveScene: (text) => {
      save("scene.toml", new Blob([text]));
    },
    fetchModels: () =>
      (models ??= download("models.zip").catch((/** @type {unknown} */ cause) => {
        models = null;
        throw cause;
      })),
  };
}

/** @returns {Promise<void>} */
async function play() {
  setText(title, document.title);
  const site = /** @type {Site} */ (await downloadJson("site.json"));
  const start = readAddress(site);
  const isOwnScene = start.scene === site.scene;
  document.body.classList.toggle("other-scene", !isOwnScene);
  const figures =
    isOwnScene && site.figures ? /** @type {Figures} */ (await downloadJson(site.figures)) : null;
  const seek = (/** @type {number} */ time) => {
    if (document.body.dataset["state"] === "running") send({ time });
  };
  const markFigures = figures ? showFigures(figures, seek) : () => undefined;

  requireWebGpu();
  const name = await fetchViewer(start.scene);
  await announceBuilding();
  send({ paused: start.isPaused });
  if (start.camera) send({ camera: start.camera });
  const quality = start.quality ?? (matchMedia("(pointer: coarse)").matches ? "low" : null);
  const settings = {
    view: start.view,
    time: start.time,
    quality,
    off: reducedMotion.matches ? ["lightning"] : [],
  };
  await viewer.start(host(site, start, name, markFigures), name, JSON.stringify(settings));
  reducedMotion.addEventListener("change", () => {
    send({ lightning: !reducedMotion.matches });
  });
  openDropped = openFiles;
}

/** @type {(files: File[]) => Promise<void>} */
let openDropped = () => Promise.resolve();
// Even a page that has failed must not be replaced by a file that is dropped on it.
acceptFiles((files) => {
  openDropped(files).catch(fail);
});
// Such as running out of memory, after which the viewer cannot go on.
const onFault = (/** @type {unknown} */ cause) => {
  if (cause instanceof WebAssembly.RuntimeError)
    fail(`The player stopped, perhaps for lack of memory (${cause.message}).`);
};
addEventListener("error", (event) => {
  onFault(event.error);
});
addEventListener("unhandledrejection", (event) => {
  onFault(event.reason);
});
play().catch(fail);
