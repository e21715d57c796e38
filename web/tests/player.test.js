// An exported site, visited as people visit it. Each page compiles its shaders afresh, which takes
// a software driver a while, so the tests of a group share one and run in order.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import {
  difference,
  drop,
  eyewall,
  folder,
  launch,
  newPage,
  pictureAfter,
  player,
  render,
  root,
  serve,
  stateOf,
  until,
} from "./harness.js";

const TITLE = "</title><script>alert(0)</script> & co";
const VIEW = "<img src=x onerror=alert(1)>";
const GAUGE = "</h3><script>alert(2)</script>";
/**
 * The mean difference, out of 255, within which two pictures are the same, and past which one has
 * changed. `render` has another driver than the browser, which alone makes a difference of 2.
 */
const THRESHOLD = 3;

const flood = path.join(import.meta.dirname, "flood.toml");
const night = path.join(import.meta.dirname, "night.toml");
const site = path.join(folder, "site");
let browser, address;

before(async () => {
  eyewall(["export", flood, "-o", "site/", "--web", "--title", TITLE]);
  eyewall(["export", night, "-o", "site/night.eyewall"]);
  fs.writeFileSync(
    path.join(site, "cut.eyewall"),
    fs.readFileSync(path.join(site, "night.eyewall")).subarray(0, 99),
  );
  [browser, address] = await Promise.all([launch(), serve(site)]);
});
after(() => browser?.close());

const query = (page, name) => new URL(page.url()).searchParams.get(name);
const seek = (page, time) => page.fill("#time", String(time));

function assertSame(picture, expected) {
  const mean = difference(picture, expected);
  assert.ok(mean < THRESHOLD, `the pictures differ by ${mean}`);
}

function assertChanged(picture, earlier) {
  const mean = difference(picture, earlier);
  assert.ok(mean > THRESHOLD, `the pictures differ by only ${mean}`);
}

async function assertPoster(page) {
  assert.ok(await page.isVisible("#poster"));
  await page.waitForFunction(() => document.getElementById("poster").naturalWidth > 0);
}

async function assertFails(page, cause) {
  await page.waitForSelector("body[data-state=failed]");
  assert.match(await page.innerText("#message"), cause);
  await assertPoster(page);
}

describe("the player", () => {
  it("is at most 5 MB gzipped, before any scene", (test) => {
    const names = fs.readdirSync(player).filter((it) => !["models.zip", "poster.jpg"].includes(it));
    const bytes = names.reduce(
      (sum, it) => sum + gzipSync(fs.readFileSync(path.join(player, it))).length,
      0,
    );
    test.diagnostic(`${bytes} bytes`);
    assert.ok(bytes <= 5e6, `${bytes} bytes`);
  });

  it("names no folder of the machine that built it", () => {
    const module = fs.readFileSync(path.join(player, "eyewall_bg.wasm"));
    assert.ok(!module.includes(`${root}/`) && !module.includes(`${os.homedir()}/`));
  });

  it("has no shader that the browser's compiler objects to", async () => {
    const page = await newPage(browser);
    await page.goto(`${address}?scene=missing.eyewall`);
    const [count, objections] = await page.evaluate(async () => {
      const viewer = await import("./eyewall.js?alone");
      await viewer.default({ module_or_path: "eyewall_bg.wasm" });
      const device = await (await navigator.gpu.requestAdapter()).requestDevice();
      const [shaders, objections] = [Object.entries(JSON.parse(viewer.shaders())), []];
      // Those with subgroups are for Mesa's software driver alone.
      for (const [name, code] of shaders.filter(([, code]) => !/subgroup/.test(code))) {
        const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
        objections.push(
          ...messages.map((it) => `${name}: ${it.message}: ${code.split("\n")[it.lineNum - 1]}`),
        );
      }
      return [shaders.length, objections];
    });
    assert.ok(count > 50);
    assert.deepEqual(objections, []);
    await page.close();
  });
});

describe("a page that cannot play shows the poster and says why", () => {
  for (const [name, search, cause, script] of [
    ["with no WebGPU", "", /has no WebGPU/, () => delete Navigator.prototype.gpu],
    [
      "with no adapter",
      "",
      /no graphics adapter/,
      () => (navigator.gpu.requestAdapter = async () => null),
    ],
    ["for a missing pack", "?scene=gone.eyewall", /gone.eyewall.*404/],
    ["for a pack that is cut short", "?scene=cut.eyewall", /not a whole pack/],
    ["for a mistyped scene", "?scene=strom", /did you mean `storm`/],
    ["for a mistyped view", "?view=%3Cb%3Ex", /<b>x/],
    ["for a mistyped time", "?time=soon", /time must be a number/],
    ["for a mistyped quality", "?quality=hihg", /did you mean `high`/],
  ]) {
    it(name, async () => {
      const page = await newPage(browser);
      if (script) await page.addInitScript(script);
      await page.goto(address + search);
      await assertFails(page, cause);
      await page.close();
    });
  }

  it("for a pack on another site, which it does not ask", async () => {
    const [page, other] = [await newPage(browser), await serve(site)];
    await page.goto(`${address}?scene=${other}scene.eyewall`);
    await assertFails(page, /only files of its own site/);
    assert.ok(page.asked.every((it) => it.startsWith(address)));
    await page.close();
  });

  it("when it is opened from a file", async () => {
    const page = await newPage(browser);
    await page.goto(pathToFileURL(path.join(site, "index.html")).href);
    await assertFails(page, /only from a web server/);
    await page.close();
  });
});

describe("a visitor to a flood", () => {
  let page, first, flooded;
  after(() => page.close());

  it("sees the poster and a progress bar while it loads", async () => {
    page = await newPage(browser, { hasTouch: true });
    page.on("dialog", () => page.faults.push("a scene's text ran as a script"));
    const held = new Promise((resolve) => void page.route("**/*.wasm", resolve));
    await page.goto(`${address}?paused&quality=low`);
    const route = await held;
    assert.equal(await stateOf(page), "loading");
    assert.ok(await page.isVisible("[role=progressbar]"));
    await assertPoster(page);
    await route.fallback();
    await page.unrouteAll();
  });

  it("then sees the picture that `render` draws", async () => {
    first = await pictureAfter(page, () => {});
    assert.equal(await stateOf(page), "running");
    assertSame(first, render(flood, first));
  });

  it("slides the time, and sees the flood and its legend", async () => {
    flooded = await pictureAfter(page, () => seek(page, 4));
    assertChanged(flooded, first);
    assertSame(flooded, render(flood, flooded, "--time", "4"));
    assert.equal(await page.innerText("#clock"), "0:08 / 0:20");
    assert.equal(query(page, "time"), "4");
  });

  it("reads the figures and the gauge's curve that `simulate` gives", async () => {
    const report = JSON.parse(eyewall(["simulate", flood, "-o", "run/", "--json"]));
    const now = JSON.parse(eyewall(["info", flood, "--time", "4", "--json"])).flow.gauges[0];
    const words = await page.textContent("#figures");
    assert.ok(words.includes(`${Math.round(report.flooded_area).toLocaleString("en")} m²`), words);
    assert.ok(words.includes(`Peak ${report.gauges[0].peak_depth.toFixed(2)} m`), words);
    const reading = parseFloat(await page.locator(".chart .reading").first().textContent());
    assert.ok(now.depth > 0.1 && Math.abs(reading - now.depth) < 0.05, `${reading}, ${now.depth}`);
    assert.equal(await page.locator(".chart .line").count(), 2);
  });

  it("reads the scene's text as text", async () => {
    assert.deepEqual([await page.title(), await page.textContent("h1")], [TITLE, TITLE]);
    assert.deepEqual(await page.locator("#views button").allTextContents(), ["Main view", VIEW]);
    assert.deepEqual(await page.locator(".chart h3").allTextContents(), [GAUGE, "breach"]);
  });

  it("switches an effect with its key", async () => {
    const picture = await pictureAfter(page, () => page.press("#canvas", "g"));
    await page.press("#canvas", "g");
    assertChanged(picture, flooded);
    assertSame(picture, render(flood, picture, "--time", "4", "--on", "wireframe"));
  });

  it("goes to a view with its button", async () => {
    const picture = await pictureAfter(page, () => page.click("#views button >> nth=1"));
    assertSame(picture, render(flood, picture, "--time", "4", "--view", VIEW));
    assert.equal(query(page, "view"), VIEW);
  });

  it("flies, and sends on an address that leads to the same picture", async () => {
    const picture = await pictureAfter(page, async () => {
      await page.keyboard.down("e");
      await until(page, () => Number(query(page, "camera")?.split(",")[1]) > 30);
      await page.keyboard.up("e");
    });
    assert.match(query(page, "camera"), /^-30,[\d.]+,35,/);
    assertSame(await pictureAfter(page, () => page.goto(page.url())), picture);
  });

  it("turns with one finger, and zooms with two", async () => {
    const session = await page.context().newCDPSession(page);
    const camera = () => query(page, "camera").split(",").map(Number);
    const gesture = async (...steps) => {
      const before = camera();
      await pictureAfter(page, async () => {
        for (const [index, xs] of [...steps, []].entries()) {
          const type = index === 0 ? "touchStart" : xs.length > 0 ? "touchMove" : "touchEnd";
          await session.send("Input.dispatchTouchEvent", {
            type,
            touchPoints: xs.map((x, id) => ({ x, y: 120, id })),
          });
        }
      });
      return [before, camera()];
    };
    const [far, near] = await gesture([290, 350], [275, 365], [260, 380]);
    assert.ok(Math.abs(near[1] / far[1] - 0.5) < 0.1 && near[3] === far[3], `${far} to ${near}`);
    const [was, is] = await gesture([300], [320], [340]);
    assert.ok(is[3] - was[3] > 20, `${was} to ${is}`);
  });

  it("plays the flood", async () => {
    await page.click("#pause");
    await until(page, () => Number(query(page, "time")) > 5 && query(page, "paused") === null);
    await page.keyboard.press("p");
    await until(page, () => query(page, "paused") === "1");
  });

  it("finds the tools behind the panel's button", async () => {
    const bare = await pictureAfter(page, () => page.click("#views button >> nth=0"));
    assertChanged(await pictureAfter(page, () => page.click("#panel")), bare);
    await page.keyboard.press("Escape");
    await page.waitForSelector("#panel[aria-pressed=false]");
  });

  it("saves a picture", async () => {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.keyboard.press("F12"),
    ]);
    const { data, width } = PNG.sync.read(fs.readFileSync(await download.path()));
    assert.ok(width === first.width && new Set(data).size > 100);
  });

  it("goes full screen, and back", async () => {
    for (const isFull of [true, false]) {
      await page.click("#full-screen");
      await page.waitForFunction(
        (isFull) => Boolean(document.fullscreenElement) === isFull,
        isFull,
      );
    }
  });

  it("drops a heightmap on the page", async () => {
    const file = path.join(folder, "hill.asc");
    const row = (_, y) =>
      Array.from({ length: 33 }, (_, x) => 90 - Math.hypot(x - 16, y - 12) * 3).join(" ");
    fs.writeFileSync(
      file,
      `ncols 33\nnrows 33\nxllcorner 0\nyllcorner 0\ncellsize 10\n${Array.from({ length: 33 }, row).join("\n")}`,
    );
    const picture = await pictureAfter(page, async () => {
      await drop(page, file);
      await until(page, async () => (await page.textContent("h1")) === "hill.asc");
      await page.press("#canvas", "p");
    });
    assertSame(picture, render(file, picture, "--time", await page.inputValue("#time")));
    assert.ok(await page.isHidden("#show-figures"));
  });

  it("keeps that scene when a broken pack is dropped, and opens a whole one", async () => {
    await drop(page, path.join(site, "cut.eyewall"));
    await until(page, async () => (await page.getAttribute("body", "data-state")) === "running");
    await drop(page, path.join(site, "scene.eyewall"));
    await until(
      page,
      async () => (await page.textContent("h1")) === "scene" && (await stateOf(page)) === "running",
    );
    assert.match(await page.innerText("#clock"), /\/ 0:20$/);
  });

  it("drops another model's flood, and plays it", async () => {
    const pack = path.join(root, "tests/packs/version-1/played.eyewall");
    await drop(page, pack);
    const isOpen = async () => (await page.textContent("h1")) === "played";
    await until(page, async () => (await isOpen()) && (await stateOf(page)) === "running");
    await page.press("#canvas", "p");
    const time = Math.floor(Number(await page.getAttribute("#time", "max")) / 2);
    const picture = await pictureAfter(page, () => seek(page, time));
    assertSame(picture, render(pack, picture, "--time", String(time)));
  });

  it("has met no error, and asked nothing outside the site's folder", () => {
    assert.deepEqual(page.faults, []);
    assert.deepEqual(
      page.asked.filter((it) => !it.startsWith(address) && !it.startsWith("blob:")),
      [],
    );
  });

  it("is told when the device is lost", async () => {
    await page.evaluate(() => window.device.destroy());
    await assertFails(page, /GPU was lost/);
  });
});

describe("lightning", () => {
  let page, dark, lit;
  after(() => page.close());

  it("is off under prefers-reduced-motion", async () => {
    page = await newPage(browser, {
      reducedMotion: "reduce",
      viewport: { width: 320, height: 300 },
    });
    dark = await pictureAfter(page, () =>
      page.goto(`${address}?scene=night.eyewall&paused&quality=low`),
    );
    assertSame(dark, render(night, dark));
    assertSame(await pictureAfter(page, () => page.press("#canvas", "l")), dark);
  });

  it("is on without it", async () => {
    lit = await pictureAfter(page, async () => {
      await page.emulateMedia({ reducedMotion: "no-preference" });
      await page.waitForTimeout(500);
      await page.press("#canvas", "l");
    });
    assertChanged(lit, dark);
  });

  it("does not flash while the slider is dragged across a strike", async () => {
    const mean = ({ data }) => data.reduce((sum, it) => sum + it, 0) / data.length;
    const frames = await page.evaluate(
      () =>
        new Promise((resolve) => {
          const [slider, canvas, frames] = [
            document.getElementById("time"),
            document.getElementById("canvas"),
            [],
          ];
          const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", {
            willReadFrequently: true,
          });
          const step = () => {
            slider.value = frames.length % 2 === 0 ? 0.9 : 0;
            slider.dispatchEvent(new Event("input"));
          };
          window.onFrame = () => {
            copy.drawImage(canvas, 0, 0);
            const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
            if (frames.push(data.reduce((sum, it) => sum + it, 0) / data.length) < 8) return step();
            window.onFrame = null;
            resolve(frames);
          };
          step();
        }),
    );
    const [low, high] = [mean(dark), mean(lit)];
    assert.ok(
      frames.every((it) => it - low < (high - low) / 3),
      `${frames}; ${low} to ${high}`,
    );
    assert.deepEqual(page.faults, []);
  });
});
