#pragma once

namespace stagefuse::detail::web_page {

/// Making elements, and writing numbers.
inline constexpr const char* basics = R"js(
// Every string reaches the page as a text node or an attribute's value, never as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

// element('td.left.wide', {title: 'optional attributes'}, 'children', ...)
function element(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  if (classes.length > 0) node.className = classes.join(' ');
  return fill(node, children[0]?.constructor === Object ? children.shift() : {}, children);
}

const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const greatest = (items, value) => items.reduce((most, item) => Math.max(most, value(item)), 0);
const sortedValues = (items, value) => Float64Array.from(items, value).sort();
const quantile = (sorted, share) => sorted[Math.floor(share * (sorted.length - 1))];

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(item);
  }
  return groups;
}

const integers = new Intl.NumberFormat('en-US');
const count = number => integers.format(number);
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
const percent = share => `${Math.round(100 * share)}%`;

// In powers of 1,024, as Spark counts them.
function bytes(size) {
  const units = ['B', 'KB', 'MB', 'GB', 'TB', 'PB'];
  let unit = 0;
  for (; size >= 1024 && unit + 1 < units.length; ++unit) size /= 1024;
  return `${size.toFixed(unit === 0 ? 0 : 1)} ${units[unit]}`;
}

function duration(seconds) {
  const rounded = value => Number(value.toPrecision(3));
  if (seconds === 0) return '0';
  if (seconds < 0.9995e-3) return `${rounded(seconds * 1e6)} µs`;
  if (seconds < 0.9995) return `${rounded(seconds * 1e3)} ms`;
  if (seconds < 120) return `${rounded(seconds)} s`;
  return seconds < 7200 ? `${rounded(seconds / 60)} min` : `${rounded(seconds / 3600)} h`;
}

// Spells out characters that would be invisible, or would reorder the text around them.
const visible = text =>
  text.replace(
    /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    letter => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

// What the reader has chosen, kept across the reloads of a live page where the browser allows it.
const choices = {
  values: {},
  key: `stagefuse ${location.pathname}`,
  load() {
    try {
      this.values = JSON.parse(sessionStorage.getItem(this.key)) ?? {};
    } catch {
      /* storage is off */
    }
  },
  get(name, fallback) {
    return this.values[name] ?? fallback;
  },
  set(name, value) {
    this.values[name] = value;
    try {
      sessionStorage.setItem(this.key, JSON.stringify(this.values));
    } catch {
      /* storage is off */
    }
  },
};

const section = (title, extra, ...content) =>
  element('section', element('div.row', element('h2', title), extra), content);

const meter = share => element('span.meter', element('i', {style: `width: ${100 * (share || 0)}%`}));

function stateLabel(state) {
  const marks = {succeeded: '✓', failed: '✕', running: '●', stopped: '■', waiting: '○'};
  return element(`span.state.${state}`, `${marks[state]} ${state}`);
}

// Each of `items` is [label, value, optional small print], or false to leave it out.
const figures = items =>
  element(
    'dl.figures',
    items
      .filter(Boolean)
      .map(([label, value, detail]) =>
        element(
          'div',
          element('dt', label),
          element('dd', element('b', value), detail && element('small', detail)),
        ),
      ),
  );
)js";

}  // namespace stagefuse::detail::web_page
