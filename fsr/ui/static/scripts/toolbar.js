import { make, part, say } from "./dom.js";

const MEDIA_TYPES = { ".csv": "text/csv", ".json": "application/json", ".html": "text/html" };
const KEEP_DOWNLOAD_MS = 60_000;

/** Draw all that surrounds the cards and the story, from the state of the runs and the editor. */
export function drawToolbar({ own, shown, active, error }, editor) {
  const isExample = Boolean(shown?.request.isExample);
  const isStale = Boolean(shown && !isExample && !active && !editor.matches(shown.request));
  for (const button of part(".examples").querySelectorAll("button")) {
    button.ariaPressed = String(isExample && button.textContent === shown.sheet.title);
  }
  say(part(".results-title"), shown && (shown.sheet.title || "Your story"));
  say(part(".status"), describe(active, shown));
  say(part(".error"), error);
  part(".example-badge").hidden = !isExample;
  part(".copy-example").hidden = !isExample;
  part(".back").hidden = !own || own === shown || Boolean(active && !isExample);
  part(".edit").hidden = isExample && Boolean(editor.isOpen || own);
  part(".edit").textContent = editor.isOpen ? "Hide the boxes" : "Edit";
  part(".edit").ariaExpanded = String(editor.isOpen);
  part(".stale").hidden = !isStale;
  part(".running").hidden = !active;
  if (active?.sheet?.total && !active.summary) part("progress").value = active.cards.length / active.sheet.total;
  else part("progress").removeAttribute("value");
  part(".downloads").hidden = !shown?.downloads;
  part(".downloads").disabled = isStale;
  part(".sheet-notes").hidden = editor.isOpen; // "Read as" has them then
}

export function drawNotes(notes) {
  part(".sheet-notes").replaceChildren(...notes.map((note) => make("p", "warning", note)));
}

export function download({ downloads, sheet }, ending) {
  let content = downloads[ending];
  if (ending === ".json") {
    const rows = JSON.parse(content).map((row) => JSON.stringify({ ...row, story: sheet.stories[row.story].text }));
    content = `[\n${rows.join(",\n")}\n]\n`;
  }
  const href = URL.createObjectURL(new Blob([content], { type: MEDIA_TYPES[ending] }));
  Object.assign(make("a"), { href, download: `${sheet.title ? `${sheet.title} ` : ""}answers${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}

function describe(active, shown) {
  if (active) return active.summary ?? active.status;
  if (!shown) return "";
  if (!shown.sheet.total) return "There is no question, so here are its frames and trees.";
  return shown.summary ?? `Stopped, with ${shown.cards.length} of ${shown.sheet.total} answered.`;
}
