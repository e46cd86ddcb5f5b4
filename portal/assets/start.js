import start from "./portal.js";

start().catch((error) => {
  document.getElementById("crash").textContent ||= `roomgate needs a browser with WebAssembly SIMD. ${error.message}`;
});
