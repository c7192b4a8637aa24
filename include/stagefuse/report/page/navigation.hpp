#pragma once

namespace stagefuse::detail::web_page {

/// Chooses the view from the address, and reloads a report that is still being written.
inline constexpr const char* navigation = R"js(
// The current view's drawings, which depend on its size and colours.
let drawings = [];
const drawWhenShown = draw => drawings.push(draw);
const redraw = () => drawings.forEach(draw => draw());

// Addresses look like #job/3/stage/7/task/12. One that leads nowhere shows as much as exists.
function showView() {
  const [, jobNumber, , stageId, , partition] = location.hash.split('/');
  const job = report.jobs.find(each => each.number === jobNumber);
  const stage = job?.stages.find(each => `${each.id}` === stageId);
  const task = stage?.tasks.find(each => `${each.partition}` === partition);
  const trail = [
    ['#', 'Jobs'],
    job && [job.link, `Job ${job.number}`],
    stage && [stage.link, `Stage ${stage.id}`],
    task && [location.hash, `Task ${task.partition}`],
  ].filter(Boolean);
  document
    .querySelector('nav')
    .replaceChildren(
      ...trail.map(([href, text], i) =>
        element('a', {href, 'aria-current': i === trail.length - 1 && 'page'}, text),
      ),
    );
  document.title = `${trail.at(-1)[1]} · stagefuse`;

  drawings = [];
  const main = document.querySelector('main');
  main.replaceChildren();
  fill(main, {}, stage ? stageView(stage, task) : job ? jobView(job) : jobsView());
  redraw();
}

function navigate() {
  showView();
  const task = document.getElementById('task');
  (task ?? document.querySelector('h1')).focus({preventScroll: true});
  if (task) task.scrollIntoView({block: 'nearest'});
  else scrollTo(0, 0);
}

function setUpTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const button = document.getElementById('theme');
  const isDark = () => choices.get('dark', system.matches);
  function apply() {
    document.documentElement.dataset.theme = isDark() ? 'dark' : 'light';
    button.textContent = isDark() ? 'Light' : 'Dark';
    redraw();
  }
  button.addEventListener('click', () => {
    choices.set('dark', !isDark());
    apply();
  });
  system.addEventListener('change', apply);
  apply();
}

// A page in a file can neither fetch nor watch it, so it reloads, and puts the reader back where they were.
function reloadInPlace() {
  choices.set('place', {
    y: scrollY,
    focus: document.activeElement.id,
    href: document.activeElement.getAttribute('href'),
    graph: document.getElementById('graph')?.scrollLeft,
  });
  location.reload();
}

function restorePlace() {
  const place = choices.get('place', null);
  if (!place) return;
  choices.set('place', null);
  const focused =
    document.getElementById(place.focus) ??
    [...document.links].find(each => each.getAttribute('href') === place.href);
  focused?.focus({preventScroll: true});
  document.getElementById('graph')?.scrollTo(place.graph, 0);
  scrollTo(0, place.y);
}

function setUpReloading() {
  const written = new Date(1000 * report.written);
  document.getElementById('written').textContent = `Written ${written.toLocaleString()}`;
  if (!report.live) return;
  const box = element('input', {
    type: 'checkbox',
    id: 'follow',
    checked: choices.get('follow', true) && '',
    change: () => choices.set('follow', box.checked),
  });
  document.getElementById('written').after(element('label', box, ' Reload'));
  // A program that was killed leaves its file live, so the longer it is silent the less often we look.
  const pause = Math.min(Math.max(2500, (Date.now() - written) / 10), 600_000);
  setInterval(() => box.checked && getSelection().isCollapsed && reloadInPlace(), pause);
}

choices.load();
setUpTheme();
setUpReloading();
showView();
restorePlace();
addEventListener('hashchange', navigate);
addEventListener('resize', redraw);
addEventListener('keydown', event => {
  if (event.key === 'Escape' && event.target.type !== 'search')
    document.querySelector('nav a:nth-last-child(2)')?.click();
});
)js";

}  // namespace stagefuse::detail::web_page
