// Time against size, on logarithmic axes. A point is [elements, duration, roofline].
(() => {
  const svg = document.getElementById("sweep");
  if (!svg) return;
  const LEFT = 64, RIGHT = 530, TOP = 10, BOTTOM = 165;
  const add = (tag, attributes, text = "", parent = svg) => {
    const element = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return element;
  };
  const sizes = data.sweep.map((point) => Math.log2(point[0])), times = data.sweep.map((point) => Math.log10(point[1]));
  const [first, last] = [Math.min(...sizes), Math.max(...sizes)];
  const [low, high] = [Math.floor(Math.min(...times)) - 1, Math.ceil(Math.max(...times))];
  const x = (elements) => LEFT + ((Math.log2(elements) - first) / (last - first)) * (RIGHT - LEFT);
  const y = (time) => BOTTOM - ((Math.log10(time) - low) / (high - low)) * (BOTTOM - TOP);

  for (let power = low; power <= high; power++) {
    add("line", { x1: LEFT, x2: RIGHT, y1: y(10 ** power), y2: y(10 ** power), stroke: "#e6e9ee" });
    add("text", { x: LEFT - 8, y: y(10 ** power) + 4, "text-anchor": "end" }, Number("1e" + power) + " µs");
  }
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  for (const [elements] of data.sweep) {
    add("text", { x: x(elements), y: BOTTOM + 16, "text-anchor": "middle" }, compact.format(elements));
  }
  add("text", { x: (LEFT + RIGHT) / 2, y: BOTTOM + 32, "text-anchor": "middle" }, "elements");
  for (const [column, colour] of [[2, "var(--scalar)"], [1, "var(--mte2)"]]) {
    const shown = data.sweep.filter((point) => point[column] >= 10 ** low);
    const points = shown.map((point) => `${x(point[0])},${y(point[column])}`).join(" ");
    add("polyline", { points, fill: "none", stroke: colour, "stroke-width": 2 });
    for (const point of shown) {
      const dot = add("circle", { cx: x(point[0]), cy: y(point[column]), r: 3.5, fill: colour });
      add("title", {}, `${point[0]} elements: ${point[column].toFixed(2)} µs`, dot);
    }
  }
})();
