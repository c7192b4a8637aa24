#pragma once

namespace stagefuse::detail::web_page {

/// A table that sorts, and shows a page of rows at a time.
inline constexpr const char* table = R"js(
// A column has a `label`, a `value(row)` to sort by, and optionally `format(value)` or `cell(row)`,
// and a `style`. The reader's order and page are remembered under `name`.
function table(name, columns, rows, {selected, pageSize = 100} = {}) {
  const state = choices.get(name, {column: null, descending: false, page: 0});
  const pages = Math.max(1, Math.ceil(rows.length / pageSize));
  const body = element('tbody');
  const range = element('span.muted', {'aria-live': 'polite'});
  const previous = element(
    'button',
    {id: `${name} previous`, click: () => turnTo(state.page - 1)},
    'Previous',
  );
  const next = element('button', {id: `${name} next`, click: () => turnTo(state.page + 1)}, 'Next');
  const styled = (tag, column) => (column.style ? `${tag}.${column.style}` : tag);
  const headings = columns.map(column =>
    element(
      styled('th', column),
      {scope: 'col'},
      element('button', {id: `${name} ${column.label}`, click: () => sortBy(column)}, column.label),
    ),
  );
  let ordered = rows;

  function sort() {
    const column = columns.find(each => each.label === state.column);
    if (!column) return;
    const keys = rows.map(column.value);
    const sign = state.descending ? -1 : 1;
    const compare = (a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : 0);
    ordered = [...rows.keys()].sort(compare).map(index => rows[index]);
    for (const heading of headings) heading.removeAttribute('aria-sort');
    headings[columns.indexOf(column)].setAttribute(
      'aria-sort',
      state.descending ? 'descending' : 'ascending',
    );
  }

  // Figures begin with the largest, which is the one that people look for.
  function sortBy(column) {
    state.descending = state.column === column.label ? !state.descending : !/left|wide/.test(column.style);
    state.column = column.label;
    sort();
    turnTo(0);
  }

  function turnTo(page) {
    state.page = Math.min(page, pages - 1);
    choices.set(name, state);
    const first = state.page * pageSize;
    const shown = ordered.slice(first, first + pageSize);
    const cell = (column, row) =>
      column.cell ? column.cell(row) : (column.format ?? String)(column.value(row));
    body.replaceChildren(
      ...shown.map(row =>
        element(
          row === selected ? 'tr.selected' : 'tr',
          columns.map(column => element(styled('td', column), cell(column, row))),
        ),
      ),
    );
    range.textContent = `${count(first + 1)}–${count(first + shown.length)} of ${count(rows.length)}`;
    previous.disabled = state.page === 0;
    next.disabled = state.page === pages - 1;
  }

  sort();
  turnTo(selected ? Math.floor(ordered.indexOf(selected) / pageSize) : state.page);
  return [
    element('div.scroll', element('table', element('thead', element('tr', headings)), body)),
    pages > 1 && element('div.row', previous, next, range),
  ];
}

function durationColumn(rows, value) {
  const longest = greatest(rows, value);
  return {label: 'Duration', value, cell: row => [duration(value(row)), meter(value(row) / longest)]};
}

const stateColumn = {
  label: 'State',
  style: 'left',
  value: row => row.state,
  cell: row => stateLabel(row.state),
};

// The measures that any of `rows` has.
const measureColumns = (rows, wanted = measures) =>
  wanted
    .filter(({value}) => rows.some(value))
    .map(({label, value, format}) => ({
      label,
      value,
      format: amount => (amount === 0 ? '–' : format(amount)),
    }));

const byteColumns = rows =>
  measureColumns(
    rows,
    measures.filter(({format}) => format === bytes),
  ).map(column => ({...column, style: 'optional'}));

function quantileTable(tasks) {
  const shares = [
    ['Min', 0],
    ['25%', 0.25],
    ['Median', 0.5],
    ['75%', 0.75],
    ['95%', 0.95],
    ['Max', 1],
  ];
  const rows = [{label: 'Duration', value: taskSeconds, format: duration}, ...measureColumns(tasks)];
  return element(
    'div.scroll',
    element(
      'table',
      element(
        'thead',
        element(
          'tr',
          element('th'),
          shares.map(([label]) => element('th', {scope: 'col'}, label)),
        ),
      ),
      element(
        'tbody',
        rows.map(({label, value, format}) => {
          const sorted = sortedValues(tasks, value);
          return element(
            'tr',
            element('td.left', label),
            shares.map(([, share]) => element('td', format(quantile(sorted, share)))),
          );
        }),
      ),
    ),
  );
}
)js";

}  // namespace stagefuse::detail::web_page
