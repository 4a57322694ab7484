// The geometry of the graph drawing: initial positions, curved edges, and labels that do not overlap.

export interface Point {
  x: number;
  y: number;
}

export interface Rectangle extends Point {
  readonly width: number;
  readonly height: number;
}

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** The radius of a disc for one node, in graph units. */
const NODE_SPACING = 26;

function getSpiralPoint(index: number, radius: number): Point {
  return { x: radius * Math.cos(index * GOLDEN_ANGLE), y: radius * Math.sin(index * GOLDEN_ANGLE) };
}

/**
 * Gives each connected component a disc, the largest in the middle, and starts each node beside the
 * neighbor that a breadth-first search reached it from. The force layout then needs few iterations.
 */
export function computeInitialLayout(
  nodeCount: number,
  edges: readonly { head: number; tail: number }[],
): { position: Point; anchor: Point; degree: number }[] {
  const neighbors = Array.from({ length: nodeCount }, (): number[] => []);
  for (const { head, tail } of edges) {
    neighbors[head].push(tail);
    neighbors[tail].push(head);
  }
  const parents = new Map<number, number>();
  const components: number[][] = [];
  for (const root of [...neighbors.keys()].sort(
    (a, b) => neighbors[b].length - neighbors[a].length,
  )) {
    if (parents.has(root)) continue;
    parents.set(root, root);
    const members = [root];
    for (const member of members)
      for (const next of neighbors[member])
        if (!parents.has(next) && parents.set(next, member)) members.push(next);
    components.push(members);
  }
  const layout = new Array<{ position: Point; anchor: Point; degree: number }>(nodeCount);
  let precedingCount = 0;
  for (const [index, members] of components.sort((a, b) => b.length - a.length).entries()) {
    const area = index === 0 ? 0 : precedingCount + members.length;
    const anchor = getSpiralPoint(index, NODE_SPACING * Math.sqrt(area));
    precedingCount += members.length;
    // Each node gets a sector of its parent's, in proportion to the size of its subtree.
    const sizes = new Map(members.map((member) => [member, 1]));
    const getSize = (member: number): number => sizes.get(member) ?? 1;
    const getParent = (member: number): number => parents.get(member) ?? member;
    for (const member of members.slice(1).reverse())
      sizes.set(getParent(member), getSize(getParent(member)) + getSize(member));
    const nextAngles = new Map([[members[0], index * GOLDEN_ANGLE]]);
    for (const [rank, member] of members.entries()) {
      const sector = (2 * Math.PI * getSize(member)) / members.length;
      const start = nextAngles.get(getParent(member)) ?? 0;
      if (rank > 0) nextAngles.set(getParent(member), start + sector).set(member, start);
      const [angle, radius] = [start + sector / 2, NODE_SPACING * Math.sqrt(rank)];
      const position = {
        x: anchor.x + radius * Math.cos(angle),
        y: anchor.y + radius * Math.sin(angle),
      };
      layout[member] = { position, anchor, degree: neighbors[member].length };
    }
  }
  return layout;
}

/** Separates the edges between the same two nodes, in either direction. */
export function computeCurvatures(edges: readonly { head: number; tail: number }[]): number[] {
  const curvatures = edges.map(() => 0);
  const groups = Map.groupBy(edges.keys(), (i) => [edges[i].head, edges[i].tail].sort().join());
  for (const group of groups.values())
    for (const [rank, i] of group.entries())
      curvatures[i] =
        0.5 * (rank - (group.length - 1) / 2) * Math.sign(edges[i].tail - edges[i].head);
  return curvatures;
}

/** The point at `fraction` of the quadratic curve that force-graph draws for `curvature`. */
export function getCurvePoint(from: Point, to: Point, curvature: number, fraction: number): Point {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const bulge = 2 * fraction * (1 - fraction) * curvature;
  return { x: from.x + fraction * dx + bulge * dy, y: from.y + fraction * dy - bulge * dx };
}

/** The distance from `point` to that curve, which is approximated by 8 segments. */
export function measureCurveDistance(
  point: Point,
  from: Point,
  to: Point,
  curvature: number,
): number {
  const distances = Array.from({ length: 8 }, (_, i) => {
    const [a, b] = [i / 8, (i + 1) / 8].map((fraction) =>
      getCurvePoint(from, to, curvature, fraction),
    );
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const projection = ((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy || 1);
    const along = Math.max(0, Math.min(1, projection));
    return Math.hypot(point.x - a.x - along * dx, point.y - a.y - along * dy);
  });
  return Math.min(...distances);
}

/** Returns a function that reserves a rectangle if it is within the bounds and overlaps no reserved one. */
export function createLabelSpace(width: number, height: number): (label: Rectangle) => boolean {
  const reserved: Rectangle[] = [];
  return (label) => {
    const [right, bottom] = [label.x + label.width, label.y + label.height];
    const isFree =
      label.x >= 0 &&
      label.y >= 0 &&
      right <= width &&
      bottom <= height &&
      !reserved.some(
        (other) =>
          other.x < right &&
          other.y < bottom &&
          label.x < other.x + other.width &&
          label.y < other.y + other.height,
      );
    if (isFree) reserved.push(label);
    return isFree;
  };
}
