// Tells Berth which conversation OpenCode shows. Berth appends the constant `hook`.
import { execFile } from "node:child_process";

export default {
  id: "berth",
  async tui(api) {
    let current = "", reports = Promise.resolve();
    // A plugin gets no event when the route changes.
    const timer = setInterval(() => {
      const { name, params } = api.route.current;
      const session = name === "session" ? api.state.session.get(params.sessionID) : undefined;
      // Looking at a subagent's conversation leaves the tab on its own.
      const shown = name === "home" ? "" : session && !session.parentID ? session.id : current;
      if (shown !== current) {
        const event = JSON.stringify({ hook_event_name: "Conversation", session_id: (current = shown) });
        reports = reports.then(() => new Promise((done) => execFile(hook[0], [...hook.slice(1), event], done).stdin?.end()));
      }
    }, 250);
    api.lifecycle.onDispose(() => clearInterval(timer));
  },
};
