#pragma once

namespace stagefuse::detail::web_page {

/// Colours, in light and dark, and layout.
inline constexpr const char* style = R"css(
:root {
  color-scheme: light dark;
  --page: #f6f7f9;
  --card: #fff;
  --inset: #f0f2f5;
  --line: #d9dde3;
  --text: #1a1f27;
  --muted: #5a6472;
  --accent: #1c5fd0;
  --compute: #4b86e8;
  --read: #17a08c;
  --write: #e0952b;
  --idle: #a9b1bc;
  --good: #177245;
  --warn: #925a00;
  --bad: #c3262f;
  --cache: #7a45c9;
}
:root[data-theme='dark'] {
  color-scheme: dark;
  --page: #101318;
  --card: #191d24;
  --inset: #232933;
  --line: #333b47;
  --text: #e5e9ef;
  --muted: #9aa5b4;
  --accent: #82b1ff;
  --compute: #5590f0;
  --read: #2dbca6;
  --write: #e8a33d;
  --idle: #5d6775;
  --good: #5cca8e;
  --warn: #edb752;
  --bad: #ff7f85;
  --cache: #bd9af5;
}
:root[data-theme='light'] {
  color-scheme: light;
}

* {
  box-sizing: border-box;
}
body {
  margin: 0;
  background: var(--page);
  color: var(--text);
  font:
    14px/1.45 system-ui,
    'Segoe UI',
    Roboto,
    'Liberation Sans',
    sans-serif;
  font-variant-numeric: tabular-nums;
}
a {
  color: var(--accent);
  text-decoration: none;
}
a:hover {
  text-decoration: underline;
}
:focus-visible {
  outline: 2px solid var(--accent);
  outline-offset: 2px;
}
h1 {
  margin: 0;
  font-size: 21px;
  line-height: 1.3;
  overflow-wrap: anywhere;
}
h1:focus-visible {
  outline: none;
}
h2 {
  margin: 0;
  font-size: 15px;
}
p {
  margin: 0;
}
code,
.operator b,
.message {
  font-family: ui-monospace, Consolas, 'Liberation Mono', monospace;
}
code {
  padding: 0 3px;
  border-radius: 3px;
  background: var(--inset);
  font-size: 13px;
}
button,
input {
  padding: 3px 10px;
  border: 1px solid var(--line);
  border-radius: 6px;
  background: var(--card);
  color: inherit;
  font: inherit;
}
button:enabled {
  cursor: pointer;
}
button:disabled {
  opacity: 0.45;
}
.muted,
h1 small {
  color: var(--muted);
  font-weight: normal;
}
h1 small {
  font-size: 14px;
}
h1 small,
td small {
  display: inline-block;
}
.row {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 6px 12px;
}
.row > .push {
  margin-left: auto;
}
.scroll {
  overflow-x: auto;
}

header {
  border-bottom: 1px solid var(--line);
  background: var(--card);
}
header > div,
main {
  max-width: 1240px;
  margin: auto;
  padding: 10px 20px;
}
nav a + a::before {
  content: '/';
  display: inline-block;
  margin: 0 8px;
  color: var(--muted);
}
nav a[aria-current] {
  color: var(--text);
}
main {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 14px;
  padding-block: 20px 40px;
}
section,
.note,
.figures {
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--card);
}
section {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
  padding: 14px 16px;
}

.figures {
  display: flex;
  flex-wrap: wrap;
  gap: 10px 36px;
  margin: 0;
  padding: 12px 16px;
}
section .figures {
  padding: 0;
  border: 0;
}
.figures dt,
.figures small {
  color: var(--muted);
  font-size: 12px;
}
.figures dd {
  margin: 0;
}
.figures b {
  display: block;
  font-size: 19px;
  font-weight: 600;
  white-space: nowrap;
}

.state,
.tag {
  font-size: 12px;
  font-weight: 600;
  white-space: nowrap;
  color: var(--tone, var(--muted));
}
.tag {
  margin-left: 6px;
  padding: 0 7px;
  border: 1px solid;
  border-radius: 9px;
}
.succeeded {
  --tone: var(--good);
}
.failed {
  --tone: var(--bad);
}
.running {
  --tone: var(--accent);
}
.finding {
  --tone: var(--warn);
}
.note {
  display: grid;
  gap: 3px;
  padding: 10px 14px;
  border-left: 4px solid var(--tone);
  overflow-wrap: anywhere;
}
.note h2 {
  color: var(--tone);
  font-size: 14px;
}
.message {
  color: var(--bad);
  font-size: 13px;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
td .message {
  max-height: 4.4em;
  overflow: hidden;
}

table {
  width: 100%;
  border-collapse: collapse;
}
th,
td {
  padding: 6px 9px;
  text-align: right;
  white-space: nowrap;
}
td {
  border-top: 1px solid var(--line);
}
th {
  color: var(--muted);
  font-size: 12px;
  font-weight: 600;
  vertical-align: bottom;
  white-space: normal;
}
th button {
  padding: 0;
  border: 0;
  background: none;
  text-align: inherit;
}
th[aria-sort] {
  color: var(--text);
}
th[aria-sort='ascending'] button::after {
  content: '\a0↑';
}
th[aria-sort='descending'] button::after {
  content: '\a0↓';
}
.left,
.wide {
  text-align: left;
}
td.wide {
  width: 50%;
  min-width: 210px;
  white-space: normal;
  overflow-wrap: anywhere;
}
tbody tr:hover,
tr.selected {
  background: var(--inset);
}
.meter {
  display: inline-block;
  width: 56px;
  height: 6px;
  margin-left: 8px;
  background: var(--inset);
}
.meter i {
  display: block;
  min-width: 1px;
  height: 100%;
  background: var(--compute);
}

.graph {
  position: relative;
  display: flex;
  align-items: center;
  gap: 44px 80px;
  width: max-content;
  padding: 12px 8px;
}
.graph > div {
  display: grid;
  gap: 20px;
}
.graph > svg {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  overflow: visible;
  pointer-events: none;
}
.graph path {
  fill: none;
  stroke: var(--idle);
  stroke-width: 1.5;
}
.graph path.arrow {
  fill: var(--idle);
}
.graph text {
  fill: var(--text);
  stroke: var(--card);
  stroke-width: 5;
  paint-order: stroke;
  font-size: 12px;
  font-weight: 600;
  text-anchor: middle;
}
.stage {
  position: relative;
  display: grid;
  gap: 6px;
  width: max-content;
  min-width: 150px;
  max-width: 264px;
  padding: 9px 11px;
  color: inherit;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--card);
}
a.stage:hover {
  border-color: var(--accent);
  text-decoration: none;
}
a.stage strong {
  color: var(--accent);
}
.stage.failed,
.stage.running {
  border-color: var(--tone);
}
.stage.loop {
  box-shadow:
    3px 3px 0 -1px var(--card),
    3px 3px var(--idle),
    6px 6px 0 -1px var(--card),
    6px 6px var(--idle);
}
.stage.skipped {
  max-width: 170px;
  border: 1px dashed var(--cache);
}
.stage > .row {
  font-size: 13px;
}
.stage p {
  font-size: 12px;
}
.stage .meter {
  width: 100%;
  height: 3px;
  margin: 0;
}
.operators {
  display: grid;
  gap: 2px;
  margin: 0;
  padding: 0;
  list-style: none;
}
.operator {
  --tone: var(--compute);
  display: grid;
  grid-template-columns: auto auto;
  align-items: baseline;
  align-content: start;
  padding: 3px 8px;
  border-left: 3px solid var(--tone);
  background: var(--inset);
  overflow-wrap: anywhere;
}
.operator.reads {
  --tone: var(--read);
}
.operator.writes {
  --tone: var(--write);
}
.operator.cached {
  --tone: var(--cache);
}
.operator b {
  font-size: 13px;
  font-weight: 600;
}
.operator span,
.operator div {
  color: var(--muted);
  font-size: 12px;
}
.operator span {
  margin-left: 10px;
  text-align: right;
}
.operator div {
  grid-column: 1 / 3;
}
section > .operators {
  display: flex;
  flex-wrap: wrap;
  gap: 4px;
}

canvas {
  display: block;
  width: 100%;
}
.legend {
  color: var(--muted);
  font-size: 12px;
}
.legend i {
  display: inline-block;
  width: 10px;
  height: 10px;
  margin-right: 5px;
  border-radius: 2px;
}
.readout {
  min-height: 1.45em;
  color: var(--muted);
  font-size: 12px;
}

@media (max-width: 640px) {
  header > div,
  main {
    padding-inline: 10px;
  }
  section {
    padding: 12px 10px;
  }
  .figures {
    gap: 10px 24px;
  }
  .graph {
    flex-direction: column;
    margin: auto;
    padding-inline: 12px;
  }
  .graph > div {
    grid-auto-flow: column;
  }
  .optional {
    display: none;
  }
  th,
  td {
    padding-inline: 6px;
  }
  td.wide {
    min-width: 150px;
  }
  td .meter {
    display: none;
  }
}
)css";

}  // namespace stagefuse::detail::web_page
