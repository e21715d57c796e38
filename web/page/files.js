// Files that come from the site or from the visitor, and those that go to the visitor.

import { create, find } from "./dom.js";

/** @type {(json: string) => unknown} */
export const parse = JSON.parse;

/** Taken for the length of a file whose server does not give it. */
const USUAL_BYTES = 8e6;

/**
 * From this site, and never from another.
 * @param {string} address
 * @param {(loaded: number, length: number) => void} [onProgress]
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function download(address, onProgress) {
  if (new URL(address, location.href).origin !== location.origin) {
    throw new Error(`This page opens only files of its own site, and ${address} is on another.`);
  }
  try {
    // A site that is exported again keeps its names, so the server is asked whether a file has changed.
    const response = await fetch(address, { mode: "same-origin", cache: "no-cache" });
    if (!response.ok || !response.body)
      throw new Error(`the server answered ${String(response.status)}`);
    const { headers } = response;
    const length =
      (!headers.has("content-encoding") && Number(headers.get("content-length"))) || USUAL_BYTES;
    const [reader, parts] = [response.body.getReader(), /** @type {BlobPart[]} */ ([])];
    let loaded = 0;
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      loaded += part.value.length;
      onProgress?.(loaded, Math.max(length, loaded));
    }
    return new Uint8Array(await new Blob(parts).arrayBuffer());
  } catch (cause) {
    throw new Error(
      `Cannot fetch ${address}: ${cause instanceof Error ? cause.message : String(cause)}.`,
      { cause },
    );
  }
}

/**
 * @param {string} address
 * @returns {Promise<unknown>}
 */
export async function downloadJson(address) {
  return parse(new TextDecoder().decode(await download(address)));
}

/**
 * Calls `open` with the files that are dropped on the page, or chosen after `browse`.
 * @param {(files: File[]) => void} open
 * @returns {void}
 */
export function acceptFiles(open) {
  const input = find("files", HTMLInputElement);
  const take = (/** @type {FileList | null | undefined} */ files) => {
    if (files?.length) open([...files]);
    input.value = "";
  };
  input.addEventListener("change", () => {
    take(input.files);
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.toggle(
      "dragging",
      event.dataTransfer?.types.includes("Files") === true,
    );
  });
  addEventListener("dragleave", () => {
    document.body.classList.remove("dragging");
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    take(event.dataTransfer?.files);
  });
}

/** @returns {void} */
export function browse() {
  find("files", HTMLInputElement).click();
}

/**
 * The paths that files get, and which to open: a pack, a scene file, a lone file, or else all as a
 * folder of tiles.
 * @param {string[]} names
 * @returns {{ paths: string[], scene: string }}
 */
export function arrange(names) {
  const ending = (/** @type {RegExp} */ pattern) => names.find((name) => pattern.test(name));
  const scene =
    ending(/\.eyewall$/i) ?? ending(/\.toml$/i) ?? (names.length === 1 ? names[0] : undefined);
  return scene === undefined
    ? { paths: names.map((name) => `tiles/${name}`), scene: "tiles" }
    : { paths: names, scene };
}

/**
 * @param {string} name
 * @param {Blob} contents
 * @returns {void}
 */
export function save(name, contents) {
  const link = Object.assign(create("a", ""), {
    download: name,
    href: URL.createObjectURL(contents),
  });
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}
