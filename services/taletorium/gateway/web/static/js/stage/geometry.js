// Boxes run from 0 to 1 across the canvas. Pictures and strokes are in the SVG's units.

export const [WIDTH, HEIGHT] = [1024, 768];
export const VIEW_BOX = `0 0 ${WIDTH} ${HEIGHT}`;
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// As in the gateway, a straight line or a dot gets a box that can be seen and touched.
const FLATTEST = 12;
const SMALLEST = 12;

export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
export const area = (box) => (box.x1 - box.x0) * (box.y1 - box.y0);

/** The box, moved as far that way as the canvas allows. */
export function shifted({ x0, y0, x1, y1 }, right, down) {
  const [x, y] = [clamp(right, -x0, 1 - x1), clamp(down, -y0, 1 - y1)];
  return { x0: clamp(x0 + x, 0, 1), y0: clamp(y0 + y, 0, 1), x1: clamp(x1 + x, 0, 1), y1: clamp(y1 + y, 0, 1) };
}

/** The CSS `translate` that takes a doodle from one box's middle to another's. */
export function offset(from, to) {
  const [right, down] = [to.x0 + to.x1 - from.x0 - from.x1, to.y0 + to.y1 - from.y0 - from.y1];
  return `${(right / 2) * WIDTH}px ${(down / 2) * HEIGHT}px`;
}

export function boundsOf(strokes) {
  const [xs, ys] = [strokes.flatMap(({ x }) => x), strokes.flatMap(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const least = Math.max(SMALLEST, Math.max(right - left, bottom - top) / FLATTEST);
  const [padX, padY] = [Math.max(0, least - right + left) / 2, Math.max(0, least - bottom + top) / 2];
  const box = {
    x0: (left - padX) / WIDTH,
    y0: (top - padY) / HEIGHT,
    x1: (right + padX) / WIDTH,
    y1: (bottom + padY) / HEIGHT,
  };
  return shifted(box, 0, 0);
}

/** The closing `h0` makes a lone point show as a dot. */
export const pathOf = ({ x, y }) => `M${x.map((across, index) => `${across} ${y[index]}`).join(" ")}h0`;
