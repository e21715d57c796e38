// A plain file server, headless Chromium on its software driver, and the desktop program to compare with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const root = path.resolve(import.meta.dirname, "../..");
const target = process.env.CARGO_TARGET_DIR ?? path.join(root, "target");
export const player = process.env.EYEWALL_PLAYER ?? path.join(target, "web");
const program = process.env.EYEWALL ?? path.join(target, "debug/eyewall");

/** A software driver compiles for minutes on a busy machine. */
const PATIENCE_MS = Number(process.env.PATIENCE ?? 180) * 1000;
const FLAGS = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "eyewall-web-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

export function eyewall(args, variables = {}) {
  const env = { ...process.env, EYEWALL_PLAYER: player, ...variables };
  return execFileSync(program, args, { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
}

/** Serves a folder two levels down, and knows no types but those that every host knows. */
export async function serve(files) {
  const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
  const server = http.createServer((request, response) => {
    const name = /^\/some\/folder\/([\w.-]*)(\?|$)/.exec(request.url)?.[1];
    const file = path.join(files, name || "index.html");
    if (name === undefined || !fs.existsSync(file)) return response.writeHead(404).end();
    response.setHeader("content-type", types[path.extname(file)] ?? "application/octet-stream");
    response.end(fs.readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return `http://127.0.0.1:${server.address().port}/some/folder/`;
}

export function launch() {
  const onPath = process.env.PATH.split(path.delimiter).map((it) => path.join(it, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((it) => fs.existsSync(it));
  assert.ok(executablePath, "install chromium, or set CHROMIUM to it");
  return chromium.launch({ executablePath, args: FLAGS });
}

/** A page that records its requests and errors, counts its frames and keeps its device. */
export async function newPage(browser, options = {}) {
  const page = await browser.newPage({ viewport: { width: 640, height: 330 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  Object.assign(page, { asked: [], faults: [] });
  page.on("request", (request) => page.asked.push(request.url()));
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on(
    "console",
    (it) => ["error", "warning"].includes(it.type()) && page.faults.push(it.text()),
  );
  await page.addInitScript(() => {
    if (!navigator.gpu) return;
    const { getCurrentTexture, configure } = GPUCanvasContext.prototype;
    window.frameTimes = [];
    GPUCanvasContext.prototype.getCurrentTexture = function () {
      window.frameTimes.push(performance.now());
      queueMicrotask(() => window.onFrame?.());
      return getCurrentTexture.call(this);
    };
    GPUCanvasContext.prototype.configure = function (options) {
      window.device = options.device;
      configure.call(this, options);
    };
  });
  return page;
}

export const stateOf = (page) => page.getAttribute("body", "data-state");

/** Stops early, and says why, if the page fails. */
export async function until(page, condition) {
  for (const began = Date.now(); !(await condition()); await sleep(100)) {
    if ((await stateOf(page)) === "failed") assert.fail(await page.textContent("#message"));
    assert.ok(Date.now() - began < PATIENCE_MS, `it never came true: ${condition}`);
  }
}

/** Does something to a paused page, and gives its picture once that has all of its samples. */
export async function pictureAfter(page, action) {
  const frames = () => page.evaluate(() => window.frameTimes?.length ?? 0);
  const [before, address] = [await frames(), await page.evaluate(() => performance.timeOrigin)];
  await action();
  const least = address === (await page.evaluate(() => performance.timeOrigin)) ? before : 0;
  // The first frame may have been under way.
  const isSettled = async () =>
    (await frames()) > least + 1 && (await page.getAttribute("#canvas", "aria-busy")) === "false";
  await until(page, isSettled);
  // Until a confirmation has gone, the viewer has a frame to come.
  await sleep(2000);
  await until(page, isSettled);
  const clip = await page.locator("#canvas").boundingBox();
  return PNG.sync.read(await page.screenshot({ clip, style: "#hint { display: none }" }));
}

/** What `render` makes of the same, with the samples that a paused viewer reaches at `low`. */
export function render(scene, { width, height }, ...flags) {
  const size = ["--size", `${width}x${height}`, "--quality", "low", "--samples", "8"];
  eyewall(["render", scene, "-o", "picture.png", ...size, ...flags]);
  return PNG.sync.read(fs.readFileSync(path.join(folder, "picture.png")));
}

/** The mean over all pixels and colours, out of 255. */
export function difference(a, b) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  const sum = a.data.reduce((sum, value, index) => sum + Math.abs(value - b.data[index]), 0);
  return sum / (a.width * a.height * 3);
}

export async function drop(page, ...files) {
  const contents = files.map((it) => [path.basename(it), [...fs.readFileSync(it)]]);
  await page.evaluate((contents) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of contents)
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(
      new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
    );
  }, contents);
}
