// Starts the page from the files that index.html names.
// This file's name has no content hash, so that an outdated index.html still finds it.

/**
 * Returns the absolute URL of a `<link>` in index.html.
 * @param {string} id
 * @returns {string}
 */
function getLinkUrl(id) {
  return /** @type {HTMLLinkElement} */ (document.getElementById(id)).href;
}

/**
 * Starts the worker called `name` while the program is downloaded, and leaves it in `earlyWorkers` for the program.
 * Later it would have to wait for the page's first render, which delays the first step by a quarter of a second.
 * @param {string} name
 */
function startWorkerEarly(name) {
  const worker = new Worker(getLinkUrl("boot-worker"), { name });
  globalThis.earlyWorkers = { [name]: worker };
  // The program then starts a worker of its own, and reports if that fails too.
  worker.addEventListener("error", () => delete globalThis.earlyWorkers[name]);
  worker.postMessage([getLinkUrl("app-js")]);
}

/**
 * Returns the `<link>` of a style sheet that has not been loaded, if there is one.
 * @returns {HTMLLinkElement | undefined}
 */
function findMissingStyleSheet() {
  const links = /** @type {NodeListOf<HTMLLinkElement>} */ (
    document.querySelectorAll("link[rel=stylesheet][href$='.css']")
  );
  return [...links].find((link) => !link.sheet?.cssRules.length);
}

/**
 * Instantiates the program. Rejects if it or a style sheet cannot be loaded.
 * @returns {Promise<void>}
 */
async function startPage() {
  // WebKit can run a deferred script before the style sheets have loaded.
  if (findMissingStyleSheet()) await new Promise((resolve) => addEventListener("load", resolve));
  const missingLink = findMissingStyleSheet();
  if (missingLink) throw new Error(`${missingLink.href} is missing`);
  startWorkerEarly("run");
  const { default: initialize } = await import(getLinkUrl("app-js"));
  await initialize({ module_or_path: getLinkUrl("app-wasm") });
}

/**
 * Returns whether this document was loaded by a reload, which revalidates a cached index.html.
 * @returns {boolean}
 */
function isReload() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  return navigation?.type !== "navigate" && navigation?.type !== "back_forward";
}

let isUnloading = false;
addEventListener("beforeunload", () => (isUnloading = true));

/**
 * Replaces the loading text with `message`.
 * @param {string} message
 */
function showFailure(message) {
  document.querySelector(".loading").textContent = message;
}

/**
 * Reloads the page once after `error`, and reports the error if that has not helped.
 * @param {Error} error
 */
function handleLoadError(error) {
  // Firefox aborts pending requests when the user navigates away, and a reload would cancel that navigation.
  if (!isReload() && !isUnloading) {
    location.reload();
  } else if (!globalThis.WebAssembly || error instanceof WebAssembly.CompileError) {
    showFailure(
      "Tenure needs WebAssembly, which this browser lacks or has turned off. Any current Firefox, Chrome or Safari has it.",
    );
  } else {
    showFailure(`Tenure could not be loaded (${error.message}). Check the connection, and reload the page.`);
  }
}

// A document with an opaque origin can start no worker.
if (location.protocol === "file:") {
  showFailure("Tenure cannot run from a file: address. Serve its directory over HTTP.");
} else if (origin === "null") {
  showFailure(
    "Tenure cannot start, because the sandbox attribute of its frame lacks allow-same-origin. " +
      'It needs sandbox="allow-scripts allow-same-origin".',
  );
} else {
  startPage().catch(handleLoadError);
}
