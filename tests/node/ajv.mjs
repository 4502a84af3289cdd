// Reads [{schema, messages}], each a JSON text, and prints Ajv's verdicts, or why it cannot compile the schema.
import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

const asInTheManual = { strict: false, ownProperties: true, multipleOfPrecision: 9 };
// Each schema judges only a few messages, so compiling it well would take longer than it saves.
const ajv = addFormats(new Ajv({ ...asInTheManual, logger: false, messages: false, code: { optimize: false } }));

function accepts(validate, text) {
  try {
    return validate(JSON.parse(text));
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

function verdicts({ schema, messages }) {
  try {
    const validate = ajv.compile(JSON.parse(schema));
    return messages.map((text) => accepts(validate, text));
  } catch (error) {
    return error.message;
  }
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(verdicts)));
