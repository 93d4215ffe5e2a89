// The AWS SDK describes every shape of a service in one file, with computed keys such as `[_xN]`. Those might have side
// effects for all that esbuild knows, so it would keep all of EC2's 850 kB. With the keys written out it keeps a tenth.
import { readFile } from "node:fs/promises";

export const shakeableSchemas = {
  name: "shakeable-schemas",
  setup(build) {
    build.onLoad({ filter: /@aws-sdk.client-.*schemas_\d+\.js$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      const texts = new Map([...source.matchAll(/^const (_\w+) = ("\w+");$/gm)].map(([, name, text]) => [name, text]));
      return { contents: source.replace(/\[(_\w+)\]:/g, (key, name) => (texts.has(name) ? `${texts.get(name)}:` : key)) };
    });
  },
};
