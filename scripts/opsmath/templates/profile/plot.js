// Time against size, on logarithmic axes. A curve is {name, colour, points}, and a point [elements, µs, label].
function plot(svg, { curves, joined }) {
  const WIDTH = svg.viewBox.baseVal.width, HEIGHT = svg.viewBox.baseVal.height;
  const LEFT = 76, RIGHT = WIDTH - 30, TOP = 10, BOTTOM = HEIGHT - 35;
  const add = (tag, attributes, text = "", parent = svg) => {
    const element = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return element;
  };
  const ends = (values) => [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const all = curves.flatMap((curve) => curve.points);
  // The roofline of a small call lies far below its time, and must not squeeze the rest.
  const times = curves.filter((curve) => curve.colour !== "scalar").flatMap((curve) => curve.points);
  const [smallest, largest] = ends(all.map((point) => Math.log2(point[0])));
  const [fastest, slowest] = ends(times.map((point) => Math.log10(point[1])));
  const [first, last] = [Math.ceil(smallest) - 1, Math.floor(largest) + 1];
  const [low, high] = [Math.floor(fastest - 0.3), Math.ceil(slowest)];
  const x = (elements) => LEFT + ((Math.log2(elements) - first) / (last - first)) * (RIGHT - LEFT);
  const y = (time) => BOTTOM - ((Math.log10(time) - low) / (high - low)) * (BOTTOM - TOP);

  for (let power = low; power <= high; power++) {
    add("line", { x1: LEFT, x2: RIGHT, y1: y(10 ** power), y2: y(10 ** power), stroke: "#e6e9ee" });
    add("text", { x: LEFT - 8, y: y(10 ** power) + 4, "text-anchor": "end" }, Number("1e" + power) + " µs");
  }
  const step = Math.ceil((last - first) / (WIDTH / 64));
  for (let power = Math.max(0, Math.ceil(first / step) * step); power <= last; power += step) {
    const label = 2 ** (power % 10) + ["", "Ki", "Mi", "Gi"][Math.floor(power / 10)];
    add("text", { x: x(2 ** power), y: BOTTOM + 16, "text-anchor": "middle" }, label);
  }
  add("text", { x: (LEFT + RIGHT) / 2, y: BOTTOM + 32, "text-anchor": "middle" }, "elements of the largest input");
  curves.forEach((curve, index) => {
    const colour = `var(--${curve.colour})`, shown = curve.points.filter((point) => point[1] >= 10 ** low);
    const points = shown.map((point) => `${x(point[0])},${y(point[1])}`).join(" ");
    if (joined) add("polyline", { points, fill: "none", stroke: colour, "stroke-width": 2 });
    for (const [elements, time, label] of shown) {
      // Later dots are smaller, so that they hide none.
      const dot = add("circle", { cx: x(elements), cy: y(time), r: index === curves.length - 1 ? 3 : 4.5, fill: colour });
      add("title", {}, `${curve.name}, ${label}: ${time.toFixed(2)} µs`, dot);
    }
  });
}
