// The flood's figures and its gauges' curves, which `export --web` worked out. They need no WebGPU.

import { clock, create, find, setPressed, setText } from "./dom.js";

/** @import { Figures } from "./types.js" */

/** A window that is narrower starts with them put away. */
const WIDE = "(min-width: 1000px)";

const aside = find("figures", HTMLElement);
const button = find("show-figures", HTMLButtonElement);

/**
 * @param {boolean} isOpen
 * @returns {void}
 */
function open(isOpen) {
  aside.hidden = !isOpen;
  setPressed(button, isOpen);
}

button.addEventListener("click", () => { open(Boolean(aside.hidden)); });

/**
 * For when another scene is opened.
 * @returns {void}
 */
export function hideFigures() {
  open(false);
  button.hidden = true;
}

/**
 * @param {Figures} figures
 * @param {(time: number) => void} seek Is given the scene time of a click on a curve.
 * @returns {(time: number) => void} Marks a simulated time on the curves.
 */
export function showFigures(figures, seek) {
  const { buildings, gauges, sections = [] } = figures;
  const totals = [total(area(figures.flooded_area), "flooded")];
  if (buildings) totals.push(total(number(buildings.flooded), `of ${number(buildings.count)} buildings wet`));
  aside.replaceChildren(create("h2", "", "The whole flood"), create("dl", "", ...totals));

  const groups = {
    "Depth at the gauges": gauges.map(({ name, depths, peak_depth, arrival }) => {
      const remark = arrival === null ? "Stays dry" : `Peak ${metres(peak_depth)}, wet from ${clock(arrival)}`;
      return curve(figures, name, remark, depths, metres, seek);
    }),
    "Discharge": sections.map(({ name, discharges, peak, volume }) =>
      curve(figures, name, `Peak ${discharge(peak)}, ${number(volume)} m³ in all`, discharges, discharge, seek)),
  };
  for (const [heading, curves] of Object.entries(groups)) {
    if (curves.length > 0) aside.append(create("h2", "", heading), ...curves.map((it) => it.element));
  }
  button.hidden = false;
  open(matchMedia(WIDE).matches);
  return (time) => {
    for (const { mark } of Object.values(groups).flat()) mark(time);
  };
}

/**
 * @param {string} value
 * @param {string} meaning
 * @returns {HTMLElement}
 */
function total(value, meaning) {
  return create("div", "", create("dt", "", meaning), create("dd", "", value));
}

/**
 * @param {Figures} figures
 * @param {string} name
 * @param {string} remark
 * @param {number[]} values One for each of the figures' times.
 * @param {(value: number) => string} inWords
 * @param {(time: number) => void} seek
 * @returns {{ element: HTMLElement, mark: (time: number) => void }}
 */
function curve({ times, duration, speed }, name, remark, values, inWords, seek) {
  const least = values.reduce((a, b) => Math.min(a, b), 0);
  const greatest = values.reduce((a, b) => Math.max(a, b), least + 1e-2);
  const x = (/** @type {number} */ time) => (time / duration).toFixed(4);
  const y = (/** @type {number} */ value) => ((greatest - value) / (greatest - least)).toFixed(4);
  const points = values.map((value, index) => `${x(times[index] ?? duration)},${y(value)}`).join(" ");
  const now = svg("path", { class: "now" });
  const plot = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" });
  plot.append(
    svg("path", { class: "area", d: `M0,${y(0)} ${points} 1,${y(0)}` }),
    svg("path", { class: "line", d: `M${points}` }),
    now,
  );
  plot.addEventListener("click", (event) => {
    const { left, width } = plot.getBoundingClientRect();
    seek((((event.clientX - left) / width) * duration) / speed);
  });
  const output = create("output", "");
  output.setAttribute("aria-live", "off");
  const element = create("section", "curve",
    create("header", "", create("h3", "", name), output),
    create("p", "remark", remark),
    plot,
    create("p", "axis", create("span", "", clock(0)), create("span", "", clock(duration))),
  );
  const mark = (/** @type {number} */ time) => {
    now.setAttribute("d", `M${x(time)},0v1`);
    setText(output, inWords(valueAt(times, values, time)));
  };
  return { element, mark };
}

/**
 * @param {number[]} times
 * @param {number[]} values
 * @param {number} time
 * @returns {number}
 */
function valueAt(times, values, time) {
  const next = times.findIndex((it) => it > time);
  const [start, end, from, to] = [times[next - 1], times[next], values[next - 1], values[next]];
  if (start === undefined || end === undefined || from === undefined || to === undefined) return values.at(next) ?? 0;
  return from + ((to - from) * (time - start)) / (end - start);
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @returns {SVGElement}
 */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * Whole, or to three figures if that is finer.
 * @param {number} value
 * @returns {string}
 */
function number(value) {
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 10 ? 2 : Number(Math.abs(value) < 100) });
}

/** @type {(value: number) => string} */
const metres = (value) => `${value.toFixed(2)} m`;
/** @type {(value: number) => string} */
const discharge = (value) => `${number(value)} m³/s`;
/** @type {(squareMetres: number) => string} */
const area = (it) => (it < 1e4 ? `${number(it)} m²` : it < 1e6 ? `${number(it / 1e4)} ha` : `${number(it / 1e6)} km²`);
