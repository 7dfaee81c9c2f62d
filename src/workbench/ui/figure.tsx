import { type ComponentChild, h } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Chart, Point, SvgNode } from '../../charts/primitives/svg.js';
import { Panel, type PanelProps, SaveButton } from './panel.js';
import { savePng, saveSvg } from './save.js';

export interface FigureProps extends PanelProps {
  draw(width: number): Chart;
  /** The dependencies of `draw`. The chart is redrawn when one of them or the width changes. */
  dependencies: readonly unknown[];
  /** Called on a click with the `data-` attributes of the nearest mark that has some. */
  onMarkClick?(mark: DOMStringMap): void;
  /** Called when a drag starts at `from`, in chart coordinates. Returns the pointer-move handler. */
  onDrag?(mark: DOMStringMap, from: Point, width: number): ((to: Point) => void) | undefined;
}

const MARK_SELECTOR = '[data-measure], [data-x], [data-rule], [data-item], [data-axis]';

const findMark = ({ target }: Event) => (target as Element).closest<SVGElement>(MARK_SELECTOR)?.dataset;

const elementCache = new WeakMap<SvgNode, ComponentChild>();

/** Converts `node` to a Preact element. A reused node gives the same element, which Preact does not diff. */
export function toElement(node: SvgNode | string): ComponentChild {
  if (typeof node === 'string') return node;
  return elementCache.getOrInsertComputed(node, () => h(node.tag, node.attributes, ...node.children.map(toElement)));
}

let taskQueue: Promise<void> = Promise.resolve();

/** Runs `callback` in a separate macrotask, so that a view with many charts does not block input. */
function enqueueTask(callback: () => void): void {
  taskQueue = taskQueue.then(async () => {
    const { promise, resolve } = Promise.withResolvers();
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
    await promise;
    callback();
  });
}

/** A shorter movement is the jitter of a tap. */
const MIN_DRAG_PIXELS = 4;

function startDrag(event: PointerEvent, width: number, onDrag: FigureProps['onDrag']): void {
  const container = event.currentTarget as HTMLElement;
  const toChartPoint = ({ clientX, clientY }: PointerEvent): Point => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      container.querySelector('svg')?.getScreenCTM()?.inverse(),
    );
    return [x, y];
  };
  const mark = findMark(event);
  const from = toChartPoint(event);
  const onMove = mark && event.isPrimary && event.button === 0 && onDrag?.(mark, from, width);
  if (!onMove) return;
  event.preventDefault();
  // The listeners are on the window, since redrawing can replace the element that a touch has captured.
  const controller = new AbortController();
  const { signal } = controller;
  const handleMove = (moveEvent: PointerEvent) => {
    const to = toChartPoint(moveEvent);
    if (moveEvent.pointerId === event.pointerId && Math.hypot(to[0] - from[0], to[1] - from[1]) >= MIN_DRAG_PIXELS)
      onMove(to);
  };
  // A page that gets shorter during the drag would scroll the chart away from the pointer.
  document.body.style.minHeight = `${document.body.offsetHeight}px`;
  signal.addEventListener('abort', () => document.body.style.removeProperty('min-height'));
  addEventListener('pointermove', handleMove, { signal });
  for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => controller.abort(), { signal });
}

/** Keeps a touch on an axis from scrolling the page. Not every browser applies `touch-action` inside an SVG. */
function preventScrollOnAxis(event: TouchEvent): void {
  if (findMark(event)?.axis !== undefined) event.preventDefault();
}

/** A chart that fills the width of a panel, with SVG and PNG export. `children` are rendered below it. */
export function Figure({ draw, dependencies, onMarkClick, onDrag, children, ...panel }: FigureProps) {
  const container = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      // Printing and full-page screenshots pass through a width of zero, which must not blank the chart.
      if (contentRect.width > 0) enqueueTask(() => setWidth(Math.floor(contentRect.width)));
    });
    observer.observe(container.current as HTMLElement);
    return () => observer.disconnect();
  }, []);

  const chart = useMemo(() => (width > 0 ? draw(width) : undefined), [width, ...dependencies]);
  const chartElement = useMemo(() => chart && toElement(chart), [chart]);
  const { title } = panel;
  const actions = chart && (
    <>
      {panel.actions}
      <SaveButton title={title} format="SVG" onSave={() => saveSvg(title, chart)} />
      <SaveButton title={title} format="PNG" onSave={() => savePng(title, chart)} />
    </>
  );
  const handleClick = (event: MouseEvent) => {
    const mark = findMark(event);
    if (mark) onMarkClick?.(mark);
  };
  return (
    <Panel {...panel} actions={actions}>
      {/* biome-ignore lint/a11y: every view has keyboard controls that are equivalent to these pointer events */}
      <div
        class={onMarkClick ? 'chart clickable' : 'chart'}
        ref={container}
        onClick={handleClick}
        onPointerDown={onDrag && ((event) => startDrag(event, width, onDrag))}
        onTouchStart={onDrag && preventScrollOnAxis}
      >
        {chartElement}
      </div>
      {children}
    </Panel>
  );
}
