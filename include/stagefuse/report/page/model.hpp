#pragma once

namespace stagefuse::detail::web_page {

/// The report's data, with links between its parts and the totals that every view needs.
inline constexpr const char* model = R"js(
const report = JSON.parse(document.getElementById('report').textContent);

// What a task counts. Views show only those that are not zero throughout.
const measures = [
  ['input_bytes', 'Input', bytes],
  ['input_records', 'Input records', count],
  ['bad_rows', 'Bad rows', count],
  ['cache_read_records', 'Records from cache', count],
  ['shuffle_read_bytes', 'Shuffle read', bytes],
  ['shuffle_read_records', 'Records read', count],
  ['shuffle_read_seconds', 'Read time', duration],
  ['shuffle_write_bytes', 'Shuffle write', bytes],
  ['shuffle_write_records', 'Records written', count],
  ['shuffle_write_seconds', 'Write time', duration],
  ['spilled_bytes', 'Spilled', bytes],
  ['sent_bytes', 'Sent to other ranks', bytes],
  ['output_bytes', 'Output', bytes],
  ['output_records', 'Output records', count],
].map(([key, label, format]) => ({key, label, format, value: item => item[key] ?? 0}));

const severalContexts = report.jobs.some(job => job.context !== report.jobs[0].context);
const stages = report.jobs.flatMap(job => job.stages);

const spansOf = task => (task.second_pass ? [task, task.second_pass] : [task]);
const taskSeconds = task => task.seconds + (task.second_pass?.seconds ?? 0);
const recordsIn = item =>
  (item.input_records ?? 0) + (item.shuffle_read_records ?? 0) + (item.cache_read_records ?? 0);
const taskLink = (stage, partition) => `${stage.link}/task/${partition}`;
const locationOf = step => (step.line === 0 ? '' : `${step.file.split(/[\\/]/).pop()}:${step.line}`);

function linkStage(stage, job) {
  stage.job = job;
  stage.name = visible(stage.name);
  stage.link = `${job.link}/stage/${stage.id}`;
  for (const step of stage.operators) {
    step.detail = visible(step.detail);
    step.file = visible(step.file);
  }
  for (const task of stage.tasks) {
    // A span that has not ended has lasted until the snapshot.
    const span = task.second_pass ?? task;
    if (task.state === 'running') span.seconds = Math.max(0, job.start + job.seconds - span.start);
  }
  stage.done = stage.tasks.filter(task => task.state === 'succeeded');
  stage.busy = sum(stage.tasks, taskSeconds);
  // Tests can allow more threads than there are cores.
  const threadsEach = Math.max(
    job.threads,
    greatest(stage.tasks, task => 1 + (task.second_pass?.thread ?? 0)),
    greatest(stage.tasks, task => 1 + task.thread),
  );
  stage.threads = threadsEach * job.ranks;
  stage.laneOf = (task, span) => (task.rank ?? 0) * threadsEach + span.thread;
  stage.laneName = lane =>
    job.ranks > 1 ? `rank ${Math.floor(lane / threadsEach)}.${lane % threadsEach}` : `thread ${lane}`;
  if (job.failure?.stage === stage.id) stage.state = 'failed';
  else stage.state = job.state === 'running' && stage === job.stages.at(-1) ? 'running' : 'succeeded';
}

function linkJob(job) {
  job.number = severalContexts ? `${job.context}.${job.id}` : `${job.id}`;
  job.link = `#job/${job.number}`;
  job.name = visible(job.name);
  if (job.failure) job.failure.message = visible(job.failure.message);
  for (const stage of job.stages) linkStage(stage, job);
  job.stagesDone = job.stages.filter(stage => stage.state === 'succeeded').length;
  job.taskCount = sum(job.stages, stage => stage.tasks.length);
  job.doneCount = sum(job.stages, stage => stage.done.length);
  for (const {key, value} of measures) job[key] = sum(job.stages, value);
}

report.jobs.forEach(linkJob);

// Each cache, with the stages that filled it and those that found it full.
const caches = new Map();

function cacheOf(stage, step) {
  const key = `${stage.job.context}.${step.cache.id}`;
  if (!caches.has(key))
    caches.set(key, {id: step.cache.id, fillers: new Set(), readers: new Set(), records: 0});
  return caches.get(key);
}

for (const stage of stages) {
  for (const step of stage.operators.filter(each => each.cache)) {
    const cache = cacheOf(stage, step);
    cache[step.cache.full ? 'readers' : 'fillers'].add(stage);
    cache.records = Math.max(cache.records, step.cache.records);
    cache.savedStages = step.cache.saved_stages;
  }
}

const cachesReadBy = stage => [
  ...new Set(stage.operators.filter(step => step.cache?.full).map(step => cacheOf(stage, step))),
];
)js";

}  // namespace stagefuse::detail::web_page
