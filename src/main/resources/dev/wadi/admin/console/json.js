// Shows JSON by its tokens. Parsing would round large numbers and reorder keys.
import { h } from "./dom.js";

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s{}[\],:"]+/g;
/** Longer text is shown as it came, so that no event can freeze the page. */
const MAX_FORMATTED_CHARS = 50_000;
const PREVIEW_CHARS = 200;
const OPENS = ["{", "["];
const CLOSES = ["}", "]"];

/** @param {string} text valid JSON */
export function formatted(text) {
  const block = h("pre", "json");
  if (text.length > MAX_FORMATTED_CHARS) {
    block.append(text);
    return block;
  }
  const tokens = text.match(TOKEN) ?? [];
  let depth = 0;
  const newLine = () => "\n" + "  ".repeat(depth);
  tokens.forEach((token, i) => {
    if (OPENS.includes(token)) {
      depth++;
      block.append(CLOSES.includes(tokens[i + 1]) ? token : token + newLine());
    } else if (CLOSES.includes(token)) {
      depth--;
      block.append(OPENS.includes(tokens[i - 1]) ? token : newLine() + token);
    } else if (token === "," || token === ":") {
      block.append(token + (token === "," ? newLine() : " "));
    } else {
      block.append(h("span", tokens[i + 1] === ":" ? "key" : token.startsWith('"') ? "string" : "literal", token));
    }
  });
  return block;
}

/** The start of an event's data, as it is spelled. @param {string} text */
export function dataPreview(text) {
  let depth = 0;
  let previous = "";
  let start = -1;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const ends = depth === 1 && (token === "," || token === "}");
    if (start >= 0 && (ends || index > start + PREVIEW_CHARS)) {
      return text.slice(start, Math.min(index, start + PREVIEW_CHARS)).trim();
    }
    if (depth === 1 && token === ":" && ['"data"', '"data_base64"'].includes(previous)) start = index + 1;
    depth += Number(OPENS.includes(token)) - Number(CLOSES.includes(token));
    previous = token;
  }
  return "";
}
