package remote_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/door/remote"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// Each edit writes a word that no other does, as a line of its own or as an assumption.
var (
	word         = regexp.MustCompile(`\bw\d+\b`)
	conflictMark = regexp.MustCompile(`(?m)^(?:<{7} .*|={7}\r?|>{7} .*)\n`)
)

// team edits one plan through two copies and the service itself.
type team struct {
	t      *testing.T
	random *rand.Rand
	there  remote.Service
	plan   apptest.Plan
	copies []string
	// written has every word, and whether nobody has deleted it. disputed says that someone has settled a conflict.
	written  map[string]bool
	disputed bool
	log      []string
}

func (m *team) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatalf("%v, after %q", err, m.log)
	}
}

func (m *team) newWord() string {
	made := fmt.Sprint("w", len(m.written))
	m.written[made] = true
	return made
}

// edit adds, replaces or deletes one line that has a word, which may be an assumption's.
func (m *team) edit(text string) string {
	lines := strings.SplitAfter(text, "\n")
	var worded []int
	for i, line := range lines {
		if word.MatchString(line) {
			worded = append(worded, i)
		}
	}
	if worded == nil {
		return m.appended(text)
	}
	at := worded[m.random.IntN(len(worded))]
	old := word.FindString(lines[at])
	switch m.random.IntN(4) {
	case 0:
		m.written[old], lines[at] = false, ""
	case 1:
		m.written[old], lines[at] = false, strings.Replace(lines[at], old, m.newWord(), 1)
	default:
		lines[at] = strings.Replace(lines[at], old, m.newWord(), 1) + lines[at]
	}
	return strings.Join(lines, "")
}

func (m *team) appended(text string) string { return text + "\n" + m.newWord() + "\n" }

func (m *team) filesOf(name string) []string {
	if files, _ := filepath.Glob(filepath.Join(name, "*.md")); files != nil {
		return files
	}
	return []string{name}
}

func (m *team) rewrite(file string, change func(string) string) {
	text, _ := os.ReadFile(file) // it may be new
	m.must(os.WriteFile(file, []byte(change(string(text))), 0o600))
}

// editCopy changes one of its files. In a folder it may also add a file, or delete one.
func (m *team) editCopy(name string) {
	files := m.filesOf(name)
	file := files[m.random.IntN(len(files))]
	switch roll := m.random.IntN(10); {
	case roll == 0 && file != name:
		m.rewrite(filepath.Join(name, "notes.md"), m.appended)
	case roll == 1 && filepath.Base(file) == "notes.md":
		m.rewrite(file, func(text string) string {
			for _, lost := range word.FindAllString(text, -1) {
				m.written[lost] = false
			}
			return ""
		})
		m.must(os.Remove(file))
	default:
		m.rewrite(file, m.edit)
	}
}

func (m *team) saveOnService() {
	now := m.plan.Now()
	request := api.DocumentRequest{BaseRevision: now.Revision, Body: now.Document.Body, Assumptions: []api.AssumptionInput{}}
	texts := ""
	for _, assumption := range now.Document.Assumptions {
		texts += assumption.Text + "\n"
	}
	if m.random.IntN(2) == 0 {
		request.Body = m.edit(request.Body)
	} else {
		texts = m.edit(texts)
	}
	for _, text := range strings.Fields(texts) {
		request.Assumptions = append(request.Assumptions, api.AssumptionInput{Text: text})
	}
	m.plan.Do(http.MethodPut, m.plan.Path("/document"), request).Want(http.StatusOK)
}

// exchange pushes or pulls, and settles a conflict by keeping both sides. It reports whether there was one.
func (m *team) exchange(name string, pushes bool) bool {
	local, err := offline.OpenCopy(name)
	m.must(err)
	found, err := m.there.Find(m.t.Context(), local, remote.Target{})
	m.must(err)
	var outcome remote.Outcome
	if pushes && !local.Content.IsEmpty() {
		if m.random.IntN(5) == 0 && m.log[len(m.log)-1] != "end" { // at the same moment
			m.saveOnService()
		}
		outcome, err = m.there.Push(m.t.Context(), local, found, 0)
	} else {
		outcome, err = m.there.Pull(m.t.Context(), local, found)
	}
	m.must(err)
	m.must(outcome.NotWritten)
	if outcome.Conflicts == nil {
		return false
	}
	_, err = offline.OpenCopy(name)
	testkit.Contains(m.t, fmt.Sprint(err), "a conflict is still marked")
	for _, file := range m.filesOf(name) {
		m.rewrite(file, func(text string) string { return conflictMark.ReplaceAllString(text, "") })
	}
	m.disputed = true
	return true
}

func (m *team) play(moves int) {
	for range moves {
		name, move := m.copies[m.random.IntN(2)], []string{"edit", "edit", "edit", "push", "push", "pull", "save", "successor"}[m.random.IntN(8)]
		m.log = append(m.log, move+" "+filepath.Base(name))
		switch move {
		case "edit":
			m.editCopy(name)
		case "save":
			m.saveOnService()
		case "successor":
			m.plan.Plan = apptest.Decode[api.PlanAnswer](m.plan.Do(http.MethodPost, m.plan.Path("/successor"), nil), http.StatusCreated).Plan
		default:
			m.exchange(name, move == "push")
		}
	}
	m.log = append(m.log, "end")
	for _, name := range []string{m.copies[0], m.copies[1], m.copies[0]} {
		if m.exchange(name, true) {
			m.exchange(name, true)
		}
	}
}

func wordsIn(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(word.FindAllString(text, -1))))
}

func (m *team) requireNothingLost() {
	now := m.plan.Now()
	saved := wordsIn(apptest.JSON(now.Document.Assumptions) + now.Document.Body)
	for _, made := range slices.Sorted(maps.Keys(m.written)) {
		// Keeping both sides of a conflict brings back what only one had deleted.
		if isThere := slices.Contains(saved, made); isThere != m.written[made] && (!isThere || !m.disputed) {
			m.t.Errorf("%s: wanted %t, after %q:\n%s", made, m.written[made], m.log, apptest.JSON(now.Document))
		}
	}
	for _, name := range m.copies {
		text := ""
		for _, file := range m.filesOf(name) {
			content, err := os.ReadFile(file)
			m.must(err)
			text += string(content) + "\n"
		}
		testkit.Equal(m.t, "the words of "+name, wordsIn(text), saved)
		testkit.Equal(m.t, "its links", strings.Count(text, "groundplan: {"), 1)
		testkit.Contains(m.t, strings.ReplaceAll(text, "\r", ""), "\nstatus: draft\n---\n")
	}
}

func TestRandomPushesPullsAndSavesLoseNoEdit(t *testing.T) {
	t.Parallel()
	user := apptest.Start(t, "GROUNDPLAN_RATE_LIMIT=0").NewUser("ada")
	user.AddRepo("acme/shop", githubfake.Files(githubfake.Text("README.md", "# Shop\n")))
	client, err := api.NewClientWithResponses(user.URL, api.WithKey(user.Key))
	testkit.Equal(t, "error", err, nil)
	const games, moves = 40, 24
	disputed := 0
	for seed := range uint64(games) {
		m := &team{
			t: t, random: rand.New(rand.NewPCG(seed, 0)), there: remote.Service{ClientWithResponses: client},
			plan: user.StartPlan("acme/shop"), written: map[string]bool{}, log: []string{fmt.Sprint("seed ", seed)},
		}
		m.begin(seed%2 == 0)
		m.play(moves)
		m.requireNothingLost()
		if m.disputed {
			disputed++
		}
	}
	if disputed == 0 || disputed == games {
		t.Errorf("%d of %d games had a conflict, so one kind of merge was not tried", disputed, games)
	}
}

// begin pushes the first copy, which has Windows' line ends, and pulls the second.
func (m *team) begin(isFolder bool) {
	dir, text := m.t.TempDir(), "---\r\nstatus: draft\r\n---\r\n# Fees\r\n"
	for range 8 {
		text += m.newWord() + "\r\nA line between.\r\n"
	}
	m.copies = []string{filepath.Join(dir, "first.md"), filepath.Join(dir, "second.md")}
	first := m.copies[0]
	if isFolder {
		m.copies = []string{filepath.Join(dir, "first"), filepath.Join(dir, "second")}
		m.must(os.Mkdir(m.copies[0], 0o700))
		m.rewrite(filepath.Join(m.copies[0], "tasks.md"), m.appended)
		first = filepath.Join(m.copies[0], "plan.md")
	}
	m.rewrite(first, func(string) string { return text })
	local, err := offline.OpenCopy(m.copies[0])
	m.must(err)
	outcome, err := m.there.Push(m.t.Context(), local, m.plan.Plan, 0)
	m.must(err)
	local, err = offline.OpenCopyFor(m.copies[1], isFolder)
	m.must(err)
	_, err = m.there.Pull(m.t.Context(), local, outcome.Plan)
	m.must(err)
}
