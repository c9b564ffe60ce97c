//go:build agents

package agents

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/tools/txtar"
)

// A recording is a txtar in the home: each event that a hook was given, the files that had changed before it, and the hook's answer.
// The test of the command replays it with no agent.
const recordingName = "recording.txtar"

// record has the test binary stand in for Groundplan, and keeps what passes between the two if RECORD_EVENTS is set.
func (m *machine) record(name string) {
	if os.Getenv("RECORD_EVENTS") == "" {
		return
	}
	self, err := os.Executable()
	m.must(err)
	m.must(os.Rename(m.program(), m.program()+".real"))
	m.must(os.Symlink(self, m.program()))
	m.t.Cleanup(func() {
		recording, err := os.ReadFile(filepath.Join(m.home, recordingName))
		m.must(err)
		recording = bytes.ReplaceAll(recording, []byte(m.home), []byte("$HOME"))
		recording = bytes.ReplaceAll(recording, []byte(regexp.MustCompile(`\W`).ReplaceAllString(m.home, "-")), nil) // in a folder's name
		m.must(os.WriteFile("../../../cmd/groundplan/testdata/events/"+name+".txtar", recording, 0o600))
	})
}

// recordHook runs the real hook, and returns its exit status.
func recordHook() int {
	home := os.Getenv("HOME")
	given, _ := io.ReadAll(os.Stdin)
	hook := exec.Command(filepath.Join(home, "bin", "groundplan.real"), os.Args[1:]...)
	hook.Stdin = bytes.NewReader(given)
	answer, _ := hook.Output()
	_, _ = os.Stdout.Write(answer)

	saved, _ := os.ReadFile(filepath.Join(home, recordingName)) // there is none before the first event
	recording, known := txtar.Parse(saved), map[string]string{}
	for _, file := range recording.Files {
		known[file.Name] = string(file.Data)
	}
	if plans := os.Getenv("GEMINI_PLANS_DIR"); plans != "" {
		recording.Comment = []byte("GEMINI_PLANS_DIR=" + plans)
	}
	changed := slices.DeleteFunc(filesOfInterest(home, given), func(file txtar.File) bool { return known[file.Name] == string(file.Data) })
	recording.Files = append(append(recording.Files, changed...), txtar.File{Name: "event " + os.Args[2], Data: given}, txtar.File{Name: "answer", Data: answer})
	if os.WriteFile(filepath.Join(home, recordingName), txtar.Format(recording), 0o600) != nil {
		return 1
	}
	return hook.ProcessState.ExitCode()
}

// filesOfInterest returns the files that the model has written, and the lines of a transcript that a hook reads.
func filesOfInterest(home string, event []byte) (files []txtar.File) {
	written := []string{"shop/docs/plans/*", "shop/order/discount.go", "shop/.opencode/plans/*", ".claude/plans/*", ".gemini/tmp/*/*/plans/*", ".copilot/session-state/*/plan.md"}
	for _, pattern := range written {
		names, _ := filepath.Glob(filepath.Join(home, pattern))
		for _, name := range names {
			text, _ := os.ReadFile(name)
			files = append(files, txtar.File{Name: name, Data: text})
		}
	}
	transcript := regexp.MustCompile(`"transcript_?[pP]ath":"([^"]+)"`).FindSubmatch(event)
	if transcript != nil && bytes.Contains(event, []byte("stop_hook_active")) {
		text, _ := os.ReadFile(string(transcript[1]))
		lines := regexp.MustCompile(`(?m)^.*"type":"(Plan|assistant\.message)".*\n`).FindAll(text, -1)
		files = append(files, txtar.File{Name: string(transcript[1]), Data: bytes.Join(lines[max(0, len(lines)-2):], nil)})
	}
	return files
}
