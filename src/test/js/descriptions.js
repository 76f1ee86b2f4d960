// Prints what is wrong with a gateway's API descriptions. Both validators carry their schemas with them.
// Usage: node descriptions.js <URL of the public port>
import { Parser } from "@asyncapi/parser";
import { Validator } from "@seriousme/openapi-schema-validator";

const WARNING = 1;

/** @param {string} name */
const read = async (name) => (await fetch(`${process.argv[2]}/${name}.json`)).json();

const { valid, errors } = await new Validator().validate(await read("openapi"));
if (!valid) console.log("openapi:", JSON.stringify(errors));

for (const { severity, path, message } of await new Parser().validate(await read("asyncapi"))) {
  if (severity <= WARNING) console.log("asyncapi:", path.join("/"), message);
}
