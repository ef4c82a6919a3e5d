// Calls to page_calls.py, through Gradio's queue. Gradio's own client would reload the page after a lost connection.
const { api_prefix: prefix, dependencies } = window.gradio_config;
const SILENCE_MS = 45_000; // the queue sends something at least every 15 seconds
const GATEWAY_ERRORS = [502, 504];
const QUEUE_FULL = 503;
const HUB = "https://huggingface.co";

/** The server could not be reached, so the same call may work later. */
export class ConnectionLost extends Error {
  constructor() {
    super("The server cannot be reached. Your text is safe; try again in a moment.");
  }
}

const randomName = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** Yield a call's updates, and throw its error. Aborting `signal` ends it, on the server too. */
export async function* call(name, data, signal) {
  const job = { fn_index: dependencies.find((each) => each.api_name === name).id, session_hash: randomName() };
  const joined = await post("queue/join", { ...job, data, simple_format: true }, await zeroGpuHeaders());
  let [isStream, error, isOver] = [false, null, false];
  try {
    for await (const { msg, output, success } of messages(job.session_hash, signal)) {
      isOver = msg === "process_completed";
      if (!isOver && msg !== "process_generating") continue;
      const update = output.data?.[0] ?? {};
      error ??= success ? update.error : (output.error ?? "Something went wrong on the server.");
      if (!error && !(isOver && isStream)) yield update; // a stream ends by repeating its last update
      if (isOver) break;
      isStream = true;
    }
  } finally {
    if (!isOver) post("cancel", { ...job, event_id: joined.event_id }).catch(() => {});
  }
  signal?.throwIfAborted();
  if (error) throw new Error(error);
  if (!isOver) throw new ConnectionLost();
}

/** The reply to a call that has only one. */
export async function ask(name, ...data) {
  let reply;
  for await (const update of call(name, data)) reply = update;
  return reply;
}

/** Send a file under a name that no other upload has, and return its path on the server. */
export async function upload(file) {
  const body = new FormData();
  body.append("files", file, randomName() + (file.name.match(/(\.jsonl?\.gz|\.\w{1,8})$/i)?.[0] ?? ""));
  const [path] = await (await request("upload", { method: "POST", body })).json();
  return path;
}

async function* messages(session, signal) {
  const response = await request(`queue/data?session_hash=${session}`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const hangUp = () => reader.cancel().catch(() => {});
  signal?.addEventListener("abort", hangUp);
  let rest = "";
  try {
    while (!signal?.aborted) {
      const watchdog = setTimeout(hangUp, SILENCE_MS);
      const { value, done } = await reader.read().catch(() => ({ done: true }));
      clearTimeout(watchdog);
      if (done) return;
      const events = (rest + value).split("\n\n");
      rest = events.pop();
      for (const event of events) if (!signal?.aborted) yield JSON.parse(event.slice("data: ".length));
    }
  } finally {
    hangUp();
  }
}

async function post(path, body, headers = {}) {
  const options = { method: "POST", headers: { ...headers, "Content-Type": "application/json" } };
  return (await request(path, { ...options, body: JSON.stringify(body) })).json();
}

async function request(path, options) {
  const response = await fetch(new URL(`.${prefix}/${path}`, document.baseURI), options).catch(() => null);
  if (!response || GATEWAY_ERRORS.includes(response.status)) throw new ConnectionLost();
  if (response.ok) return response;
  if (response.status === QUEUE_FULL) throw new Error("The server is busy. Try again in a moment.");
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(typeof detail === "string" ? detail : `The server refused the request (${response.status}).`);
}

/** On a ZeroGPU Space, the Hub's page around ours tells whose quota a call uses. */
function zeroGpuHeaders() {
  if (!window.supports_zerogpu_headers) return {};
  return new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = ({ data }) => resolve(data ?? {});
    window.parent.postMessage("zerogpu-headers", HUB, [channel.port2]);
  });
}
