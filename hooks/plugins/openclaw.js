const WRITES = ["write", "edit", "apply_patch"];
const READS_OUTSIDE = ["web_fetch", "web_search", "browser"];
// OpenClaw keeps MEMORY.md out of these sessions, so nothing is recalled into them either.
const IS_SHARED = /(^|:)(group|channel|subagent|cron)([:-]|$)|@g\.us/;
const SESSIONS_KEPT = 500;

const real = (folder) => (existsSync(folder) ? realpathSync(folder) : folder);
const isWithin = (folder, memory) => `${real(folder)}${path.sep}`.startsWith(`${memory}${path.sep}`);

// An agent has the memory that holds its workspace. One that is no workspace is the main agent's alone.
function memoryOf(memories, { agentId, workspaceDir }) {
  const own = memories.find((memory) => workspaceDir && isWithin(workspaceDir, memory));
  const apart = memories.findLast((memory) => existsSync(memory) && !existsSync(path.join(memory, "SOUL.md")));
  return own ?? (agentId === "main" ? apart : undefined);
}

// The Gateway can register a plugin more than once.
const sessions = (globalThis[Symbol.for("memtend.sessions")] ??= new Map());

function register(api) {
  const folder = api.rootDir ?? import.meta.dirname;
  const settings = JSON.parse(readFileSync(path.join(folder, "memtend.json"), "utf8"));
  const memories = settings.memories.map((memory) => real(path.resolve(folder, memory)));

  const hook = (event, session, payload = {}, seconds = 60, cwd = session.workspace) => {
    const away = isWithin(cwd, session.memory) ? [] : ["--away"];
    const call = ["hook", event, "--agent", "openclaw", "-C", session.memory, ...away];
    return callMemtend(["-C", session.memory, ...settings.run, ...call], { ...session.about, ...payload }, seconds);
  };

  const sessionOf = (context) => sessions.get(context.sessionId ?? context.sessionKey);

  function begin(context) {
    const [id, memory] = [context.sessionId ?? context.sessionKey, memoryOf(memories, context)];
    if (!memory || sessions.get(id)?.day === today()) return sessions.get(id);
    const workspace = context.workspaceDir ?? memory;
    // Where one repo holds several agents' workspaces, each is shown only its own.
    const folder = isWithin(workspace, memory) ? path.relative(memory, real(workspace)) : "";
    const within = folder && `${folder.replaceAll(path.sep, "/")}/`;
    const about = { session_id: id, within, is_shared: IS_SHARED.test(context.sessionKey ?? "") };
    const session = { ...sessions.get(id), memory, workspace, about, day: today() };
    session.briefing = hook("session-start", session);
    sessions.set(id, session);
    if (sessions.size > SESSIONS_KEPT) sessions.delete(sessions.keys().next().value);
    return session;
  }

  // An exception before a tool call would block the call.
  const harmless = (handle) => (event, context) => handle(event, context ?? {}).catch(() => undefined);
  const on = (name, handle, seconds) => api.on(name, harmless(handle), { timeoutMs: seconds * 1000 });

  on("before_prompt_build", async (event, context) => {
    const session = begin(context);
    const briefing = await session?.briefing;
    if (!session) return;
    const prompt = event.currentUserMessage ?? event.prompt;
    const told = joined(session.untold, await hook("prompt", session, { prompt }, 20));
    session.untold = "";
    if (session.about.is_shared) return;
    return { appendSystemContext: briefing || undefined, prependContext: told || undefined };
  }, 90);

  on("before_tool_call", async ({ toolName, params }, context) => {
    const session = sessionOf(context);
    // A fetch that fails can bring text too.
    if (session && READS_OUTSIDE.includes(toolName)) await hook("after-read", session, {}, 10);
    if (!session || toolName !== "exec") return;
    const cwd = path.resolve(session.workspace, params.workdir ?? "");
    const refusal = await hook("before-shell", session, { tool_input: params }, 10, cwd);
    return refusal ? { block: true, blockReason: refusal } : undefined;
  }, 15);

  const afterTool = async ({ toolName, args, result }, context) => {
    const session = sessionOf(context);
    if (!session || !WRITES.includes(toolName)) return;
    const file = args.path && path.resolve(session.workspace, args.path);
    const text = await hook("after-write", session, { tool_input: { path: file } });
    return text ? { result: { ...result, content: [...result.content, { type: "text", text }] } } : undefined;
  };
  api.registerAgentToolResultMiddleware(harmless(afterTool), { runtimes: ["openclaw", "codex"] });

  // OpenClaw lets no turn go on that has written a file, so what is not saved is told with the next prompt.
  on("agent_end", async (_, context) => {
    const session = sessionOf(context);
    if (session) session.untold = await hook("stop", session, { is_final: true }, 120);
  }, 130);

  proveLoaded();
}

export default { id: "memtend", name: "memtend", register };
