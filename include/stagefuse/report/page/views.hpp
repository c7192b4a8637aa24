#pragma once

namespace stagefuse::detail::web_page {

/// The views: all jobs, one job, and a stage with one of its tasks.
inline constexpr const char* views = R"js(
const link = (item, text) => element('a', {href: item.link}, text);
const outOf = (done, all) => (done === all ? count(all) : `${count(done)} / ${count(all)}`);

// Sets apart the " at file:line" that ends a name made from operators.
function nameParts(name) {
  const [, operators = name, place] = /^(.*) (at \S+:\d+)$/s.exec(name) ?? [];
  return [operators || 'unnamed', place && [' ', element('small.muted', place)]];
}

const heading = (title, item) =>
  element(
    'div.row',
    element('h1', {tabindex: -1}, `${title}: `, nameParts(item.name)),
    stateLabel(item.state),
  );

function trafficFigures(item) {
  const traffic = (label, name) => {
    const [size, records] = [item[`${name}_bytes`], item[`${name}_records`]];
    if (size > 0) return [label, bytes(size), records > 0 && counted(records, 'record')];
    return records > 0 && [label, count(records), records === 1 ? 'record' : 'records'];
  };
  return [
    traffic('Input', 'input'),
    traffic('From cache', 'cache_read'),
    traffic('Shuffle write', 'shuffle_write'),
    traffic('Shuffle read', 'shuffle_read'),
    traffic('Spilled', 'spilled'),
    traffic('Sent to other ranks', 'sent'),
    item.bad_rows > 0 && ['Bad rows', count(item.bad_rows)],
    traffic('Output', 'output'),
  ];
}

function failureNote(job) {
  const {message, partition} = job.failure;
  const stage = job.stages.find(each => each.state === 'failed');
  let place = ' while no stage was running';
  if (stage && partition < 0) {
    place = [' in ', link(stage, `stage ${stage.id}`)];
  } else if (stage) {
    place = [
      ' in ',
      element('a', {href: taskLink(stage, partition)}, `stage ${stage.id}, partition ${partition}`),
    ];
  }
  return element('div.note.failed', element('h2', 'Failed', place), element('p.message', message));
}

const stageLinks = set => [
  [...set].slice(0, 4).map((stage, i) => [i > 0 && ', ', link(stage, `stage ${stage.id}`)]),
  set.size > 4 && ` and ${count(set.size - 4)} more`,
  set.size === 0 && '–',
];

function cacheSection(name, shown) {
  const jobsServed = cache => new Set([...cache.readers].map(stage => stage.job)).size;
  return (
    shown.length > 0 &&
    section(
      'Caches',
      null,
      table(
        `${name}/caches`,
        [
          {label: 'Cache', style: 'left', value: cache => cache.id},
          {
            label: 'Filled by',
            style: 'left',
            value: cache => cache.fillers.size,
            cell: cache => stageLinks(cache.fillers),
          },
          {
            label: 'Read by',
            style: 'left',
            value: cache => cache.readers.size,
            cell: cache => stageLinks(cache.readers),
          },
          {
            label: 'Records',
            value: cache => cache.records,
            format: records => (records === 0 ? '–' : count(records)),
          },
          {label: 'Stages saved', value: cache => cache.savedStages * jobsServed(cache), format: count},
        ],
        shown,
        {pageSize: 10},
      ),
    )
  );
}

// The latest total of each.
function accumulatorSection(shown) {
  const totals = new Map(shown.flatMap(stage => stage.accumulators).map(({name, total}) => [name, total]));
  const readable = total => (/^-?\d+$/.test(total) ? count(BigInt(total)) : visible(total));
  return (
    totals.size > 0 &&
    section(
      'Accumulators',
      null,
      figures([...totals].map(([name, total]) => [visible(name), readable(total)])),
    )
  );
}

function jobTable(jobs) {
  const name = job => [
    link(job, nameParts(job.name)),
    findingTags(findingsByJob.get(job)),
    job.failure && element('div.message', job.failure.message),
  ];
  return table(
    'jobs',
    [
      {label: 'Job', style: 'left', value: job => job.context * 2 ** 32 + job.id, cell: job => job.number},
      {label: 'Name', style: 'wide', value: job => job.name, cell: name},
      stateColumn,
      durationColumn(jobs, job => job.seconds),
      {
        label: 'Stages',
        style: 'optional',
        value: job => job.stages.length,
        cell: job => outOf(job.stagesDone, job.planned_stages),
      },
      {label: 'Tasks', value: job => job.taskCount, cell: job => outOf(job.doneCount, job.taskCount)},
      ...byteColumns(jobs),
    ],
    jobs,
  );
}

function jobsView() {
  const {jobs} = report;
  const title = element('h1', {tabindex: -1}, counted(jobs.length, 'job'));
  if (jobs.length === 0)
    return [title, element('p', 'No action has run. A pipeline does nothing until it is given one.')];

  const list = element('div');
  function showMatches(text) {
    choices.set('filter', text);
    const matches = job =>
      `${job.name} ${job.state} ${job.failure?.message ?? ''}`.toLowerCase().includes(text.toLowerCase());
    const found = jobs.filter(matches);
    list.replaceChildren();
    fill(list, {}, found.length > 0 ? jobTable(found) : [element('p.muted', 'No job matches.')]);
  }
  const filter =
    jobs.length > 10 &&
    element('input.push', {
      id: 'filter',
      type: 'search',
      placeholder: 'Filter by name or state',
      'aria-label': 'Filter jobs',
      value: choices.get('filter', ''),
      input: event => showMatches(event.target.value),
    });
  showMatches(filter ? filter.value : '');

  const totals = Object.fromEntries(measures.map(({key, value}) => [key, sum(jobs, value)]));
  const failed = jobs.filter(job => job.failure);
  const dropped = sum([...groupBy(jobs, job => job.context).values()], kept =>
    Math.min(...kept.map(job => job.id)),
  );
  // A long list would hide these on a later page.
  const pressing =
    jobs.length > 10 ? [...failed.slice(-1), ...jobs.filter(job => job.state === 'running')] : [];
  return [
    title,
    figures([
      ['Time in jobs', duration(sum(jobs, job => job.seconds))],
      ['Stages', count(stages.length)],
      ['Tasks', count(sum(jobs, job => job.taskCount))],
      failed.length > 0 && ['Failed jobs', count(failed.length)],
      ...trafficFigures(totals),
    ]),
    pressing.map(job =>
      job.failure
        ? failureNote(job)
        : element(
            'div.note.running',
            element('h2', 'Running: ', link(job, `job ${job.number}, ${job.name}`)),
          ),
    ),
    section(
      'Jobs',
      [dropped > 0 && element('span.muted', `Not kept: ${counted(dropped, 'older job')}.`), filter],
      list,
    ),
    findingNotes(findings),
    cacheSection('jobs', [...caches.values()]),
    accumulatorSection(stages),
  ];
}

function jobView(job) {
  const used = new Set(
    job.stages.flatMap(stage => stage.operators.filter(step => step.cache).map(step => cacheOf(stage, step))),
  );
  const name = stage => [link(stage, nameParts(stage.name)), findingTags(findingsByStage.get(stage))];
  return [
    heading(`Job ${job.number}`, job),
    job.failure && failureNote(job),
    figures([
      ['Duration', duration(job.seconds)],
      ['Stages', outOf(job.stagesDone, job.planned_stages)],
      ['Tasks', outOf(job.doneCount, job.taskCount)],
      ...trafficFigures(job),
    ]),
    findingNotes(findingsByJob.get(job)),
    job.stages.length > 0 && [
      stageGraph(job),
      timeline(job, job.stages),
      section(
        'Stages',
        null,
        table(
          job.link,
          [
            {label: 'Stage', style: 'left', value: stage => stage.id},
            {label: 'Name', style: 'wide', value: stage => stage.name, cell: name},
            durationColumn(job.stages, stage => stage.seconds),
            {
              label: 'Tasks',
              value: stage => stage.tasks.length,
              cell: stage => outOf(stage.done.length, stage.tasks.length),
            },
            ...byteColumns(job.stages),
          ],
          job.stages,
        ),
      ),
    ],
    cacheSection(job.link, [...used]),
    accumulatorSection(job.stages),
  ];
}

function taskSection(stage, task) {
  const median = stage.done.length > 0 ? quantile(sortedValues(stage.done, taskSeconds), 0.5) : 0;
  const passes =
    task.second_pass && `passes of ${duration(task.seconds)} and ${duration(task.second_pass.seconds)}`;
  const times = measureColumns(
    [task],
    measures.filter(({format}) => format === duration),
  );
  const content = section(
    `Task for partition ${task.partition}`,
    stateLabel(task.state),
    task.state !== 'waiting' &&
      figures([
        [
          'Duration',
          duration(taskSeconds(task)),
          passes || (median > 0 && `${(taskSeconds(task) / median).toFixed(1)} × the median`),
        ],
        ['Thread', `${task.thread}`, stage.job.ranks > 1 && `of rank ${task.rank ?? 0}`],
        ['Start', duration(Math.max(0, task.start - stage.start)), 'into the stage'],
        ...trafficFigures(task),
        ...times.map(({label, value}) => [label, duration(value(task))]),
      ]),
  );
  return fill(content, {id: 'task', tabindex: -1}, []);
}

function stageView(stage, selected) {
  const {job, tasks} = stage;
  const neighbours = (label, others) =>
    others.length > 0 && element('span.muted', label, stageLinks(new Set(others)));
  const ifStarted = format => task => (task.state === 'waiting' ? '–' : format(task));
  return [
    heading(`Stage ${stage.id}`, stage),
    stage.state === 'failed' && failureNote(job),
    figures([
      ['Duration', duration(stage.seconds), `${duration(stage.busy)} in tasks`],
      [
        'Tasks',
        outOf(stage.done.length, tasks.length),
        tasks.length < stage.partitions && `of ${count(stage.partitions)} partitions`,
      ],
      ...trafficFigures(stage),
    ]),
    findingNotes(findingsByStage.get(stage)),
    section(
      'Fused operators',
      [
        neighbours(
          'Reads ',
          job.stages.filter(other => stage.parents.includes(other.id)),
        ),
        neighbours(
          'Feeds ',
          job.stages.filter(other => other.parents.includes(stage.id)),
        ),
      ],
      operatorList(stage),
    ),
    timeline(stage, [stage], selected),
    selected && taskSection(stage, selected),
    accumulatorSection([stage]),
    stage.done.length > 1 &&
      section(
        'Quantiles',
        element('span.muted', `of ${counted(stage.done.length, 'finished task')}`),
        quantileTable(stage.done),
      ),
    section(
      'Tasks',
      null,
      table(
        stage.link,
        [
          {
            label: 'Partition',
            style: 'left',
            value: task => task.partition,
            cell: task => element('a', {href: taskLink(stage, task.partition)}, `Task ${task.partition}`),
          },
          stateColumn,
          ...(job.ranks > 1 ? [{label: 'Rank', value: task => task.rank ?? 0, cell: task => task.rank ?? 0}] : []),
          {
            label: 'Thread',
            style: 'optional',
            value: task => task.thread,
            cell: ifStarted(task => task.thread),
          },
          {
            label: 'Start',
            style: 'optional',
            value: task => task.start,
            cell: ifStarted(task => duration(Math.max(0, task.start - stage.start))),
          },
          durationColumn(tasks, taskSeconds),
          ...measureColumns(tasks),
        ],
        tasks,
        {selected},
      ),
    ),
  ];
}
)js";

}  // namespace stagefuse::detail::web_page
