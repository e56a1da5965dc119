/** The shapes that the modules share. Python's `views` package defines the other side. */

type Cell = [number, number];
/** A step of the timeline, and a beat on from it. */
type Moment = [number, number];
type Point = { x: number; y: number };
/** Left, top, right and bottom. */
type Box = [number, number, number, number];
type Slip = Record<string, number>;
type PolicyCell = string | Record<string, number> | null;
type Fields = Record<string, any>;

/** What the page around a canvas supplies, beside the style sheets. */
interface Host {
  /** Python's answer to a question, packed or not. It rejects if Python cannot be reached. */
  ask(body: string, signal: AbortSignal): Promise<ArrayBuffer | Fields>;
  setup: Setup;
  /** Nothing can be edited but γ, which has these stops. `link` leads to where it can be. */
  readOnly?: { gammas: number[]; link?: string };
  /** Whether it sits in someone else's page, which keeps the wheel, and keys typed elsewhere. */
  isGuest?: boolean;
  /** The name that autosaves go under. Without it, nothing is saved. */
  storage?: string;
  /** Whether the host brings back the document after a reload, so that the tab must not. */
  restores?: boolean;
  /** Where shared links lead, and the fragment of a link that has led here. */
  links?: { address: string; fragment(): string; clear(): void };
  /** What fills the screen in Present, if more than the canvas. */
  screen?: HTMLElement;
  /** Brings out the host's own sidebar, which Present hides until it is asked for. */
  openSidebar?(): void;
  /** Whether a key is meant for the host's own controls. */
  keepsKey?(event: KeyboardEvent): boolean;
  /** Does this once the host's own edits have arrived. */
  afterEdits?(action: () => void): void;
}

interface Setup {
  opening: Doc;
  /** What the opening document shows first, and whether that is the invitation. */
  lesson: Fields;
  invites: boolean;
  version: number;
  showing: Showing;
  views: View[];
  traits: Traits;
  colours: string[];
  /** Those of the document itself, which need no server. */
  formats: Format[];
}

type Format = { name: string; label: string; group: string; ending: string; holds?: string };

interface View {
  name: string;
  label: string;
  about: string;
  first_step: number | null;
  plays: boolean;
  brush: string | null;
  for_bare_chains: boolean;
  needs: string[];
}

interface Traits {
  reads: string[];
  keeps_stale: boolean;
  follows_selection: boolean;
  card_follows_step: boolean;
  beat: string;
  keeps_past: boolean;
  steers: { key: string; most: number; pauses?: boolean } | null;
  edits_policy: boolean;
  plays_to_limit: boolean;
  on_edit: Fields;
  keeps_request: string;
  /** Whether only some moments are there to show, so that each frame says what comes next. */
  skips?: boolean;
}

/** One canvas. */
interface App extends ReturnType<typeof import("./state.js").createState> {
  host: Host;
  root: HTMLElement;
  /** Takes the canvas off the page for good. */
  close(): void;
  /** For every listener outside `root`, which must go when the canvas does. */
  untilClosed: { signal: AbortSignal };
  camera: ReturnType<typeof import("./stage/camera.js").createCamera>;
  history: ReturnType<typeof import("./document/history.js").createHistory>;
  drawings: Awaited<ReturnType<typeof import("./document/drawings.js").openDrawings>>;
  session: ReturnType<typeof import("./session.js").startSession>;
  /** The player's request for a screen frame. */
  animation?: number;
}

type Notice = { text: string; error?: boolean; lasting?: boolean; action?: [string, () => void] };

interface Tile {
  kind: string;
  reward?: number;
  slip?: Slip;
  direction?: string;
  chance?: number;
  strength?: number;
  gust?: number;
  then?: string;
  to?: Cell[];
  colour?: string;
  when?: number[];
  /** On a sheet, in a layer: whether it is spent, and whether the cell has a state. */
  faded?: boolean;
  occupied?: boolean;
}

interface Problem {
  name?: string;
  notes?: string;
  gamma: number;
  actions: string[];
}

interface World extends Problem {
  format: "gridmdp.world";
  map: string[];
  tiles?: Record<string, Tile>;
  start?: Cell | Cell[];
  period?: number;
  max_speed?: number;
  sensor?: { kind: string; error?: number };
  slip: Slip;
  step_reward: number;
  bump_reward: number;
  reward_on: string;
  policy?: PolicyCell[][];
}

type Emission = [action: number | null, state: number, observation: number, chance: number];

interface TableMDP extends Problem {
  format: "gridmdp.mdp";
  states: { name: string; terminal?: boolean; at?: [number, number] }[];
  start: [number, number][];
  transitions: number[][];
  version?: number;
  observations?: string[];
  emissions?: Emission[];
  policy?: PolicyCell[];
  world?: World;
}

type Doc = World | TableMDP;

/** A document with the name of its autosave. */
type Saved = { id: string; document: Doc; time?: number; earlier?: Showing["earlier"] };

/** A world's cells, by place (row · columns + column). */
type Layout = { rows: number; columns: number; tiles: Tile[]; starts: number[] };

/** Copies of a world of this shape, side by side on one sheet, which is itself a layout. */
type Panes = { shape: Cell; across: number; gap: number; titles: string[] };

type Picker = { facets: { name: string; values: string[] }[]; spreads: string[]; size: string };

interface LayerMap {
  title: string;
  rows: string[];
  columns: string[];
  cells: ({ value: number | string; layer: Fields; current: boolean } | null)[][];
}

interface Frame {
  caption: string;
  values?: Float32Array | Float64Array;
  q?: Float32Array | Float64Array;
  arrows?: Uint8Array;
  ghosts?: Uint8Array;
  agents?: Int32Array;
  trail?: Int32Array;
  intended?: number;
  surprised?: boolean;
  focus?: number;
  /** The lone agent's, down and across. */
  velocity?: Cell | null;
  /** What differs from the scene's board, in the layer that this frame is of. */
  layer?: Partial<Board>;
  glow?: Uint8Array;
  routes?: Int32Array[];
  card?: Card;
  /** Which of the earlier documents it is of. */
  era?: number;
  /** On a timeline with beats. After the last moment comes null. */
  at?: Moment;
  next?: Moment | null;
  previous?: Moment;
  clock?: number;
  when?: string;
}

interface Diagram {
  /** Where its top left is, as the document measures places. */
  corner: Point;
  width: number;
  height: number;
  nodes: (Point & { name: string; rx: number; ry: number; marks: Mark[] })[];
  edges: { marks: Mark[]; label: Mark[]; state: number; action: number }[];
  /** The states' emissions, each with its arrow. */
  cards?: Mark[][];
  name: Mark[];
  number: Mark[];
}

/** As `render/lattice_layout.py` describes it. */
interface Lattice {
  width: number;
  height: number;
  shape: Cell;
  cell: number[];
  values: number[];
  actions: number[] | null;
  /** With one axis, the height of each action's row. */
  rung?: number;
  drop: number;
  colours: string[];
  marks: Mark[];
  tile: string;
  rim: string;
}

interface Board {
  kind: "grid" | "lattice" | "diagram" | "table";
  actions: string[];
  /** By place: 0 not a state, 1 acts, 2 terminal. */
  roles: Uint8Array;
  fitsDiagram: boolean;
  shape?: Cell;
  /** On a grid: by kind of mark, then by action. */
  marks: Record<string, Mark[][]>;
  /** On a grid: whether arrows can point at the corners, and where a lone agent stands. */
  tight?: boolean;
  perches: Fields;
  /** With layers: the choices, each facet's value, and whether those follow an agent. */
  picker?: Picker;
  chosen?: Record<string, string>;
  layerName?: string;
  follows?: boolean;
  panes?: Panes;
  /** By place: how its tile looks in the layer on show. */
  variants?: Uint8Array;
  names?: string[];
  diagram?: Diagram;
  lattice?: Lattice;
}

interface Scale {
  title: string;
  palette: "value" | "amount";
  knots: number[];
  shades: number[];
  labels: string[];
  numbers: Fields;
  blank_terminals: boolean;
}

interface Card {
  title: string;
  place: number;
  summary: string;
  result: string;
  /** Whether even its working would give a hidden answer away. */
  gives_away?: boolean;
  /** Lines of arithmetic, in a card that comes with its frame. */
  sums?: string[];
  actions: {
    action: number;
    /** What this part of the working is, if not an action. */
    label?: string;
    /** False if its lines are rivals, and not terms of a sum. */
    adds?: boolean;
    best: boolean;
    total: string;
    share: string;
    more?: number;
    outcomes: { text: string; place?: number; to?: string; layer?: string; chance?: number }[];
  }[];
  map?: LayerMap | null;
}

/** A control, sentence, table or chart. Its `kind` says which fields it has. */
type Block = Fields & { kind: string; options?: [unknown, string][] };
type Apply = (changes: Fields, does?: string) => void;
type Widget = { node: HTMLElement; refresh?: (block: Block) => void };

/** Where a chart has put its plot, and a value of x. */
type PlotArea = { box: Box; across(value: number): number };

/** From a chart's numbers to pixels. `zoom` is of the type. */
type Scales = { across(x: number): number; up(y: number): number; zoom: number };

/** What a number box takes. */
interface NumberRule {
  label: string;
  min: number;
  max: number;
  step: number;
  whole?: boolean;
  /** What an empty box stands for, if it may be empty. */
  blank?: string;
  /** Whether typing the number that is already there counts. */
  repeats?: boolean;
}

interface Scene {
  board: Board;
  scale: Scale;
  backdrop: Frame;
  frame: Frame;
  timeline: { unit: string; limit: string };
  status: string;
  findings: { sentence: string; places: Int32Array }[];
  controls: Block[];
}

interface Panel {
  count: number;
  blocks: Block[];
  ticks: number[];
  marks: number[];
}

interface Showing extends Fields {
  view: string;
  step: number | null;
  beat: number;
  earlier: { until: number; document: Doc }[];
  selected: number | null;
  heat: boolean;
  numbers: boolean;
  arrows: boolean;
  hidden: boolean;
  revealed: number[];
  labels: "rows" | "xy";
  decimals: number | null;
  pinned: Doc | null;
  chart: number | null;
  layer: Record<string, string>;
  beside: string | null;
}

/** One press, drag and release on the grid. Points are in cells. */
type Gesture = { move?(point: Point): void; end(point: Point): void; cancel?(): void };

/** A path or a piece of text, as `render/look.py` describes it. */
type Mark = Fields;

/** Draws marks in a cell of this size. `own` adds to each, or gives a "shade" or an "ink". */
type Pen = (marks: Mark[], at: Point, cell: number, own?: Fields) => void;

/** Where a painter paints. */
interface Surface {
  pen: Pen;
  /** Pixels for each cell, or for each unit of a diagram. */
  size: number;
  origin: Point;
  /** What is in view. */
  room: Box;
  centre(place: number): Point;
  /** Where an agent is, if it is on its way. */
  spot?(place: number, agent: number): Point;
  /** Every `stride`-th place in view. */
  places(stride?: number): number[];
  theme: Fields;
}

/** What a painter paints. */
interface Picture {
  board: Board;
  scale: Scale;
  frame: Frame;
  shown: Showing;
  shades: Uint8Array | null;
}
