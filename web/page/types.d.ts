/** Position, and then bearing, pitch and field of view in degrees. */
export type Pose = number[];

/** site.json: where the page starts, unless its address says. */
export interface Site {
  scene: string;
  view?: string | null;
  time?: number;
  figures?: string | null;
}

/** What the address asks for. */
export interface Start {
  /** A built-in scene's name, or a pack's address. */
  scene: string;
  view: string | null;
  camera: Pose | null;
  time: number;
  quality: string | null;
  isPaused: boolean;
}

/** `Command` in src/viewer/platform/web/messages.rs. */
export type Command =
  | { view: number }
  | { camera: Pose }
  | { time: number }
  | { paused: boolean }
  | { lightning: boolean }
  | { panel: boolean }
  | { dynamicResolution: boolean }
  | { open: string };

/** `State` in the same file. */
export interface State {
  scene: string;
  isReady: boolean;
  isSettled: boolean;
  error: string | null;
  views: string[];
  view: string | null;
  camera: Pose | null;
  time: number;
  sought: number | null;
  end: number | null;
  isPaused: boolean;
  isPanelOpen: boolean;
  flood: {
    time: number;
    duration: number;
    date: string | null;
    reading: [number, number] | null;
  } | null;
}

/** What the viewer calls: `Page` in src/viewer/platform/web/page.rs. */
export interface Host {
  canvas: HTMLCanvasElement;
  update(state: string): void;
  fail(cause: string): void;
  browse(): void;
  toggleFullScreen(): void;
  savePicture(): void;
  saveScene(text: string): void;
  fetchModels(): Promise<Uint8Array>;
}

/** figures.json. Times are in simulated seconds. */
export interface Figures {
  caption: string | null;
  /** The case that the scene is shown beside. */
  compared?: Figures | null;
  duration: number;
  speed: number;
  flooded_area: number;
  buildings?: { count: number; flooded: number } | null;
  times: number[];
  gauges: { name: string; peak_depth: number; arrival: number | null; depths: number[] }[];
  sections: { name: string; peak: number; volume: number; discharges: number[] }[];
}

/** What a gauge or a section recorded in one case. */
export interface Curve {
  of: Figures;
  name: string;
  /** One for each of that case's times. */
  values: number[];
  remark: string;
}
