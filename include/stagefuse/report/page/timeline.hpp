#pragma once

namespace stagefuse::detail::web_page {

/// Tasks by thread and time, on a canvas, since there may be 100,000.
inline constexpr const char* timeline = R"js(
const timelineColours = [
  ['compute', 'computing'],
  ['read', 'shuffle read'],
  ['write', 'shuffle write'],
  ['bad', 'failed'],
  ['idle', 'stopped'],
];

// The parts of a task's bar, as [colour, share]. Reading and writing are spread through a task, so only their
// lengths are true, and not their places.
function barParts(task) {
  if (task.state === 'failed') return [['bad', 1]];
  if (task.state === 'stopped') return [['idle', 1]];
  const share = seconds => Math.min(1, seconds / taskSeconds(task) || 0);
  const read = share(task.shuffle_read_seconds);
  const write = Math.min(1 - read, share(task.shuffle_write_seconds));
  return [
    ['read', read],
    ['compute', 1 - read - write],
    ['write', write],
  ].filter(([, part]) => part > 0);
}

// A round step that cuts `length` into about `wanted` parts.
function tickStep(length, wanted) {
  const power = 10 ** Math.floor(Math.log10(length / wanted));
  return power * [1, 2, 5, 10].find(factor => power * factor >= length / wanted);
}

// `whole` is the job or the stage that `shown` make up. A band above the threads marks several stages.
function timeline(whole, shown, selected) {
  const bars = shown.flatMap(stage =>
    stage.tasks
      .filter(task => task.state !== 'waiting')
      .flatMap(task => spansOf(task).map(span => ({stage, task, span, lane: stage.laneOf(task, span)}))),
  );
  const lanes = greatest(shown, stage => stage.threads);
  const laneHeight = Math.min(Math.max(14, Math.min(30, Math.floor(320 / lanes))), 8000 / lanes);
  const barHeight = laneHeight - Math.min(2, laneHeight / 7);
  const [left, top, axisHeight] = [64, shown.length > 1 ? 22 : 2, 20];
  const height = top + lanes * laneHeight + axisHeight;
  const length = Math.max(whole.seconds, 1e-6);
  const hint = 'Click a task to open it. Drag to zoom in.';
  const readout = element('p.readout', hint);
  const canvas = element('canvas', {
    role: 'img',
    style: `height: ${height}px; touch-action: pan-y`,
    'aria-label': `Timeline of ${counted(bars.length, 'task')} on ${counted(lanes, 'thread')}`,
  });
  const reset = element('button', {hidden: '', click: () => zoom(0, length)}, 'Zoom out');
  let [from, to] = [0, length];
  let dragStart = null;

  const scale = () => (canvas.clientWidth - left - 1) / (to - from);
  const timeAt = x => Math.min(to, Math.max(from, from + (x - left) / scale()));

  function draw(dragEnd) {
    const width = canvas.clientWidth;
    const pixels = scale();
    const xOf = time => left + (time - whole.start - from) * pixels;
    const style = getComputedStyle(canvas);
    const names = ['inset', 'line', 'text', 'muted', 'card', ...timelineColours.map(([name]) => name)];
    const colour = Object.fromEntries(names.map(name => [name, style.getPropertyValue(`--${name}`)]));
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext('2d');
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, {font: `11px ${style.fontFamily}`, textBaseline: 'middle'});
    const box = (name, ...rectangle) => {
      pen.fillStyle = colour[name];
      pen.fillRect(...rectangle);
    };
    const write = (name, text, x, y, room = Infinity) => {
      pen.fillStyle = colour[name];
      if (room > 8 && pen.measureText(text).width < room) pen.fillText(text, x, y);
    };

    for (let lane = 0; lane < lanes; ++lane) {
      box('inset', left, top + lane * laneHeight, width, barHeight);
      if (laneHeight >= 14)
        write('muted', shown[0].laneName(lane), 0, top + (lane + 0.5) * laneHeight - 1);
    }
    const step = tickStep(to - from, Math.max(2, width / 130));
    for (let tick = Math.ceil(from / step); tick * step <= to; ++tick) {
      const x = xOf(whole.start + tick * step);
      box('line', x, top, 1, height - top - 4);
      const needsMoreDigits = step < to / 100;
      const label = needsMoreDigits ? `${Number((tick * step).toFixed(7))} s` : duration(tick * step);
      write('muted', label, x + 4, height - 9, width - x - 4);
    }

    pen.beginPath();
    pen.rect(left, 0, width, height);
    pen.clip();
    for (const stage of shown.length > 1 ? shown : []) {
      const [x, room] = [xOf(stage.start), stage.seconds * pixels];
      box('idle', x, top - 6, Math.max(room - 2, 0.5), 2);
      write('text', room > 56 ? `stage ${stage.id}` : `${stage.id}`, Math.max(x, left), 8, room - 2);
    }
    // Of the tasks that share a pixel, only the first is painted.
    const painted = new Int32Array(lanes).fill(-1);
    for (const {task, span, lane} of bars) {
      const [start, full] = [xOf(span.start), span.seconds * pixels];
      const isPlain = full < 1 && task.state === 'succeeded';
      if (start > width || start + full < left || (isPlain && painted[lane] === Math.floor(start)))
        continue;
      painted[lane] = Math.floor(start);
      const [y, room] = [top + lane * laneHeight, Math.max(full > 3 ? full - 1 : full, 1)];
      let x = full < 1 ? Math.floor(start) : start;
      for (const [name, share] of barParts(task)) {
        box(name, x, y, room * share, barHeight);
        x += room * share;
      }
      write('card', `${task.partition}`, Math.max(start, left) + 4, y + laneHeight / 2 - 1, room - 7);
    }
    Object.assign(pen, {strokeStyle: colour.text, lineWidth: 2});
    for (const span of selected && selected.state !== 'waiting' ? spansOf(selected) : []) {
      const y = top + shown[0].laneOf(selected, span) * laneHeight;
      pen.strokeRect(xOf(span.start), y, span.seconds * pixels, barHeight);
    }
    pen.globalAlpha = 0.2;
    if (dragEnd !== undefined) box('text', dragStart, top, dragEnd - dragStart, lanes * laneHeight);
  }

  function zoom(start, end) {
    [from, to] = [start, Math.max(end, start + 1e-6)];
    reset.hidden = from === 0 && to === length;
    draw();
  }

  // The nearest bar within two pixels.
  function barAt({offsetX, offsetY}) {
    const [lane, time] = [Math.floor((offsetY - top) / laneHeight), whole.start + timeAt(offsetX)];
    let [nearest, least] = [null, 2 / scale()];
    for (const bar of offsetX < left ? [] : bars) {
      const distance = Math.max(bar.span.start - time, time - bar.span.start - bar.span.seconds);
      if (bar.lane === lane && distance < least) [nearest, least] = [bar, distance];
    }
    return nearest;
  }

  const describe = ({stage, task, span}) =>
    [
      `Stage ${stage.id}, partition ${task.partition}${span === task ? '' : ', second pass'}`,
      duration(span.seconds),
      ...measureColumns([task]).map(({label, value, format}) => `${label} ${format(value(task))}`),
    ].join(' · ');

  fill(
    canvas,
    {
      pointerdown(event) {
        dragStart = event.offsetX;
        canvas.setPointerCapture(event.pointerId);
      },
      pointermove(event) {
        if (dragStart !== null) return draw(event.offsetX);
        const bar = barAt(event);
        readout.textContent = bar ? describe(bar) : hint;
        canvas.style.cursor = bar ? 'pointer' : 'crosshair';
      },
      pointerup(event) {
        if (dragStart === null) return;
        const ends = [dragStart, event.offsetX].sort((a, b) => a - b);
        dragStart = null;
        if (ends[1] - ends[0] > 5) return zoom(...ends.map(timeAt));
        const bar = barAt(event);
        if (bar) location.hash = taskLink(bar.stage, bar.task.partition);
      },
      pointercancel() {
        dragStart = null;
        draw();
      },
    },
    [],
  );
  drawWhenShown(draw);

  const used = new Set();
  for (const {task} of bars) for (const [name] of barParts(task)) used.add(name);
  const legend = timelineColours
    .filter(([name]) => used.has(name))
    .map(([name, label]) => element('span', element('i', {style: `background: var(--${name})`}), label));
  const busy = sum(shown, stage => stage.busy) / (length * lanes);
  return section(
    'Timeline',
    [
      element('span.muted', `${counted(lanes, 'thread')}, ${percent(Math.min(1, busy))} busy`),
      reset,
      element('div.row.legend.push', legend),
    ],
    canvas,
    readout,
  );
}
)js";

}  // namespace stagefuse::detail::web_page
