// Times the player's frames against `eyewall bench`, both on SwiftShader. Arguments are built-in scenes.

import { eyewall, launch, newPage, pictureAfter, player, serve } from "./harness.js";

const [WIDTH, HEIGHT, FRAMES, WARM_UP_FRAMES] = [640, 360, 12, 4];
const MOST_RATIO = 1.5;
const driver = process.env.SWIFTSHADER ?? "/usr/lib/chromium/vk_swiftshader_icd.json";

/** Steps a paused clock by a sixtieth of a second a frame, at full resolution, as `bench` does. */
function timeFrames([frames, warmUp]) {
  return import("./eyewall.js").then(
    (viewer) =>
      new Promise((resolve) => {
        const times = [];
        const step = () => viewer.send(JSON.stringify({ time: (times.length + 1) / 60 }));
        window.onFrame = () => {
          if (times.push(performance.now()) <= warmUp + frames) return step();
          window.onFrame = null;
          resolve(times.slice(warmUp + 1).map((time, index) => time - times[warmUp + index]));
        };
        viewer.send(JSON.stringify({ dynamicResolution: false }));
        step();
      }),
  );
}

const address = await serve(player);
for (const scene of process.argv.slice(2)) {
  const browser = await launch();
  const page = await newPage(browser, { viewport: { width: 64, height: 200 } });
  // A small picture settles soonest, and by then the pipelines for the hotkeys have been compiled.
  await pictureAfter(page, () => page.goto(`${address}?scene=${scene}&paused&quality=low`));
  await page.addStyleTag({ content: "footer { display: none }" });
  await page.setViewportSize({ width: WIDTH, height: HEIGHT });
  const periods = await page.evaluate(timeFrames, [FRAMES, WARM_UP_FRAMES]);
  const inBrowser = periods.toSorted((a, b) => a - b)[Math.floor(FRAMES / 2)];
  console.log(`${scene}, each frame: ${periods.map(Math.round).join(" ")}`);
  await browser.close();

  const flags = [
    "--size",
    `${WIDTH}x${HEIGHT}`,
    "--quality",
    "low",
    "--frames",
    `${FRAMES}`,
    "--json",
  ];
  const report = JSON.parse(eyewall(["bench", scene, ...flags], { VK_ICD_FILENAMES: driver }));
  const ratio = inBrowser / report.frame_ms.median;
  console.log(
    `${scene}: ${inBrowser.toFixed(0)} ms in the browser, ${report.frame_ms.median.toFixed(0)} ms on ${report.adapter}: ${ratio.toFixed(2)}`,
  );
  if (ratio > MOST_RATIO) process.exitCode = 1;
}
