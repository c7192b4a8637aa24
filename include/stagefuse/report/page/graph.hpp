#pragma once

#include <string_view>

namespace stagefuse::detail::web_page {

/// A job's stages as boxes of fused operators, joined by their shuffles.
inline constexpr std::string_view graph = R"js(
function operatorItem(step, index, stage) {
  const isLast = index === stage.operators.length - 1;
  let role = '';
  if (step.cache) role = '.cached';
  else if (isLast && stage.kind === 'shuffle_map') role = '.writes';
  else if (step.line !== 0 && step.detail === '' && stage.parents.length > 0 && stage.input_records === 0) role = '.reads';
  return element(`li.operator${role}`,
    step.line !== 0 && element('span', {title: `${step.file}:${step.line}`}, locationOf(step)),
    element('b', step.cache ? `cache ${step.cache.id}` : step.name),
    step.detail && element('div', step.detail));
}

// Past `most`, the middle ones are left out.
function operatorList(stage, most = Infinity) {
  const items = stage.operators.map((step, index) => operatorItem(step, index, stage));
  const extra = items.length - most + 1;
  if (extra > 1) items.splice(most - 3, extra, element('li.muted', `${count(extra)} more operators`));
  return element('ol.operators', items);
}

function stageBox(stage, longest) {
  const tasks = stage.done.length === stage.tasks.length ? '' : `${count(stage.done.length)} of `;
  return element(`a.stage.${stage.state}`, {href: stage.link},
    element('div.row', element('strong', `Stage ${stage.id}`),
            element('span.muted.push', `${tasks}${counted(stage.tasks.length, 'task')} · ${duration(stage.seconds)}`)),
    meter(stage.seconds / longest),
    operatorList(stage, 10),
    (stage.state !== 'succeeded' || findingsByStage.has(stage)) &&
      element('div', stage.state !== 'succeeded' && stateLabel(stage.state), findingTags(findingsByStage.get(stage))));
}

function cacheBox(cache) {
  const [filler] = cache.fillers;
  const saved = cache.savedStages > 0 ? `Skips ${counted(cache.savedStages, 'stage')}` : 'Skips the operators before it';
  return element('div.stage.skipped',
    element('div.row', element('strong', `Cache ${cache.id}`), element('span.muted.push', counted(cache.records, 'record'))),
    element('p.muted', saved, filler && ['; filled by ', element('a', {href: filler.link}, `job ${filler.job.number}`)]));
}

// Returns the nodes in ranks, each as near to its first reader as it can be. A cache is joined to its first
// reader only, since a loop reads it in every round.
function rankNodes(shown) {
  const longest = greatest(shown, stage => stage.seconds);
  const byId = new Map();
  const drawnCaches = new Set();
  const nodes = [];
  for (const stage of shown) {
    const inputs = stage.parents.map(id => byId.get(id)).filter(Boolean);
    for (const cache of cachesReadBy(stage).filter(each => !drawnCaches.has(each))) {
      drawnCaches.add(cache);
      nodes.push({box: cacheBox(cache), inputs: [], height: 0});
      inputs.push(nodes.at(-1));
    }
    const label = stage.shuffle_write_bytes > 0 ? bytes(stage.shuffle_write_bytes) : '';
    nodes.push({box: stageBox(stage, longest), inputs, label, height: 0});
    byId.set(stage.id, nodes.at(-1));
  }
  for (const node of [...nodes].reverse()) {
    for (const input of node.inputs) input.height = Math.max(input.height, node.height + 1);
  }
  return [...groupBy(nodes, node => node.height)].sort(([a], [b]) => b - a).map(([, rank]) => rank);
}

// Points are [along, across] the flow, which runs right on a wide screen and down on a narrow one.
function edgeShapes(from, to, downwards) {
  const point = (along, across) => (downwards ? [across, along] : [along, across]);
  const extent = ({offsetLeft: x, offsetTop: y, offsetWidth: width, offsetHeight: height}) => {
    const [start, side] = point(x, y);
    const [length, breadth] = point(width, height);
    return {start, end: start + length, side, middle: side + breadth / 2};
  };
  const [a, b] = [extent(from.box), extent(to.box)];
  const tip = b.middle + 14 * (to.inputs.indexOf(from) - (to.inputs.length - 1) / 2);
  const gap = downwards ? 44 : 96;
  const curve = (start, level, end, endLevel) =>
    `C${point((start + end) / 2, level)} ${point((start + end) / 2, endLevel)} ${point(end, endLevel)}`;
  // An edge that skips ranks goes round the boxes, along the graph's margin.
  const path = from.height - to.height === 1
    ? curve(a.end, a.middle, b.start - 7, tip)
    : `${curve(a.end, a.middle, a.end + gap, 0)} L${point(b.start - gap, 0)} ${curve(b.start - gap, 0, b.start - 7, tip)}`;
  const [x, y] = downwards ? [a.middle + 36, a.end + 22] : [a.end + gap / 2 - 8, a.middle - 8];
  return [
    shape('path', {d: `M${point(a.end, a.middle)} ${path}`, 'stroke-dasharray': from.label === undefined && '4 3'}),
    shape('path', {class: 'arrow', d: `M${point(b.start - 1, tip)} L${point(b.start - 8, tip - 4)} L${point(b.start - 8, tip + 4)}Z`}),
    shape('text', {x, y}, from.label),
  ];
}

function stageGraph(job) {
  const mostStages = 200;
  const ranks = rankNodes(job.stages.slice(-mostStages));
  const edges = shape('svg', {});
  const graph = element('div.graph', edges, ranks.map(rank => element('div', rank.map(node => node.box))));
  drawWhenShown(() => {
    const downwards = getComputedStyle(graph).flexDirection === 'column';
    edges.replaceChildren(...ranks.flat().flatMap(to => to.inputs.flatMap(from => edgeShapes(from, to, downwards))));
  });
  const notRun = job.planned_stages - job.stages.length;
  const remarks = [
    job.stages.length > mostStages && `The last ${mostStages} stages are drawn.`,
    notRun > 0 && `${counted(notRun, 'later stage')} ${job.state === 'running' ? 'to come' : 'did not run'}.`,
  ];
  return section('Stage graph', element('span.muted', remarks.filter(Boolean).join(' ')),
                 element('div.scroll', {id: 'graph'}, graph));
}
)js";

}  // namespace stagefuse::detail::web_page
