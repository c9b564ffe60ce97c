package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"path"
)

const (
	pluginName    = "groundplan"
	pluginsFolder = ".plugins"
)

type manifest struct {
	Name        string `json:"name"`
	Version     string `json:"version,omitempty"`
	Description string `json:"description"`
	// Source is where a marketplace has a plugin.
	Source  string     `json:"source,omitempty"`
	Author  *author    `json:"author,omitempty"`
	Owner   *author    `json:"owner,omitempty"`
	Plugins []manifest `json:"plugins,omitempty"`

	Servers  map[string]serverEntry `json:"mcpServers,omitempty"`
	Settings []extensionSetting     `json:"settings,omitempty"`
}

type author struct {
	Name string `json:"name"`
}

// extensionSetting is something that Gemini asks for when it installs an extension.
type extensionSetting struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Variable    string `json:"envVar"`
}

// Plugins returns the files of the Claude Code plugins, with their marketplace, and of the Gemini extensions, by their paths in this
// repository. The MCP server is a plugin of its own, since a user without a service would see it fail at each start.
func Plugins() (map[string][]byte, error) {
	// The agents renew an installed plugin only if its version differs, so that follows from what is in it.
	version := fmt.Sprintf("1.0.%d", crc32.ChecksumIEEE(fmt.Append(nil, skillText, claudeCodeHooks(OnPath).entries, geminiHooks(OnPath).entries)))
	checks := manifest{Name: pluginName, Version: version,
		Description: "Checks plans against the code, and holds the work to them. It needs groundplan on PATH."}
	service := manifest{Name: pluginName + "-service", Version: version,
		Description: "Connects to the MCP server of your team's Groundplan, at GROUNDPLAN_URL.",
		Servers:     map[string]serverEntry{serverName: httpEntry(Server{URL: "${GROUNDPLAN_URL}/mcp"})}}
	files, failures := map[string][]byte{}, error(nil)
	add := func(name string, m manifest) {
		text, err := json.MarshalIndent(m, "", "  ")
		files[name], failures = append(text, '\n'), errors.Join(failures, err)
	}
	team := &author{"Groundplan"}
	marketplace := manifest{Name: pluginName, Description: "Plans that are checked against the code.", Owner: team}
	for _, plugin := range []manifest{checks, service} {
		folder, extension := path.Join(pluginsFolder, "claude-code", plugin.Name), plugin
		if plugin.Servers != nil {
			extension.Settings = []extensionSetting{{"Address", "That of the service, such as https://plans.example.com", "GROUNDPLAN_URL"}}
		}
		plugin.Author = team
		add(path.Join(folder, ".claude-plugin", "plugin.json"), plugin)
		add(path.Join(pluginsFolder, "gemini", plugin.Name, "gemini-extension.json"), extension)
		marketplace.Plugins = append(marketplace.Plugins, manifest{Name: plugin.Name, Description: plugin.Description, Source: "./" + folder})
	}
	add(".claude-plugin/marketplace.json", marketplace)
	for _, ofAgent := range []hooks{claudeCodeHooks(OnPath), geminiHooks(OnPath)} {
		folder := path.Join(pluginsFolder, string(ofAgent.agent), pluginName)
		text, err := ofAgent.addTo(nil)
		files[path.Join(folder, "hooks", "hooks.json")], failures = text, errors.Join(failures, err)
		files[path.Join(folder, "skills", pluginName, "SKILL.md")] = []byte(skillText)
	}
	return files, failures
}
