package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"unicode"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/door/remote"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// streams answers each request with the text for its "after" parameter.
type streams func(after string) string

func (s streams) Do(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(s(r.URL.Query().Get("after"))))}, nil
}

// followed returns what follow prints of the streams.
func followed(t *testing.T, terminal *os.File, s streams) (printed string, err error) {
	defer func(usual *os.File) { os.Stderr = usual }(os.Stderr)
	os.Stderr = terminal
	_ = terminal.Truncate(0)
	synctest.Test(t, func(t *testing.T) {
		client, _ := api.NewClientWithResponses("http://service.test", api.WithHTTPClient(s))
		_, err = follow(t.Context(), remote.Service{ClientWithResponses: client}, api.PlanID{})
	})
	text, _ := os.ReadFile(terminal.Name())
	return string(text), err
}

// FuzzFollow holds that no stream can command the terminal, and that one that drops at any byte shows its text once.
func FuzzFollow(f *testing.F) {
	f.Add("a\x1b[2J\ndata: {}", uint16(40))
	f.Add("id: 7\nevent: tool.finished\ndata: {\"tool\":\"\\u009b\",\"reason\":\"a\"}\n\n: ping\n\n", uint16(5))
	terminal, err := os.OpenFile(filepath.Join(f.TempDir(), "terminal"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = terminal.Close() })
	const end = "id: 12\nevent: turn.ended\ndata: {}\n\n"
	f.Fuzz(func(t *testing.T, text string, dropAt uint16) {
		printed, err := followed(t, terminal, func(string) string { return text + "\n\n" + end })
		if err != nil || strings.ContainsFunc(printed, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Fatalf("%q printed %q, %v", text, printed, err)
		}

		data, _ := json.Marshal(api.EventData{Text: text})
		whole, dropped := "id: 11\nevent: text.delta\ndata: "+string(data)+"\n\n"+end, false
		printed, _ = followed(t, terminal, func(after string) string {
			if !dropped {
				dropped = true
				return whole[:int(dropAt)%len(whole)]
			}
			return map[string]string{"": whole, "0": whole, "11": end}[after]
		})
		testkit.Equal(t, "printed", printed, forTerminal(text)+"\n\n")
	})
}
