#pragma once

namespace stagefuse::detail::web_page {

/// What slows a job down, in plain words, with the remedy.
inline constexpr const char* findings = R"js(
// Below this, a loss is noise, or not worth anyone's attention.
const noticeableSeconds = 0.05;

function findSkew(stage) {
  if (stage.state !== 'succeeded' || stage.done.length < 2) return null;
  const times = sortedValues(stage.done, taskSeconds);
  const median = quantile(times, 0.5);
  const longest = times.at(-1);
  if (longest < 3 * median || longest - median < noticeableSeconds || longest < stage.seconds / 3)
    return null;

  const slowest = stage.done.find(task => taskSeconds(task) === longest);
  const usualRecords = quantile(sortedValues(stage.done, recordsIn), 0.5);
  const hasMore = recordsIn(slowest) > 2 * usualRecords;
  let remedy =
    'Its records cost more than the others, or it waited for something. ' +
    'More partitions, or `repartition` before the costly operator, would spread them.';
  if (hasMore && slowest.shuffle_read_records) {
    remedy =
      'A few keys probably hold most of the records. Combine before the shuffle (`reduceByKey` ' +
      'rather than `groupByKey`), use `broadcastJoin` if one side is small, or salt the hot keys.';
  } else if (hasMore) {
    remedy = 'The input is unevenly divided. Ask the source for more partitions, or `repartition` after it.';
  }
  return {
    kind: 'skew',
    stage,
    task: slowest,
    cost: longest - median,
    text:
      `Partition ${slowest.partition} took ${duration(longest)} and the median task ${duration(median)}. ` +
      `It read ${counted(recordsIn(slowest), 'record')}, against a median of ${count(usualRecords)}.`,
    remedy,
  };
}

function findIdleThreads(stage) {
  const used = stage.busy / (stage.seconds * stage.threads);
  const cost = stage.seconds * (1 - used);
  if (stage.state !== 'succeeded' || stage.threads < 2 || !(used < 0.6) || cost < noticeableSeconds)
    return null;
  const tasks = stage.tasks.length;
  let remedy = 'Other work may have held the threads. If the last tasks ran alone, use more partitions.';
  if (stage.operators.at(-1).name === 'toLocalIterator') {
    remedy = '`toLocalIterator` computes on the reading thread. `collect` and `foreach` use them all.';
  } else if (tasks < stage.partitions) {
    remedy = 'This action tries a few partitions at a time. `cache` its input if that is used again.';
  } else if (tasks < stage.threads) {
    remedy = `Give the source or the wide operator at least ${2 * stage.threads} partitions.`;
  } else if (stage.busy / tasks < 1e-4) {
    remedy = 'The tasks are so short that starting them takes longer. Use fewer partitions.';
  }
  return {
    kind: 'idle threads',
    stage,
    cost,
    remedy,
    text:
      `${counted(tasks, 'task')} left ${stage.threads} threads idle for ${percent(1 - used)} of ` +
      `${duration(stage.seconds)}.`,
  };
}

function findSpill(stage) {
  if (stage.spilled_bytes === 0) return null;
  return {
    kind: 'spill',
    stage,
    cost: stage.seconds / 2,
    text: `${bytes(stage.spilled_bytes)} did not fit in memory and went to disk.`,
    remedy:
      'Raise `memory_limit`, drop records and fields before the shuffle, ' +
      'or point `temp_dir` at a faster disk.',
  };
}

// Stages are taken for the same work if they read as much from the same source, written on the same line.
function sourceOf(stage) {
  const [source] = stage.operators;
  const keeps = stage.operators.some(step => step.cache);
  if (stage.state !== 'succeeded' || stage.input_records === 0 || keeps) return null;
  return JSON.stringify([stage.job.context, source, stage.input_records, stage.input_bytes]);
}

function findRecomputation(repeats) {
  const [first, ...later] = repeats;
  const cost = sum(later, stage => stage.seconds);
  // The last operator is a shuffle or an action, and differs freely.
  const shared = first.operators.slice(0, -1);
  const differs = shared.findIndex((step, i) => later.some(stage => stage.operators[i]?.name !== step.name));
  if (differs >= 0) shared.length = differs;
  const inMemoryAlready = first.input_bytes === 0 && shared.length < 2;
  if (cost < noticeableSeconds || shared.length === 0 || inMemoryAlready) return [];
  const where = locationOf(shared[0]);
  const finding = {
    kind: 'recomputation',
    cost,
    text:
      `\`${shared.map(step => step.name).join(' | ')}\`${where && ` at ${where}`} ran ` +
      `${counted(repeats.length, 'time')} over ${counted(first.input_records, 'record')}. ` +
      `The stages that repeat it took ${duration(cost)}.`,
    remedy:
      'Each action computes afresh. Add `| cache` after the last operator whose result is ' +
      'the same each time, and use that dataset.',
  };
  return later.map(stage => ({...finding, stage}));
}

const findings = [
  // Skew leaves threads idle too, and says why.
  ...stages.flatMap(stage => [findSkew(stage) ?? findIdleThreads(stage), findSpill(stage)]).filter(Boolean),
  ...[...groupBy(stages, sourceOf)].flatMap(([source, repeats]) =>
    source ? findRecomputation(repeats) : [],
  ),
].sort((a, b) => b.cost - a.cost);

const findingsByJob = groupBy(findings, finding => finding.stage.job);
const findingsByStage = groupBy(findings, finding => finding.stage);

const findingTags = (found = []) =>
  [...groupBy(found, finding => finding.kind).keys()].map(kind => element('span.tag.finding', kind));

const withCode = text => text.split('`').map((part, i) => (i % 2 === 1 ? element('code', part) : part));

function findingNote({kind, stage, task, text, remedy}, others) {
  const link = task ? taskLink(stage, task.partition) : stage.link;
  return element(
    'div.note.finding',
    element(
      'h2',
      kind[0].toUpperCase() + kind.slice(1),
      ' in ',
      element('a', {href: link}, `stage ${stage.id}`),
      others > 0 && element('span.muted', ` and ${counted(others, 'other')}`),
    ),
    element('p', withCode(text)),
    element('p.muted', withCode(remedy)),
  );
}

// The costliest of each kind stands for the rest, which a loop may have by the hundred.
const findingNotes = (found = []) =>
  [...groupBy(found, finding => finding.kind).values()].map(alike => findingNote(alike[0], alike.length - 1));
)js";

}  // namespace stagefuse::detail::web_page
