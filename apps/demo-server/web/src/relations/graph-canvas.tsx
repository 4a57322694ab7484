// Draws triples with force-graph. The canvas shows as many labels as fit, so zooming in shows more.
import { ActionIcon, Box } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { IconFocusCentered, IconMinus, IconPlus } from '@tabler/icons-react';
import ForceGraph from 'force-graph';
import { useEffect, useRef, type MouseEvent, type ReactNode } from 'react';
import type { GraphView, TripleKey } from '../../../src/relations/graph-schemas';
import { useStrings } from '../locales/language';
import * as geometry from './graph-geometry';
import type { Point } from './graph-geometry';

export interface Selection {
  readonly entity?: string;
  readonly triple?: TripleKey;
}

type View = Pick<GraphView, 'entities' | 'triples'>;

interface GraphNode extends Point {
  readonly id: string;
  readonly name: string;
  readonly degree: number;
  readonly anchor: Point;
  vx?: number;
  vy?: number;
}

interface GraphEdge {
  readonly source: GraphNode;
  readonly target: GraphNode;
  readonly relation: string;
  readonly isAccepted: boolean;
  readonly curvature: number;
}

type Graph = ForceGraph<GraphNode, GraphEdge>;

const COLORS = { node: '#3b5bdb', edge: '#adb5bd', accepted: '#0ca678', selected: '#f76707' };
const FONTS = { node: '600 13px sans-serif', edge: '11px sans-serif' };
const [LABEL_HEIGHT, LABEL_PADDING, MAX_LABEL_LENGTH] = [17, 5, 28];
/** At most one node label for this many square pixels, so that the edges remain visible. */
const AREA_PER_LABEL = 5000;
/** The corner that the zoom buttons cover, in pixels. */
const CONTROLS = { width: 46, height: 114 };
const CLICK_RADIUS = 10;
const MAX_FITTED_ZOOM = 3.5;
/** A layout of up to this many nodes is computed before it is drawn. A larger one is animated. */
const MAX_INSTANT_NODES = 400;

function isEdgeSelected({ source, relation, target }: GraphEdge, selection?: Selection): boolean {
  const { entity, triple } = selection ?? {};
  if (triple)
    return triple.head === source.id && triple.relation === relation && triple.tail === target.id;
  return entity === source.id || entity === target.id;
}

/** In graph units. On the screen it is between 1.5 and about 10 pixels. */
function getNodeRadius({ degree }: GraphNode, zoom: number): number {
  return Math.max(1.5, Math.min(1.6, zoom) * Math.min(6, 2.5 + Math.log2(degree))) / zoom;
}

/** Labels go to the selection first, then to the nodes with the most edges, then to edges. */
function drawLabels(graph: Graph, context: CanvasRenderingContext2D, selection?: Selection): void {
  const [width, height, zoom] = [graph.width(), graph.height(), graph.zoom()];
  const origin = graph.graph2ScreenCoords(0, 0);
  const reserveLabel = geometry.createLabelSpace(width, height);
  reserveLabel({ x: width - CONTROLS.width, y: 0, ...CONTROLS });
  const maxCount = Math.max(30, (width * height) / AREA_PER_LABEL);
  const remainingCounts = { node: maxCount, edge: maxCount / 2 };
  const drawLabel = (
    name: string,
    point: Point,
    kind: keyof typeof FONTS,
    shifts: number[],
  ): void => {
    const [x, y] = [origin.x + zoom * point.x, origin.y + zoom * point.y];
    if (remainingCounts[kind] <= 0 || x < 0 || y < 0 || x > width || y > height) return;
    const characters = [...name];
    const text =
      characters.length > MAX_LABEL_LENGTH
        ? `${characters.slice(0, MAX_LABEL_LENGTH).join('')}…`
        : name;
    context.font = FONTS[kind];
    const labelWidth = context.measureText(text).width + 2 * LABEL_PADDING;
    const left = Math.max(0, Math.min(width - labelWidth, x - labelWidth / 2));
    const shift = shifts.find((dy) =>
      reserveLabel({
        x: left,
        y: y + dy - LABEL_HEIGHT / 2,
        width: labelWidth,
        height: LABEL_HEIGHT,
      }),
    );
    if (shift === undefined) return;
    remainingCounts[kind]--;
    context.fillStyle = kind === 'node' ? '#212529' : '#5c636a';
    context.strokeText(text, left + LABEL_PADDING, y + shift);
    context.fillText(text, left + LABEL_PADDING, y + shift);
  };
  const drawNodeLabel = (node: GraphNode): void => {
    const shift = zoom * getNodeRadius(node, zoom) + LABEL_HEIGHT / 2;
    drawLabel(node.name, node, 'node', [-shift, shift]);
  };
  const drawEdgeLabel = ({ source, target, relation, curvature }: GraphEdge): void => {
    if (zoom * Math.hypot(source.x - target.x, source.y - target.y) < 3 * LABEL_HEIGHT) return;
    drawLabel(relation, geometry.getCurvePoint(source, target, curvature, 0.5), 'edge', [0]);
  };
  context.save();
  context.translate(-origin.x / zoom, -origin.y / zoom);
  context.scale(1 / zoom, 1 / zoom);
  Object.assign(context, {
    textBaseline: 'middle',
    strokeStyle: '#fff',
    lineWidth: 3,
    lineJoin: 'round',
  });
  const { nodes, links } = graph.graphData();
  const selectedEdges = new Set(links.filter((edge) => isEdgeSelected(edge, selection)));
  const selectedNodes = new Set([
    ...nodes.filter(({ id }) => id === selection?.entity),
    ...selectedEdges.values().flatMap(({ source, target }) => [source, target]),
  ]);
  selectedNodes.forEach(drawNodeLabel);
  selectedEdges.forEach(drawEdgeLabel);
  for (const node of nodes) if (!selectedNodes.has(node)) drawNodeLabel(node);
  for (const edge of links) if (!selectedEdges.has(edge)) drawEdgeLabel(edge);
  context.restore();
}

function fitGraph(graph: Graph): void {
  graph.zoomToFit(0, 36);
  if (graph.zoom() > MAX_FITTED_ZOOM) graph.zoom(MAX_FITTED_ZOOM);
}

/** Retains the positions and the zoom if a decision has changed only a few nodes. Returns whether it did. */
function setView(graph: Graph, { entities, triples }: View): boolean {
  const previous = new Map(graph.graphData().nodes.map((node) => [node.id, node]));
  const newCount = entities.filter(({ id }) => !previous.has(id)).length;
  const removedCount = previous.size - entities.length + newCount;
  const isRetained = previous.size > 0 && newCount === 0 && removedCount <= 2;
  const layout = geometry.computeInitialLayout(entities.length, triples);
  const nodes = entities.map(({ id, name }, index): GraphNode => {
    const { position, anchor, degree } = layout[index];
    const { x, y } = (isRetained && previous.get(id)) || position;
    return { id, name, degree, anchor, x, y };
  });
  const curvatures = geometry.computeCurvatures(triples);
  const links = triples.map(({ head, relation, tail, status }, index) => ({
    source: nodes[head],
    target: nodes[tail],
    relation,
    isAccepted: status === 'accepted',
    curvature: curvatures[index],
  }));
  const isInstant = nodes.length <= MAX_INSTANT_NODES;
  const tickCount = isRetained ? 0 : isInstant ? 150 : 40;
  graph
    .d3AlphaDecay(isInstant ? 0.03 : 0.08)
    .warmupTicks(isInstant ? tickCount : 0)
    .cooldownTicks(isInstant ? 0 : tickCount)
    .graphData({ nodes: nodes.toSorted((a, b) => b.degree - a.degree), links });
  return isRetained;
}

function createGraph(container: HTMLElement): Graph {
  const graph: Graph = new ForceGraph<GraphNode, GraphEdge>(container)
    // The library's hit test needs a second canvas, and its tooltips would parse a name as HTML.
    .enablePointerInteraction(false)
    .enableNodeDrag(false)
    .maxZoom(12)
    .linkCurvature('curvature')
    .linkDirectionalArrowRelPos(0.85);
  graph.d3Force('center', null).d3Force('charge')?.strength(-45).distanceMax(150).theta(1.2);
  graph
    .d3Force('link')
    ?.distance(
      ({ source, target }: GraphEdge) => 30 + 4 * Math.sqrt(source.degree + target.degree),
    );
  return graph.d3Force('anchor', (alpha) => {
    for (const node of graph.graphData().nodes) {
      node.vx = (node.vx ?? 0) + 0.02 * alpha * (node.anchor.x - node.x);
      node.vy = (node.vy ?? 0) + 0.02 * alpha * (node.anchor.y - node.y);
    }
  });
}

function applyStyle(graph: Graph, selection?: Selection): void {
  graph
    .nodeCanvasObject((node, context, zoom) => {
      context.fillStyle = node.id === selection?.entity ? COLORS.selected : COLORS.node;
      context.beginPath();
      context.arc(node.x, node.y, getNodeRadius(node, zoom), 0, 2 * Math.PI);
      context.fill();
    })
    .linkColor((edge) => {
      if (isEdgeSelected(edge, selection)) return COLORS.selected;
      return edge.isAccepted ? COLORS.accepted : COLORS.edge;
    })
    .linkWidth((edge) => (isEdgeSelected(edge, selection) ? 2.5 : 1.2))
    .onRenderFramePre((_, zoom) => {
      // Arrows are too small to see below this zoom, and slow to draw.
      const arrowLength = zoom < 0.8 ? 0 : Math.min(9, 13 / zoom);
      if (graph.linkDirectionalArrowLength() !== arrowLength)
        graph.linkDirectionalArrowLength(arrowLength);
    })
    .onRenderFramePost((context) => drawLabels(graph, context, selection));
}

/** A node within `CLICK_RADIUS` pixels, or else the nearest edge within it. */
function findSelection(graph: Graph, x: number, y: number): Selection | undefined {
  const [point, zoom] = [graph.screen2GraphCoords(x, y), graph.zoom()];
  const findNearest = <Item,>(items: Item[], measure: (item: Item) => number): Item | undefined =>
    items
      .map((item) => ({ item, distance: zoom * measure(item) }))
      .filter(({ distance }) => distance <= CLICK_RADIUS)
      .sort((a, b) => a.distance - b.distance)[0]?.item;
  const { nodes, links } = graph.graphData();
  const node = findNearest(nodes, (other) => Math.hypot(other.x - point.x, other.y - point.y));
  if (node) return { entity: node.id };
  const edge = findNearest(links, ({ source, target, curvature }) =>
    geometry.measureCurveDistance(point, source, target, curvature),
  );
  return (
    edge && { triple: { head: edge.source.id, relation: edge.relation, tail: edge.target.id } }
  );
}

export function GraphCanvas({
  view,
  height,
  selection,
  onSelect,
}: {
  view: View;
  height: number | string;
  selection?: Selection;
  onSelect(selection?: Selection): void;
}): ReactNode {
  const strings = useStrings().relations.graph;
  const size = useElementSize();
  const [container, graph] = [useRef<HTMLDivElement>(null), useRef<Graph>(undefined)];
  // The drawing is fitted to the canvas until the user zooms or pans.
  const isFitting = useRef(true);
  const stopFitting = (): void => void (isFitting.current = false);
  useEffect(() => {
    const instance = createGraph(container.current as HTMLElement);
    const fitView = (): void => void (isFitting.current && fitGraph(instance));
    graph.current = instance.onEngineTick(fitView).onEngineStop(fitView);
    return () => instance._destructor();
  }, []);
  useEffect(() => {
    if (!graph.current || size.width === 0) return;
    graph.current.width(size.width).height(size.height);
    if (isFitting.current) fitGraph(graph.current);
  }, [size.width, size.height]);
  useEffect(() => {
    if (graph.current) isFitting.current = !setView(graph.current, view);
  }, [view]);
  useEffect(() => graph.current && applyStyle(graph.current, selection), [selection]);
  const handleClick = ({ clientX, clientY, currentTarget }: MouseEvent): void => {
    const { left, top } = currentTarget.getBoundingClientRect();
    if (graph.current) onSelect(findSelection(graph.current, clientX - left, clientY - top));
  };
  const zoomBy =
    (factor: number) =>
    (instance: Graph): Graph =>
      instance.zoom(factor * instance.zoom(), 200);
  const controls = [
    [strings.zoomIn, IconPlus, zoomBy(2)],
    [strings.zoomOut, IconMinus, zoomBy(0.5)],
    [strings.fit, IconFocusCentered, fitGraph],
  ] as const;
  return (
    <Box
      ref={size.ref}
      h={height}
      pos="relative"
      onPointerDownCapture={stopFitting}
      onWheelCapture={stopFitting}
    >
      <Box
        ref={container}
        pos="absolute"
        inset={0}
        role="img"
        aria-label={strings.name}
        onClick={handleClick}
        style={{ overflow: 'hidden' }}
      />
      <ActionIcon.Group orientation="vertical" pos="absolute" top={8} right={8}>
        {controls.map(([label, Icon, apply]) => (
          <ActionIcon
            key={label}
            variant="default"
            size="lg"
            aria-label={label}
            title={label}
            onClick={() => graph.current && apply(graph.current)}
          >
            <Icon size={18} />
          </ActionIcon>
        ))}
      </ActionIcon.Group>
    </Box>
  );
}
