// The page's address: what it asks for, and keeping it up with the view and the time.

/** @import { Site, Start, State } from "./types.js" */

/** Safari refuses to change the address more than about three times a second. */
const INTERVAL_MS = 500;
/** As for `--time`. */
const LATEST = 1e12;

/**
 * @param {string} scene
 * @returns {boolean}
 */
export function isBuiltIn(scene) {
  return /^[\w-]+$/.test(scene);
}

/**
 * @param {Site} site
 * @returns {Start}
 */
export function readAddress(site) {
  const query = new URLSearchParams(location.search);
  const scene = query.get("scene") || site.scene;
  const usual = scene === site.scene ? site : { view: null, time: 0 };
  const time = Number(query.get("time") || (usual.time ?? 0));
  if (!(Math.abs(time) <= LATEST))
    throw new Error("The address's time must be a number of seconds.");
  const camera = query.get("camera")?.split(",").map(Number);
  return {
    scene,
    view: (query.get("view") ?? usual.view) || null,
    camera: camera?.length === 6 && camera.every(Number.isFinite) ? camera : null,
    time,
    quality: query.get("quality") || null,
    isPaused: !["0", "false", null].includes(query.get("paused")),
  };
}

/**
 * @param {Site} site
 * @returns {(scene: string, state: State) => void} Has the address lead to that scene and state.
 */
export function addressFollower(site) {
  let search = "";
  let timer = 0;
  return (scene, state) => {
    const query = new URLSearchParams(location.search);
    const rounded = (/** @type {number} */ value) => String(Number(value.toFixed(2)));
    const values = {
      scene: scene === site.scene ? null : scene,
      // An empty one is the scene's own camera, on a site that starts from another view.
      view: state.view ?? (scene === site.scene && site.view ? "" : null),
      camera: state.camera?.map(rounded).join(",") ?? null,
      time: rounded(state.sought ?? state.time),
      paused: state.isPaused ? "1" : null,
    };
    for (const [name, value] of Object.entries(values)) {
      if (value === null) query.delete(name);
      else query.set(name, value);
    }
    search = query.toString().replaceAll("%2C", ",");
    timer ||= setTimeout(() => {
      timer = 0;
      if (location.search !== `?${search}`)
        history.replaceState(null, "", `?${search}${location.hash}`);
    }, INTERVAL_MS);
  };
}
