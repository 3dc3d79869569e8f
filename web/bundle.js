// node bundle.js FILE   Writes the page's script, with the licences of the libraries in it.
import { readFile, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = dirname(fileURLToPath(import.meta.url));
const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["src/main.ts"],
  bundle: true,
  minify: true,
  target: "es2022",
  metafile: true,
  write: false,
});

const inputs = Object.entries(Object.values(metafile.outputs)[0].inputs);
const libraries = inputs
  .filter(([, input]) => input.bytesInOutput > 0)
  .flatMap(([path]) => path.match(/^.*node_modules\/[^/]+/) ?? []);
let licences = "";
for (const folder of new Set(libraries)) {
  const text = await readFile(join(root, folder, "LICENSE"), "utf8");
  licences += `/* ${folder.split("/").at(-1)}\n${text}*/\n`;
}
await mkdir(dirname(argv[2]), { recursive: true });
await writeFile(argv[2], outputFiles[0].text + licences);
