// Runs quicktype's command line with these options, once for each line `SCHEMA OUTPUT` of the input.
import { readFileSync } from "node:fs";
import quicktype from "quicktype";

for (const line of readFileSync(0, "utf8").split("\n")) {
  const [schema, output] = line.split(" ");
  await quicktype.main([...process.argv.slice(2), "-o", output, schema]);
}
