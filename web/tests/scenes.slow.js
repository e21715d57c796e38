// Every built-in scene in the browser, against `render` on the desktop. SCENES chooses some.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import {
  difference,
  launch,
  newPage,
  pictureAfter,
  player,
  render,
  root,
  serve,
} from "./harness.js";

const all = fs.readdirSync(path.join(root, "scenes")).filter((it) => it.endsWith(".toml"));
for (const scene of process.env.SCENES?.split(",") ?? all.map((it) => path.parse(it).name)) {
  it(scene, async (test) => {
    const [browser, address] = await Promise.all([launch(), serve(player)]);
    test.after(() => browser.close());
    const page = await newPage(browser, { viewport: { width: 320, height: 310 } });
    const picture = await pictureAfter(page, () =>
      page.goto(`${address}?scene=${scene}&paused&quality=low&time=1`),
    );
    const mean = difference(picture, render(scene, picture, "--time", "1"));
    test.diagnostic(`differs by ${mean.toFixed(2)} of 255`);
    assert.ok(mean < 3);
    assert.deepEqual(page.faults, []);
  });
}
