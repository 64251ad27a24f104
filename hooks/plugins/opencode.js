const WRITES = ["write", "edit", "multiedit", "patch", "apply_patch"];
const READS_OUTSIDE = ["webfetch", "websearch"];

export const Memtend = async ({ directory }) => {
  const briefings = new Map();
  const untold = new Map();
  const working = new Set();
  let saving = Promise.resolve();

  const hook = (event, session, payload = {}, seconds = 60, start = SETTINGS.run) =>
    callMemtend(
      ["-C", directory, ...start, "hook", event, "--agent", "opencode", ...SETTINGS.options],
      { session_id: session, cwd: directory, ...payload },
      seconds,
    );

  // It is asked for at each request, and has to stay the same for the provider's cache.
  const brief = (session) => {
    if (briefings.get(session)?.day !== today()) {
      briefings.set(session, { day: today(), text: hook("session-start", session, {}, 300, SETTINGS.equip) });
    }
    return briefings.get(session).text;
  };

  // No hook can keep a turn going, so what is not saved is told with the next prompt.
  const save = (session) => {
    if (working.delete(session)) {
      saving = saving.then(async () => untold.set(session, await hook("stop", session, { is_final: true }, 120)));
    }
    return saving;
  };

  proveLoaded();
  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const text = await briefings.get(sessionID)?.text;
      if (text) output.system.push(text);
    },
    "chat.message": async ({ sessionID }, output) => {
      working.add(sessionID);
      await Promise.all([brief(sessionID), saving]);
      const typed = output.parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = joined(...typed.map((part) => part.text));
      const text = joined(untold.get(sessionID), await hook("prompt", sessionID, { prompt }));
      untold.delete(sessionID);
      // Parts are sorted by their ids, and this one is to come last.
      const id = `prt_zz${output.message.id}`;
      if (text) output.parts.push({ id, sessionID, messageID: output.message.id, type: "text", text, synthetic: true });
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      // A fetch that fails can bring text too, and no hook runs after it.
      if (READS_OUTSIDE.includes(tool)) await hook("after-read", sessionID);
      const refusal = tool === "bash" && (await hook("before-shell", sessionID, { tool_input: args }, 10));
      if (refusal) throw new Error(refusal);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      const told = WRITES.includes(tool) && (await hook("after-write", sessionID, { tool_input: args }));
      if (told) output.output = joined(output.output, told);
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.compacted") await hook("before-compact", properties.sessionID);
      if (type === "session.idle") await save(properties.sessionID);
    },
    // `opencode run` waits for this, and not for the event above.
    dispose: () => Promise.all([saving, ...[...working].map(save)]),
  };
};
