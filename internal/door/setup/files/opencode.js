// Passes opencode's events to `groundplan hook opencode`, and its answers to the model. All that is decided is decided there.
import { execFile } from "node:child_process";
import path from "node:path";

const program = "groundplan";
const patience = 30_000;
const writingTools = ["write", "edit", "multiedit", "apply_patch"];

/**
 * @typedef {{systemMessage?: string, reason?: string, additionalContext?: string, permissionDecisionReason?: string}} Answer
 * @typedef {{type: string, text?: string}} Part
 * @typedef {{info: {role: string, agent?: string, error?: object, model?: object}, parts: Part[]}} Message
 * @typedef {{path: {id: string}}} OfSession
 * @typedef {{tool: string, sessionID: string, args?: object}} ToolCall
 *
 * @typedef {object} Client The part of opencode's SDK that is used.
 * @property {{showToast(request: {body: {message: string, variant: string}}): Promise<unknown>}} tui
 * @property {{
 *   get(request: OfSession): Promise<{data?: {slug: string, time: {created: number}}}>,
 *   messages(request: OfSession & {query: {limit: number}}): Promise<{data?: Message[]}>,
 *   promptAsync(request: OfSession & {body: {agent?: string, parts: Part[]}}): Promise<unknown>,
 * }} session
 */

/** @param {Part[]} parts */
const textOf = (parts) => parts.map((part) => (part.type === "text" ? part.text : "")).join("\n");

/** @param {{client: Client, directory: string, worktree: string}} opencode */
export const Groundplan = async ({ client, directory, worktree }) => {
  /** The sessions that were made to go on when they last stopped. @type {Set<string>} */
  const sentBack = new Set();

  /**
   * Runs the hook. If that fails in any way, its answer is empty.
   * @param {string} name The event's.
   * @param {string} session
   * @param {object} fields
   * @returns {Promise<Answer>}
   */
  async function ask(name, session, fields) {
    try {
      /** @type {string} */
      const printed = await new Promise((resolve) => {
        const hook = execFile(program, ["hook", "opencode"], { timeout: patience }, (_failure, output) => resolve(output));
        hook.stdin?.on("error", () => resolve(""));
        hook.stdin?.end(JSON.stringify({ hook_event_name: name, session_id: session, cwd: directory, ...fields }));
      });
      /** @type {Answer} */
      const answer = JSON.parse(printed || "{}");
      if (answer.systemMessage) client.tui.showToast({ body: { message: answer.systemMessage, variant: "info" } }).catch(() => {});
      return answer;
    } catch {
      return {};
    }
  }

  /**
   * The tool that leaves plan mode has no arguments, and its plan is in a file that is named after the session.
   * @param {string} id
   */
  async function leavePlanMode(id) {
    const session = (await client.session.get({ path: { id } }).catch(() => undefined))?.data;
    if (!session) return;
    const planFilePath = path.join(worktree, ".opencode", "plans", `${session.time.created}-${session.slug}.md`);
    const answer = await ask("PreToolUse", id, { tool_name: "plan_exit", tool_input: { planFilePath } });
    if (answer.permissionDecisionReason) throw new Error(answer.permissionDecisionReason);
  }

  /** @param {string} id */
  async function stop(id) {
    const last = (await client.session.messages({ path: { id }, query: { limit: 1 } })).data?.at(-1);
    const wasSentBack = sentBack.delete(id);
    if (last?.info.role !== "assistant" || last.info.error) return; // the user has interrupted it
    const answer = await ask("Stop", id, { last_assistant_message: textOf(last.parts), stop_hook_active: wasSentBack });
    if (!answer.reason) return;
    sentBack.add(id);
    await client.session.promptAsync({ path: { id }, body: { agent: last.info.agent, parts: [{ type: "text", text: answer.reason }] } });
  }

  return {
    /** @type {(input: {sessionID: string}, output: {parts: Part[]}) => Promise<void>} */
    "chat.message": async ({ sessionID }, { parts }) => {
      await ask("UserPromptSubmit", sessionID, { prompt: textOf(parts) });
    },
    /** @type {(call: ToolCall, output: {args: object}) => Promise<void>} */
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (tool === "plan_exit") await leavePlanMode(sessionID);
      if (writingTools.includes(tool)) await ask("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
    },
    /** @type {(call: ToolCall, result: {output: string}) => Promise<void>} */
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!writingTools.includes(tool)) return;
      const answer = await ask("PostToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (answer.additionalContext) result.output += `\n\n${answer.additionalContext}`;
    },
    /** @type {(input: {event: {type: string, properties: {sessionID: string}}}) => Promise<void>} */
    event: async ({ event }) => {
      if (event.type === "session.idle") await stop(event.properties.sessionID).catch(() => {});
    },
  };
};
