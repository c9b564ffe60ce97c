package setup

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

const (
	serverName  = "groundplan"
	keyVariable = "GROUNDPLAN_KEY"
)

func (s Server) String() string {
	switch {
	case s.URL == "":
		return "the MCP server"
	case s.UsesKey:
		return "the MCP server " + s.URL + ", with the key in " + keyVariable
	}
	return "the MCP server " + s.URL
}

func isServer(p part) bool {
	switch p.(type) {
	case jsonServer, tomlServer:
		return true
	}
	return false
}

// serverEntry is an MCP server, as agents have it in JSON.
type serverEntry struct {
	Type    string         `json:"type"`
	URL     string         `json:"url"`
	Headers *serverHeaders `json:"headers,omitempty"`
	Tools   []string       `json:"tools,omitempty"`
}

type serverHeaders struct{ Authorization string }

// headers returns those of the server, given how an agent's settings refer to the key's variable.
func (s Server) headers(reference string) *serverHeaders {
	if !s.UsesKey {
		return nil
	}
	return &serverHeaders{"Bearer " + reference}
}

func httpEntry(s Server) serverEntry {
	return serverEntry{Type: "http", URL: s.URL, Headers: s.headers("${" + keyVariable + "}")}
}

func copilotEntry(s Server) serverEntry {
	entry := httpEntry(s)
	entry.Tools = []string{"*"}
	return entry
}

func opencodeEntry(s Server) serverEntry {
	return serverEntry{Type: "remote", URL: s.URL, Headers: s.headers("{env:" + keyVariable + "}")}
}

// jsonServer is the server among an agent's others.
type jsonServer struct {
	// key is the member that has them all.
	key string
	Server
	entryOf func(Server) serverEntry
}

// isOurs reports whether an entry is as setup writes one, for any address.
func (j jsonServer) isOurs(value hujson.Value) bool {
	var entry serverEntry
	return decode(value, &entry) == nil && isSameJSON(value, encode(j.entryOf(Server{entry.URL, entry.Headers != nil})))
}

func (j jsonServer) addTo(text []byte) ([]byte, error) {
	file, err := parseSettings(text)
	if err != nil {
		return nil, err
	}
	servers, err := child[*hujson.Object](file, file.top, 0, j.key, "{}")
	if err != nil {
		return nil, err
	}
	switch at, wanted := indexOf(servers, serverName), encode(j.entryOf(j.Server)); {
	case at < 0:
		file.addMember(servers, 1, serverName, wanted)
	case !j.isOurs(servers.Members[at].Value):
		return nil, errNotOurs
	case !isSameJSON(servers.Members[at].Value, wanted):
		servers.Members[at].Value.Value = file.laidOut(1, wanted).Value
	}
	return file.text(), nil
}

func (j jsonServer) removeFrom(text []byte) ([]byte, error) {
	file, err := parseSettings(text)
	if err != nil {
		return nil, err
	}
	servers, _ := memberOf(file.top, j.key).(*hujson.Object)
	if servers == nil || indexOf(servers, serverName) < 0 {
		return text, nil
	}
	if !j.isOurs(servers.Members[indexOf(servers, serverName)].Value) {
		return nil, errNotOurs
	}
	removeMember(servers, serverName)
	removeIfEmpty(file.top, j.key)
	return file.text(), nil
}

// tomlServer is the server in Codex's settings. It is a table of its own at the end, so no other line changes.
type tomlServer struct{ Server }

// ourTable is that table, with the line end that parts it from the rest.
var ourTable = regexp.MustCompile(`(?:\A|\r?\n)\[mcp_servers\.groundplan\]\r?\nurl = "[^"\n]*"\r?\n(?:bearer_token_env_var = "GROUNDPLAN_KEY"\r?\n)?`)

// codexSettings is what is read of them.
type codexSettings struct {
	Servers map[string]map[string]any `toml:"mcp_servers"`
	Hooks   struct {
		// State has the hooks that the user has reviewed, by file, event and position.
		State map[string]struct {
			TrustedHash string `toml:"trusted_hash"`
		}
	}
}

func parseCodexSettings(text []byte) (parsed codexSettings, err error) {
	if err := toml.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &parsed); err != nil {
		return parsed, fmt.Errorf("it is not TOML as Codex takes it (%w); mend it, and run this again", err)
	}
	return parsed, nil
}

// find returns the text before and after our table. If there is none, all is before it.
func (tomlServer) find(text []byte) (before, after []byte, err error) {
	parsed, err := parseCodexSettings(text)
	entry, exists := parsed.Servers[serverName]
	if err != nil || !exists {
		return text, nil, err
	}
	at := ourTable.FindIndex(text)
	if at == nil || len(entry) != bytes.Count(text[at[0]:at[1]], []byte(" = ")) {
		return nil, nil, errNotOurs
	}
	return text[:at[0]], text[at[1]:], nil
}

func (t tomlServer) addTo(text []byte) ([]byte, error) {
	before, after, err := t.find(text)
	if err != nil {
		return nil, err
	}
	table := fmt.Appendf(nil, "\n[mcp_servers.%s]\nurl = %q\n", serverName, t.URL)
	if t.UsesKey {
		table = fmt.Appendf(table, "bearer_token_env_var = %q\n", keyVariable)
	}
	if len(before) == 0 {
		table = table[1:]
	}
	if bytes.Contains(text, []byte("\r\n")) {
		table = bytes.ReplaceAll(table, []byte("\n"), []byte("\r\n"))
	}
	edited := slices.Concat(before, table, after)
	if _, err := parseCodexSettings(edited); err != nil { // the servers are an inline table, which nothing can be added to
		return nil, errNotOurs
	}
	return edited, nil
}

func (t tomlServer) removeFrom(text []byte) ([]byte, error) {
	before, after, err := t.find(text)
	if len(before) > 0 && len(after) > 0 && !bytes.HasSuffix(before, []byte("\n")) {
		return slices.Concat(before, []byte("\n"), after), err
	}
	return slices.Concat(before, after), err
}
