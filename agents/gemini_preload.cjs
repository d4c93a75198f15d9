// Tells Berth which conversation Gemini CLI has open. Gemini takes no hooks for one launch and names
// its conversation nowhere else, so this watches it append to its own record. Berth prepends `launch`.
const fs = require("node:fs");
const path = require("node:path");
const { execFile } = require("node:child_process");

// Gemini's launcher sets this for the process that does the work, whose commands must not load this file.
if (process.env.GEMINI_CLI_NO_RELAUNCH) {
  process.env.NODE_OPTIONS = launch.nodeOptions;
  if (!launch.nodeOptions) {
    delete process.env.NODE_OPTIONS;
  }
}

const isRecord = (file) => path.basename(path.dirname(file)) === "chats" && /^session-.*\.jsonl$/.test(path.basename(file));
const isPrompt = (entry) => entry.type === "user" && !JSON.stringify(entry.content).includes("<session_context>");
const idOf = (file) => JSON.parse(fs.readFileSync(file, "utf8").split("\n", 1)[0]).sessionId;

let current, reports = Promise.resolve();
function report(file) {
  if (file !== current) {
    const event = JSON.stringify({ hook_event_name: "Conversation", session_id: file && idOf(file) });
    current = file;
    reports = reports.then(() => new Promise((done) => execFile(launch.hook[0], [...launch.hook.slice(1), event], done).stdin?.end()));
  }
}

const append = fs.appendFileSync;
fs.appendFileSync = function (file, line, ...rest) {
  append.call(this, file, line, ...rest);
  try {
    // Summaries are appended to other conversations' records too, so only these entries count.
    const entry = isRecord(file) ? JSON.parse(line) : {};
    if (isPrompt(entry) || entry.$set?.sessionId) {
      report(file);
    } else if (entry.projectHash && current) {
      report(""); // A new conversation, which cannot be resumed until it has a prompt.
    }
  } catch {
    // Whatever this is, it is no record, and Gemini must not notice.
  }
};
require("node:module").syncBuiltinESMExports();
