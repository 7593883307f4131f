// Writes the committed bundles. With --check it writes nothing, and fails if one is out of date.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";

const BUNDLES = [
  {
    entryPoints: ["label_configs/editor/src/main.ts"],
    outfile: "studio/local/overlay/screens/main.js",
    format: "esm",
    target: ["chrome111", "firefox125", "safari16.4"],
  },
  {
    entryPoints: ["converters/writers/web/src/main.ts"],
    outfile: "converters/writers/web/dictionary.js",
    format: "iife",
    target: "es2020",
  },
];

/** The licences of the libraries in a bundle, which must travel with it. */
function licences(inputs) {
  const folders = Object.keys(inputs).flatMap((path) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);
  return [...new Set(folders)]
    .sort()
    .map((name) => `${name}\n\n${readFileSync(join("node_modules", name, "LICENSE"), "utf8")}`);
}

for (const options of BUNDLES) {
  const common = { bundle: true, minify: true, write: false, metafile: true, preserveSymlinks: true };
  const { outputFiles, metafile } = await build({ ...common, ...options });
  const texts = licences(metafile.inputs);
  const notices = texts.length
    ? [{ path: join(dirname(options.outfile), "licences.txt"), text: texts.join("\n\n") }]
    : [];
  for (const { path, text } of [...outputFiles, ...notices]) {
    if (!process.argv.includes("--check")) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    } else if (
      !existsSync(path) ||
      readFileSync(path, "utf8").replaceAll("\r\n", "\n") !== text.replaceAll("\r\n", "\n")
    ) {
      console.error(`${relative(".", path)} is out of date. Run: npm run build`);
      process.exitCode = 1;
    }
  }
}
