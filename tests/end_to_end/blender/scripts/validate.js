// Prints the errors and warnings of Khronos's validator for each file, and fails if there is one.
const validator = require("gltf-validator");
const { readFileSync } = require("fs");

for (const file of process.argv.slice(2)) {
  validator.validateBytes(new Uint8Array(readFileSync(file))).then(({ issues }) => {
    for (const issue of issues.messages.filter(({ severity }) => severity < 2)) {
      console.error(file, issue.code, issue.pointer, issue.message);
      process.exitCode = 1;
    }
  });
}
