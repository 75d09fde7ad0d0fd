// Puts the page together.
import { attachKeys, helpDialog } from './keys.js';
import { linkTo, readAddress, rememberEditToken } from './link/address.js';
import { Refusal } from './link/connection.js';
import { bottomBar, topBar } from './panels/bars.js';
import { diagnosticsPanel } from './panels/diagnostics.js';
import { inspectorPanel } from './panels/inspector.js';
import { Layout } from './panels/layout.js';
import { outlinePanel } from './panels/outline.js';
import { runPanel } from './panels/run.js';
import { settingsPanel } from './panels/settings.js';
import { timelineBar } from './panels/timeline.js';
import { shortcutTable } from './shortcuts.js';
import { gizmo } from './stage/gizmo.js';
import { chips, curtain } from './stage/notices.js';
import { Stage } from './stage/stage.js';
import { toolbar } from './stage/toolbar.js';
import { Viewer } from './viewer.js';
import { h, throttled } from './widgets/dom.js';
import { watch } from './widgets/signal.js';
import { toast, toasts } from './widgets/toast.js';

const address = readAddress();
const viewer = new Viewer(address.greeting);
const { connection, rig, scene, selection } = viewer;
viewer.restore(address.view);

const stage = new Stage(viewer);
const layout = new Layout(viewer);
const outline = outlinePanel(viewer, layout.leftShown);
layout.addTab('Inspect', 'cube', (shown) => inspectorPanel(viewer, shown));
layout.addTab('Run', 'chart', (shown) => runPanel(viewer, shown));
layout.addTab('Settings', 'sliders', (shown) => settingsPanel(viewer, shown, stage));
layout.addTab('Stats', 'pulse', (shown) => diagnosticsPanel(viewer, shown, stage));

/** @type {() => void} */
const showHelp = () => help.showModal();
const shortcuts = shortcutTable(viewer, { stage, layout, outline, showHelp });
const help = helpDialog(shortcuts);
attachKeys(rig, Object.values(shortcuts).flat());

const overlays = [
  toolbar(viewer, stage),
  gizmo(viewer),
  chips(viewer, stage.ruler),
  curtain(viewer),
];
document.body.prepend(
  topBar(viewer, stage, layout, showHelp),
  outline.element,
  h('main', 'stage', stage.element, ...overlays, toasts),
  layout.element,
  timelineBar(viewer.playhead),
  bottomBar(viewer, stage, layout),
  layout.dock,
  help,
);

// A selection brings up its details, and a run's first controls bring up those.
selection.listen((chosen) => chosen && (layout.tab.value = 'Inspect'));
let hadControls = false;
scene.controls.listen(({ length }) => {
  if (length > 0 && !hadControls && !selection.value && layout.tab.value === 'Inspect')
    layout.tab.value = 'Run';
  hadControls ||= length > 0;
});

function writeAddress() {
  const hello = connection.hello.value;
  // A link that has been entered but not yet acted on must stay.
  if (!hello || location.href !== ownAddress) return;
  const link = linkTo(hello.view_token, hello.scene, viewer.save());
  if (link !== ownAddress) history.replaceState(null, '', link);
  ownAddress = location.href;
}
let ownAddress = location.href;
// Safari allows 100 changes of the address in 30 seconds.
const updateAddress = throttled(400, writeAddress);
watch([rig.orbit, rig.follow, rig.through, selection, viewer.world], updateAddress);
watch([viewer.grid, viewer.hidden, viewer.hiddenLayers, viewer.overrides], updateAddress);
// The address of a recording that plays is left alone, so that it can be selected and copied.
viewer.playhead.state.listen(() => viewer.playhead.playing || updateAddress());
window.addEventListener('hashchange', () => location.reload());
connection.hello.listen((hello) => {
  if (!hello) return;
  rememberEditToken(hello, viewer.token);
  // At once, so that an edit token has left the address bar before the first picture shows.
  writeAddress();
  document.title = `${hello.scene} · Oriel`;
});

/**
 * The daemon's refusals are shown here, wherever nothing has a better place for them.
 * @type {(event: Event, error: unknown) => void}
 */
function showRefusal(event, error) {
  if (!(error instanceof Refusal)) return;
  event.preventDefault();
  if (error.code !== 'disconnected')
    toast(error.path ? `${error.path}: ${error.message}` : error.message, true);
}
window.addEventListener('error', (event) => showRefusal(event, event.error));
window.addEventListener('unhandledrejection', (event) => showRefusal(event, event.reason));

connection.open();
