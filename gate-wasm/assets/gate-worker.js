// Runs the gate off the page's thread. A message is { id, method, argument }; its answer is { id, value } or { id, error }.

const read = (blob) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
let gate;
let failures = 0;
let checked;

async function check({ model, files, rules, tolerance, profile, brief }) {
  checked?.free();
  checked = undefined;
  if (!gate) {
    // A new URL gives a new instance, since one that has panicked or run out of memory cannot be trusted.
    const module = await import(failures ? `./gate_wasm.js?${failures}` : "./gate_wasm.js");
    await module.default();
    gate = module;
  }
  const sideFile = (path) => {
    // Files that were picked one by one have lost their folders.
    const file = files?.get(path) ?? files?.get(path.split("/").pop());
    return file && read(file);
  };
  checked = gate.check(read(model), sideFile, rules, tolerance, profile, brief && new FileReaderSync().readAsText(brief));
  return checked.report();
}

async function answer({ id, method, argument }) {
  try {
    const value = method === "check" ? await check(argument) : checked[method](argument);
    postMessage({ id, value }, value.buffer ? [value.buffer] : []);
  } catch (error) {
    failures += 1;
    gate = checked = undefined;
    const crashed = error instanceof WebAssembly.RuntimeError;
    postMessage({ id, error: crashed ? `the check stopped, probably for lack of memory (${error.message})` : error.message });
  }
}

let queue = Promise.resolve();
onmessage = ({ data }) => (queue = queue.then(() => answer(data)));
