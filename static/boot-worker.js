// Starts a worker with the page's own program.

/**
 * The requests that arrive before the program listens. The page does not wait for the worker to load,
 * since it would learn of that only after its first render.
 * @type {Uint8Array[]}
 */
const queuedRequests = [];

/**
 * Imports the JavaScript bindings at `scriptUrl`, instantiates `module` through them, and passes the queued requests to it.
 * Without a module it only imports the bindings, and is called again with one.
 * @param {string} scriptUrl
 * @param {WebAssembly.Module} [module]
 * @returns {Promise<void>}
 */
async function loadProgram(scriptUrl, module) {
  const bindings = await import(scriptUrl).catch(() => undefined);
  if (!module) return;
  if (!bindings) {
    // The page reports this to the user. It is no script error: Firefox also aborts the import when the page unloads.
    postMessage("load-failed");
    return;
  }
  await bindings.default({ module_or_path: module });
  removeEventListener("message", handleMessage);
  for (const data of queuedRequests.splice(0)) dispatchEvent(new MessageEvent("message", { data }));
}

/**
 * Handles a message that arrives before the program runs: the arguments of `loadProgram`, or a request.
 * @param {MessageEvent<[scriptUrl: string, module?: WebAssembly.Module] | Uint8Array>} event
 */
function handleMessage({ data }) {
  if (Array.isArray(data)) {
    loadProgram(...data).catch(reportError);
  } else {
    queuedRequests.push(data);
  }
}

addEventListener("message", handleMessage);
