//go:build agents

package agents

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// agent is how one program is driven, and how its model calls tools.
type agent struct {
	name         string
	pointAtModel func(m *machine)
	// afterSetup does what setup leaves to the user. It may be nil.
	afterSetup func(m *machine)
	// showsSkillAs is what its model sees of the skill, if not the description.
	showsSkillAs string
	// run gives it a prompt, and returns when it has stopped. plan is the same in plan mode.
	run, plan func(m *machine, prompt string, s *script)

	write func(path, text string) modelfake.Step
	// edit replaces whole lines.
	edit func(path, old, now string) modelfake.Step
	mcp  func(tool string, given arguments) modelfake.Step
	// leavePlanMode is nil if the plan is the model's last message. planFile finds the plan's file in what the model hears first.
	leavePlanMode func(file string) modelfake.Step
	planFile      func(m *machine, heard string) string
}

var agents = []agent{claudeCode, codex, gemini, copilot, opencode}

// findPath returns a function that finds a path below the home.
func findPath(pattern string) func(*machine, string) string {
	return func(m *machine, heard string) string {
		found := regexp.MustCompile(pattern).FindString(heard)
		if found == "" {
			m.t.Errorf("the model was not told where its plan goes")
		}
		return m.home + found
	}
}

var claudeCode = agent{
	name: "claude-code",
	pointAtModel: func(m *machine) {
		m.env = append(m.env, "ANTHROPIC_BASE_URL="+m.model.AgentURL(), "ANTHROPIC_API_KEY="+modelfake.Key, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	},
	run: func(m *machine, prompt string, _ *script) {
		m.run("claude", "-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "mcp__groundplan")
	},
	// Only a program that can ask its user is offered ExitPlanMode.
	plan: func(m *machine, prompt string, _ *script) {
		claude := m.talkTo("claude", "-p", "--verbose", "--permission-mode", "plan",
			"--input-format", "stream-json", "--output-format", "stream-json", "--permission-prompt-tool", "stdio")
		claude.send(`{"type":"user","message":{"role":"user","content":%s}}`, quoted(prompt))
		asked := claude.await(`"control_request","request_id":"([^"]+)".*"ExitPlanMode".*order/handler.go:10`)
		claude.send(`{"type":"control_response","response":{"subtype":"success","request_id":%q,"response":{"behavior":"allow","updatedInput":{}}}}`, asked[1])
		claude.await(`"type":"result"`)
	},
	write: func(path, text string) modelfake.Step {
		return call("Write", arguments{"file_path": path, "content": text})
	},
	edit: func(path, old, now string) modelfake.Step {
		return call("Edit", arguments{"file_path": path, "old_string": old, "new_string": now})
	},
	mcp:           func(tool string, given arguments) modelfake.Step { return call("mcp__groundplan__"+tool, given) },
	leavePlanMode: func(string) modelfake.Step { return call("ExitPlanMode", arguments{}) },
	planFile:      findPath(`/\.claude/plans/[\w-]+\.md`),
}

var codex = agent{
	name: "codex", showsSkillAs: "groundplan/SKILL.md",
	pointAtModel: func(m *machine) {
		m.env = append(m.env, "MODEL_KEY="+modelfake.Key)
		m.write(".codex/config.toml", fmt.Sprintf(`model_provider = "scripted"
sandbox_mode = "danger-full-access"
approval_policy = "never"
check_for_update_on_startup = false
analytics.enabled = false
model_providers.scripted = {name = "scripted", base_url = "%s/v1", wire_api = "responses", env_key = "MODEL_KEY"}
projects.%q.trust_level = "trusted"
`, m.model.AgentURL(), m.shop))
	},
	// This is what /hooks does.
	afterSetup: func(m *machine) {
		testkit.Contains(m.t, m.groundplan("doctor", "--agents"), "Codex runs no hook until you trust it")
		server := codexServer(m)
		server.send(`{"id":2,"method":"hooks/list","params":{}}`)
		listed := server.await(`"id":2.*`)[0]
		for _, hook := range regexp.MustCompile(`"key":("[^"]+").*?"currentHash":("[^"]+")`).FindAllStringSubmatch(listed, -1) {
			server.send(`{"id":3,"method":"config/value/write","params":{"keyPath":"hooks.state","mergeStrategy":"upsert","value":{%s:{"trusted_hash":%s}}}}`,
				hook[1], hook[2])
			server.await(`"id":3,"result"`)
		}
	},
	run: func(m *machine, prompt string, _ *script) { m.run("codex", "exec", prompt) },
	plan: func(m *machine, prompt string, _ *script) {
		server := codexServer(m)
		server.send(`{"id":2,"method":"thread/start","params":{}}`)
		thread := server.await(`"id":2,"result":{"thread":{"id":("[^"]+").*?"model":("[^"]+")`)
		server.send(`{"id":3,"method":"turn/start","params":{"threadId":%s,"input":[{"type":"text","text":%s}],`+
			`"collaborationMode":{"mode":"plan","settings":{"model":%s}}}}`, thread[1], quoted(prompt), thread[2])
		server.await(`"method":"turn/completed"`)
	},
	write: func(path, text string) modelfake.Step {
		return codexPatch("*** Add File: " + path + "\n" + marked("+", text))
	},
	edit: func(path, old, now string) modelfake.Step {
		return codexPatch("*** Update File: " + path + "\n@@\n" + marked("-", old) + marked("+", now))
	},
	mcp: func(tool string, given arguments) modelfake.Step {
		return codexCode(fmt.Sprintf("text((await tools.mcp__groundplan__%s(%s)).content[0].text)", tool, quoted(given)))
	},
}

func codexServer(m *machine) dialogue {
	server := m.talkTo("codex", "app-server")
	server.send(`{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"},"capabilities":{"experimentalApi":true}}}`)
	server.await(`"id":1`)
	server.send(`{"method":"initialized"}`)
	return server
}

func codexCode(code string) modelfake.Step {
	return modelfake.Step{Calls: []modelfake.Call{{Name: modelfake.CodeTool, Arguments: code}}}
}

func codexPatch(change string) modelfake.Step {
	return codexCode("text(await tools.apply_patch(" + quoted("*** Begin Patch\n"+change+"*** End Patch") + "))")
}

func marked(mark, lines string) string {
	return mark + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n"+mark) + "\n"
}

var gemini = agent{
	name: "gemini",
	pointAtModel: func(m *machine) {
		m.env = append(m.env, "GOOGLE_GEMINI_BASE_URL="+m.model.AgentURL(), "GEMINI_API_KEY="+modelfake.Key, "GEMINI_CLI_TRUST_WORKSPACE=true")
		m.write(".gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}},
"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}`)
	},
	run: func(m *machine, prompt string, _ *script) {
		m.run("gemini", "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt)
	},
	plan: func(m *machine, prompt string, _ *script) {
		m.run("gemini", "-m", "gemini-2.5-pro", "--approval-mode", "plan", "-p", prompt)
	},
	write: func(path, text string) modelfake.Step {
		return call("write_file", arguments{"file_path": path, "content": text})
	},
	edit: func(path, old, now string) modelfake.Step {
		return call("replace", arguments{"file_path": path, "instruction": "Correct it.", "old_string": old, "new_string": now})
	},
	mcp: func(tool string, given arguments) modelfake.Step { return call("mcp_groundplan_"+tool, given) },
	leavePlanMode: func(file string) modelfake.Step {
		return call("exit_plan_mode", arguments{"plan_filename": filepath.Base(file)})
	},
	planFile: func(m *machine, heard string) string {
		return findPath(`/\.gemini/tmp/[\w/-]+/plans`)(m, heard) + "/discounts.md"
	},
}

var copilot = agent{
	name: "copilot",
	pointAtModel: func(m *machine) {
		m.env = append(m.env, "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+m.model.AgentURL()+"/v1", "COPILOT_PROVIDER_API_KEY="+modelfake.Key,
			"COPILOT_MODEL=scripted", "COPILOT_ALLOW_ALL=true")
	},
	run: func(m *machine, prompt string, _ *script) { m.run("copilot", "--allow-all-tools", "-p", prompt) },
	plan: func(m *machine, prompt string, _ *script) {
		m.run("copilot", "--allow-all-tools", "--plan", "--mode", "autopilot", "--max-autopilot-continues", "0", "-p", prompt)
	},
	write: func(path, text string) modelfake.Step {
		return call("create", arguments{"path": path, "file_text": text})
	},
	edit: func(path, old, now string) modelfake.Step {
		return call("edit", arguments{"path": path, "old_str": old, "new_str": now})
	},
	mcp:           func(tool string, given arguments) modelfake.Step { return call("groundplan-"+tool, given) },
	leavePlanMode: func(string) modelfake.Step { return call("exit_plan_mode", arguments{"summary": "Discounts"}) },
	planFile: func(m *machine, heard string) string {
		return findPath(`/\.copilot/session-state/[\w-]+`)(m, heard) + "/plan.md"
	},
}

var opencode = agent{
	name: "opencode",
	pointAtModel: func(m *machine) {
		m.env = append(m.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_EXPERIMENTAL_PLAN_MODE=1", "npm_config_offline=true")
		m.write(".config/opencode/opencode.json", fmt.Sprintf(`{"autoupdate": false, "model": "scripted/model", "provider": {"scripted": {
"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "%s/v1", "apiKey": %q}, "models": {"model": {}}}}}`, m.model.AgentURL(), modelfake.Key))
	},
	run:  func(m *machine, prompt string, s *script) { runOpencode(m, "build", prompt, s) },
	plan: func(m *machine, prompt string, s *script) { runOpencode(m, "plan", prompt, s) },
	write: func(path, text string) modelfake.Step {
		return call("write", arguments{"filePath": path, "content": text})
	},
	edit: func(path, old, now string) modelfake.Step {
		return call("edit", arguments{"filePath": path, "oldString": old, "newString": now})
	},
	mcp:           func(tool string, given arguments) modelfake.Step { return call("groundplan_"+tool, given) },
	leavePlanMode: func(string) modelfake.Step { return call("plan_exit", arguments{}) },
	planFile:      findPath(`/shop/\.opencode/plans/[\w-]+\.md`),
}

// runOpencode talks to its server, as its terminal does. `opencode run` ends before a plugin can answer a stop, and offers no plan_exit.
func runOpencode(m *machine, mode, prompt string, s *script) {
	address := m.talkTo("opencode", "serve", "--port", "0").await(`http://127\S+`)[0]
	ask := func(method, path, body string) string {
		request, err := http.NewRequestWithContext(m.t.Context(), method, address+path, strings.NewReader(body))
		m.must(err)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		m.must(err)
		defer func() { _ = response.Body.Close() }()
		answer, err := io.ReadAll(response.Body)
		m.must(err)
		return string(answer)
	}
	session := regexp.MustCompile(`ses_\w+`).FindString(ask("POST", "/session", "{}"))
	ask("POST", "/session/"+session+"/prompt_async", fmt.Sprintf(`{"agent":%q,"parts":[{"type":"text","text":%s}]}`, mode, quoted(prompt)))
	testkit.Eventually(m.t, "opencode has stopped", func() bool {
		if question := regexp.MustCompile(`que_\w+`).FindString(ask("GET", "/question", "")); question != "" {
			ask("POST", "/question/"+question+"/reply", `{"answers":[["Yes"]]}`)
		}
		select {
		case <-s.isOver:
			return !strings.Contains(ask("GET", "/session/status", ""), "busy")
		default:
			return false
		}
	})
}
