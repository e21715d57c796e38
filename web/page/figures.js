// The flood's figures and its gauges' curves, which `export --web` worked out. They need no WebGPU.

import { clock, create, find, setPressed, setText } from "./dom.js";

/** @import { Curve, Figures } from "./types.js" */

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

button.addEventListener("click", () => {
  open(Boolean(aside.hidden));
});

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
  const cases = figures.compared ? [figures.compared, figures] : [figures];
  aside.replaceChildren(create("h2", "", "The whole flood"));
  for (const it of cases) {
    const totals = [total(area(it.flooded_area), "flooded")];
    if (it.buildings)
      totals.push(
        total(number(it.buildings.flooded), `of ${number(it.buildings.count)} buildings wet`),
      );
    const caption = figures.compared
      ? [create("h3", `key ${tone(it, figures)}`, it.caption ?? "")]
      : [];
    aside.append(...caption, create("dl", "", ...totals));
  }

  const gauges = cases.flatMap((of) =>
    of.gauges.map(({ name, depths, peak_depth, arrival }) => {
      const wet = arrival ? `, wet from ${clock(arrival)}` : "";
      return {
        of,
        name,
        values: depths,
        remark: arrival === null ? "Stays dry" : `Peak ${metres(peak_depth)}${wet}`,
      };
    }),
  );
  const sections = cases.flatMap((of) =>
    of.sections.map(({ name, discharges, peak, volume }) => ({
      of,
      name,
      values: discharges,
      remark: `Peak ${discharge(peak)}, ${number(volume)} m³ in all`,
    })),
  );
  const charts = (
    /** @type {Curve[]} */ curves,
    /** @type {(value: number) => string} */ inWords,
  ) =>
    [...new Set(curves.map((it) => it.name))].map((name) =>
      chart(
        figures,
        name,
        curves.filter((it) => it.name === name),
        inWords,
        seek,
      ),
    );
  const groups = {
    "Depth at the gauges": charts(gauges, metres),
    Discharge: charts(sections, discharge),
  };
  for (const [heading, group] of Object.entries(groups)) {
    if (group.length > 0) aside.append(create("h2", "", heading), ...group.map((it) => it.element));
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
 * The class that gives a case its colour.
 * @param {Figures} of
 * @param {Figures} own
 * @returns {string}
 */
function tone(of, own) {
  return of === own ? "own" : "compared";
}

/**
 * One place, with a curve for each case that has it.
 * @param {Figures} own
 * @param {string} name
 * @param {Curve[]} curves
 * @param {(value: number) => string} inWords
 * @param {(time: number) => void} seek
 * @returns {{ element: HTMLElement, mark: (time: number) => void }}
 */
function chart(own, name, curves, inWords, seek) {
  const all = curves.flatMap((it) => it.values);
  const least = Math.min(0, ...all);
  const greatest = Math.max(least + 1e-2, ...all);
  const x = (/** @type {number} */ time) => (time / own.duration).toFixed(4);
  const y = (/** @type {number} */ value) => ((greatest - value) / (greatest - least)).toFixed(4);
  const plot = svg("svg", {
    viewBox: "0 0 1 1",
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
  const element = create("section", "chart", create("h3", "", name));
  const readings = curves.map(({ of, values, remark }) => {
    const points = values
      .map((value, index) => `${x(of.times[index] ?? of.duration)},${y(value)}`)
      .join(" ");
    plot.append(
      svg("path", {
        class: `area ${tone(of, own)}`,
        d: `M0,${y(0)} ${points} ${x(of.duration)},${y(0)}`,
      }),
      svg("path", { class: `line ${tone(of, own)}`, d: `M${points}` }),
    );
    const reading = create("span", "reading");
    element.append(
      create("p", tone(of, own), create("span", own.compared ? "key" : "", remark), reading),
    );
    return (/** @type {number} */ time) => {
      setText(reading, inWords(valueAt(of.times, values, time)));
    };
  });
  const now = plot.appendChild(svg("path", { class: "now" }));
  plot.addEventListener("click", (event) => {
    const { left, width } = plot.getBoundingClientRect();
    seek((((event.clientX - left) / width) * own.duration) / own.speed);
  });
  element.append(
    plot,
    create("p", "", create("span", "", clock(0)), create("span", "", clock(own.duration))),
  );
  const mark = (/** @type {number} */ time) => {
    now.setAttribute("d", `M${x(time)},0v1`);
    for (const show of readings) show(time);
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
  if (start === undefined || end === undefined || from === undefined || to === undefined)
    return values.at(next) ?? 0;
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
  return value.toLocaleString("en", {
    maximumFractionDigits: Math.abs(value) < 10 ? 2 : Number(Math.abs(value) < 100),
  });
}

/** @type {(value: number) => string} */
const metres = (value) => `${value.toFixed(2)} m`;
/** @type {(value: number) => string} */
const discharge = (value) => `${number(value)} m³/s`;
/** @type {(squareMetres: number) => string} */
const area = (it) =>
  it < 1e4 ? `${number(it)} m²` : it < 1e6 ? `${number(it / 1e4)} ha` : `${number(it / 1e6)} km²`;
