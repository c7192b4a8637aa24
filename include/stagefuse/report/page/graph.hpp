#pragma once

namespace stagefuse::detail::web_page {

/// A job's stages as boxes of fused operators, joined by their shuffles.
inline constexpr const char* graph = R"js(
// Colours the ends of a stage. Sources and wide operators have a line; of the wide ones, those that read a
// whole shuffle have no detail.
function operatorRole(step, stage) {
  if (step.cache) return '.cached';
  if (step === stage.operators.at(-1) && stage.kind === 'shuffle_map') return '.writes';
  const readsOnlyShuffles = stage.parents.length > 0 && stage.input_records === 0;
  return readsOnlyShuffles && step.line !== 0 && step.detail === '' ? '.reads' : '';
}

const operatorItem = (step, stage) =>
  element(
    `li.operator${operatorRole(step, stage)}`,
    element('b', step.cache ? `cache ${step.cache.id}` : step.name),
    step.line !== 0 && element('span', {title: `${step.file}:${step.line}`}, locationOf(step)),
    step.detail && element('div', step.detail),
  );

// Past `most`, the middle ones are left out.
function operatorList(stage, most = Infinity) {
  const items = stage.operators.map(step => operatorItem(step, stage));
  const extra = items.length - most + 1;
  if (extra > 1) items.splice(most - 3, extra, element('li.muted', `${count(extra)} more operators`));
  return element('ol.operators', items);
}

// Groups the stages that a loop repeats: a run of up to `longestRound` stages that comes at least three times.
function foldLoops(shown) {
  const longestRound = 8;
  const looks = shown.map(stage =>
    JSON.stringify([stage.state, stage.operators.map(step => [step.name, step.file, step.line])]),
  );
  const groups = [];
  for (let first = 0; first < shown.length;) {
    let [period, rounds] = [1, 1];
    for (let length = 1; length <= longestRound && rounds === 1; ++length) {
      let end = first + length;
      while (end < shown.length && looks[end] === looks[end - length]) ++end;
      if (end - first >= 3 * length) [period, rounds] = [length, Math.floor((end - first) / length)];
    }
    const loop = shown.slice(first, first + period * rounds);
    for (let i = 0; i < period; ++i) groups.push(loop.filter((_, index) => index % period === i));
    first += loop.length;
  }
  return groups;
}

const groupSeconds = group => sum(group, stage => stage.seconds);

// `group` is one stage, or the same stage in each round of a loop, of which the box opens the slowest.
function stageBox(group, longest) {
  const stage = group.reduce((a, b) => (b.seconds > a.seconds ? b : a));
  const isLoop = group.length > 1;
  const [tasks, done] = [sum(group, each => each.tasks.length), sum(group, each => each.done.length)];
  const found = group.flatMap(each => findingsByStage.get(each) ?? []);
  const finished = done < tasks ? `${count(done)} of ` : '';
  const shuffled = sum(group, each => each.shuffle_write_bytes);
  return element(
    `a.stage.${stage.state}${isLoop ? '.loop' : ''}`,
    {href: stage.link},
    element(
      'div.row',
      element('strong', isLoop ? `Stages ${group[0].id}…${group.at(-1).id}` : `Stage ${stage.id}`),
      element('span.muted.push', `${finished}${counted(tasks, 'task')} · `, duration(groupSeconds(group))),
    ),
    meter(groupSeconds(group) / longest),
    operatorList(stage, 10),
    isLoop && element('p.muted', `↻ ${group.length} times, writing ${bytes(shuffled)} in all`),
    (stage.state !== 'succeeded' || found.length > 0) &&
      element('div', stage.state !== 'succeeded' && stateLabel(stage.state), findingTags(found)),
  );
}

function cacheBox(cache) {
  const [filler] = cache.fillers;
  const saved = cache.savedStages > 0 ? counted(cache.savedStages, 'stage') : 'the operators before it';
  return element(
    'div.stage.skipped',
    element('strong', `Cache ${cache.id}`),
    element('p', counted(cache.records, 'record')),
    element(
      'p.muted',
      `Skips ${saved}`,
      filler && ['; filled by ', element('a', {href: filler.link}, `job ${filler.job.number}`)],
    ),
  );
}

// Returns the nodes in ranks, each as near to its first reader as it can be. A cache is joined to its first
// reader only, since a loop reads it in every round.
function rankNodes(groups) {
  const longest = greatest(groups, groupSeconds);
  const byId = new Map();
  const drawnCaches = new Set();
  const nodes = [];
  for (const group of groups) {
    // An edge from one round of a loop to the next is not yet in `byId`, and so is not drawn.
    const inputs = [...new Set(group.flatMap(stage => stage.parents).map(id => byId.get(id)))].filter(
      Boolean,
    );
    for (const cache of cachesReadBy(group[0]).filter(each => !drawnCaches.has(each))) {
      drawnCaches.add(cache);
      nodes.push({box: cacheBox(cache), inputs: [], height: 0});
      inputs.push(nodes.at(-1));
    }
    const written = group.at(-1).shuffle_write_bytes;
    nodes.push({box: stageBox(group, longest), inputs, label: written > 0 ? bytes(written) : '', height: 0});
    for (const stage of group) byId.set(stage.id, nodes.at(-1));
  }
  for (const node of [...nodes].reverse()) {
    for (const input of node.inputs) input.height = Math.max(input.height, node.height + 1);
  }
  // Long edges come from the margin before the first box of a rank, so they cross least if they end first.
  const reach = node =>
    Math.max(
      1,
      greatest(node.inputs, input => input.height - node.height),
    );
  nodes.sort((a, b) => b.height - a.height || reach(b) - reach(a));
  for (const node of nodes) node.inputs = nodes.filter(other => node.inputs.includes(other));
  return [...groupBy(nodes, node => node.height).values()];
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
  const gap = downwards ? 44 : 80;
  const curve = (start, level, end, endLevel) =>
    `C${point((start + end) / 2, level)} ${point((start + end) / 2, endLevel)} ${point(end, endLevel)}`;
  // An edge that skips ranks goes round the boxes, along the graph's margin.
  const margin = 2;
  const path =
    from.height - to.height === 1
      ? curve(a.end, a.middle, b.start - 7, tip)
      : `${curve(a.end, a.middle, a.end + gap, margin)} L${point(b.start - gap, margin)} ` +
        curve(b.start - gap, margin, b.start - 7, tip);
  const [x, y] = downwards ? [a.middle + 36, a.end + 22] : [a.end + gap / 2, a.middle - 8];
  return [
    shape('path', {
      d: `M${point(a.end, a.middle)} ${path}`,
      'stroke-dasharray': from.label === undefined && '4 3',
    }),
    shape('path', {
      class: 'arrow',
      d: `M${point(b.start - 1, tip)} L${point(b.start - 8, tip - 4)} L${point(b.start - 8, tip + 4)}Z`,
    }),
    shape('text', {x, y}, from.label),
  ];
}

function stageGraph(job) {
  const mostBoxes = 200;
  const folded = foldLoops(job.stages);
  const unfold = choices.get('unfold', false);
  const groups = unfold ? job.stages.map(stage => [stage]) : folded;
  const ranks = rankNodes(groups.slice(-mostBoxes));
  const toggle =
    folded.length < job.stages.length &&
    element(
      'button.push',
      {
        id: 'unfold',
        click() {
          choices.set('unfold', !unfold);
          showView();
          document.getElementById('unfold').focus();
        },
      },
      unfold ? 'Fold loops' : 'Unfold loops',
    );
  const edges = shape('svg', {});
  const graph = element(
    'div.graph',
    edges,
    ranks.map(rank =>
      element(
        'div',
        rank.map(node => node.box),
      ),
    ),
  );
  drawWhenShown(() => {
    // A graph that nearly fits is shrunk; one that would become hard to read scrolls instead.
    graph.style.zoom = 1;
    const fit = (graph.parentNode.clientWidth - 2) / graph.offsetWidth;
    graph.style.zoom = fit < 0.55 ? 0.8 : Math.min(1, fit);
    const downwards = getComputedStyle(graph).flexDirection === 'column';
    const shapes = ranks.flat().flatMap(to => to.inputs.flatMap(from => edgeShapes(from, to, downwards)));
    edges.replaceChildren(...shapes.sort((a, b) => a.matches('text') - b.matches('text')));
  });
  const notRun = job.planned_stages - job.stages.length;
  const remarks = [
    groups.length > mostBoxes && `The last ${mostBoxes} stages are drawn.`,
    notRun > 0 && `${counted(notRun, 'later stage')} ${job.state === 'running' ? 'to come' : 'did not run'}.`,
  ];
  return section(
    'Stage graph',
    [element('span.muted', remarks.filter(Boolean).join(' ')), toggle],
    element('div.scroll', {id: 'graph'}, graph),
  );
}
)js";

}  // namespace stagefuse::detail::web_page
