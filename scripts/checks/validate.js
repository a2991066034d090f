// Runs Khronos's validator on the files that are named, and fails if it finds an error in any.
const fs = require("node:fs");
const validator = require("gltf-validator");

/** @param {string[]} paths */
async function main(paths) {
  let errors = 0;
  for (const path of paths) {
    const { issues } = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)), { maxIssues: 0 });
    errors += issues.numErrors;
    for (const issue of issues.messages.filter((issue) => issue.severity === 0).slice(0, 5)) {
      console.log(`${path}: ${issue.code} at ${issue.pointer}: ${issue.message}`);
    }
  }
  console.log(`${paths.length} files, ${errors} errors`);
  process.exitCode = errors > 0 ? 1 : 0;
}

main(process.argv.slice(2));
