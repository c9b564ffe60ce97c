package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// BenchmarkCheck times a new process that checks a plan against a clone of Go's source. The plan has 50 citations, each with a
// name and in a file of its own, and three names that are nowhere, for which every file is read.
func BenchmarkCheck(b *testing.B) {
	s := cloneOfGo(b)
	s.write("plan.md", planOfFifty(s))
	for _, against := range []struct{ name, ref string }{{"disk", ""}, {"ref", "HEAD"}} {
		b.Run(against.name, func(b *testing.B) {
			s.measure(b, "50 citations: 0 errors, 3 notes.", "check", "plan.md", "--ref", against.ref)
		})
	}
}

func cloneOfGo(b *testing.B) shell {
	s := shell{t: b, dir: b.TempDir()}
	s.must(os.CopyFS(s.dir, os.DirFS(testkit.GoSource(b, ""))))
	s.git("init", "--quiet")
	s.commit()
	return s
}

// measure times a command that succeeds, and says something.
func (s shell) measure(b *testing.B, says string, arguments ...string) {
	s.t = b
	var times []time.Duration
	before := s.childrenTime()
	for b.Loop() {
		times = append(times, testkit.Timed(func() { testkit.Contains(b, s.says(0, arguments...), says) }))
	}
	b.ReportMetric(testkit.Median(times), "median-ms")
	b.ReportMetric(float64((s.childrenTime()-before).Milliseconds())/float64(len(times)), "processor-ms")
}

// childrenTime is the processor time of the commands that have ended, with their own git and parsers.
func (s shell) childrenTime() time.Duration {
	var usage syscall.Rusage
	s.must(syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func planOfFifty(s shell) string {
	function := regexp.MustCompile(`(?m)^func (\w{8,})\(`)
	files, err := filepath.Glob(s.path("net/http/*.go"))
	s.must(err)
	plan, cited := "# Plan\n\nToday `parseRequestLinez`, `ErrBodyNotAlowed` and `defaultDialerPool` do this.\n\n", 0
	for _, file := range files {
		name := "net/http/" + filepath.Base(file)
		text := s.read(name)
		if at := function.FindStringSubmatchIndex(text); at != nil && cited < 50 {
			plan += fmt.Sprintf("- `%s` is defined in `%s:%d`.\n", text[at[2]:at[3]], name, 1+strings.Count(text[:at[0]], "\n"))
			cited++
		}
	}
	return plan
}

// BenchmarkBesideRipgrep times, in turns, one pass of ripgrep for a word that is nowhere, a check of a plan that gives every rule
// something to do, and a hook whose event is not about a plan. The clone is parts of Go's source, and has 300 commits.
func BenchmarkBesideRipgrep(b *testing.B) {
	program := filepath.Join(b.TempDir(), "groundplan")
	if printed, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, printed)
	}
	for _, scale := range []int{1, 10} {
		s := cloneOfSize(b, 2600*scale)
		plan := filepath.Join(b.TempDir(), "plan.md")
		s.in("/").write(plan, planOfSize(s, 700*scale))
		const write = `{"hook_event_name":"PostToolUse","tool_name":"Write","tool_input":{"file_path":"docs/guide.md"}}`
		b.Run(fmt.Sprintf("%d-files-%d-lines", 2600*scale, 700*scale), func(b *testing.B) {
			timed := func(says, input, name string, arguments ...string) time.Duration {
				var printed []byte
				command := exec.Command(name, arguments...)
				command.Dir, command.Stdin = s.dir, strings.NewReader(input)
				took := testkit.Timed(func() { printed, _ = command.CombinedOutput() })
				if command.ProcessState == nil || !regexp.MustCompile(says).Match(printed) {
					b.Fatalf("%s did not run, or printed:\n%s", name, printed)
				}
				return took
			}
			var ripgrep, check, hook []time.Duration
			for b.Loop() {
				ripgrep = append(ripgrep, timed(`^$`, "", "rg", "--word-regexp", "parseRequestLinez", "."))
				check = append(check, timed(`(?s)\[breaks\].* 0 errors`, "", program, "check", plan))
				hook = append(hook, timed(`^$`, write, program, "hook", "claude-code"))
			}
			b.ReportMetric(testkit.Median(ripgrep), "ripgrep-ms")
			b.ReportMetric(testkit.Median(check), "check-ms")
			b.ReportMetric(testkit.Median(check)/testkit.Median(ripgrep), "passes")
			b.ReportMetric(testkit.Median(hook), "hook-ms")
		})
	}
}

// cloneOfSize has the package net and then others, which are repeated in further folders if Go has too few files.
func cloneOfSize(b *testing.B, size int) shell {
	s, library := shell{t: b, dir: b.TempDir()}, shell{t: b, dir: testkit.GoSource(b, "")}
	var names []string
	s.must(fs.WalkDir(os.DirFS(library.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(name, "cmd/") && !strings.HasPrefix(name, "net/") {
			names = append(names, name)
		}
		return err
	}))
	s.must(os.CopyFS(s.path("net"), os.DirFS(library.path("net"))))
	s.git("init", "--quiet")
	s.git("config", "gc.auto", "0")
	s.git("add", "--all")
	size -= len(strings.Fields(s.git("ls-files")))
	for i := range size {
		name := names[i%len(names)]
		s.write(strings.Repeat("more/", i/len(names))+name, library.read(name))
	}
	s.commit()
	for i := range 300 {
		name := names[i*7%min(size, len(names))]
		s.write(name, s.read(name)+"\n")
		s.git("commit", "--quiet", "--message", "Work", "--", name)
	}
	s.git("gc", "--quiet")
	return s
}

// planOfSize has the fifty citations and the hasty steps, and then tasks as agents write them: files, a citation, new code and a command.
func planOfSize(s shell, lines int) string {
	plan := planOfFifty(s) + "\n" + hastyPlan
	files, err := filepath.Glob(s.path("net/*.go"))
	s.must(err)
	for task := 1; strings.Count(plan, "\n") < lines; task++ {
		plan += fmt.Sprintf(plannedTask, task, "net/"+filepath.Base(files[task*5%len(files)]))
	}
	return strings.ReplaceAll(plan, "'", "`")
}

const plannedTask = `
### Task %[1]d: count the dials

**Files:**
- Create: 'net/meter%[1]d.go'
- Modify: '%[2]s:1-3'

The 'Dialer' keeps no count today. Add 'dialMeter%[1]d', and call it wherever a connection is opened, so that an operator
can see how many are under way. It must not allocate, and is safe for several goroutines.

'''go
type dialMeter%[1]d struct {
	mu    sync.Mutex
	count int
}

func (m *dialMeter%[1]d) add(delta int) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.count += delta
	return m.count
}
'''

- [ ] Write the failing test
- [ ] Run 'go test ./net -run TestDialer'
`

// hastyPlan changes Go's source, and leaves its callers out. It gives each rule of changes something to look for.
const hastyPlan = `## Steps

1. In 'net/url/url.go', change the signature of 'QueryEscape' to 'QueryEscape(s string, mode Mode)'.
2. In 'net/http/request.go', rename 'Request.FormValue' to 'Field'.
3. Remove 'CanonicalMIMEHeaderKey' from 'net/textproto/reader.go'.
4. Add a method 'Reset() error' to the 'CookieJar' interface in 'net/http/jar.go'.
5. Edit 'net/http/server.go', 'net/http/client.go' and 'net/http/transport.go', and raise 'DefaultMaxIdleConnsPerHost' from 2 to 8.
6. Delete 'net/http/sniff.go'. 'parseRequestLine' is only called from 'readRequest'.
7. Run 'go test ./net/http -run TestServe'.
`

// BenchmarkCheckOfChanges is BenchmarkCheck with a plan that breaks things, and then with one that renames fmt.Errorf, whose name
// stands in over 10,000 places.
func BenchmarkCheckOfChanges(b *testing.B) {
	s := cloneOfGo(b)
	for _, c := range []struct{ name, plan, says string }{
		{"ordinary", planOfFifty(s) + "\n" + hastyPlan, "[breaks]"},
		{"common-name", "In 'fmt/errors.go', rename 'Errorf' to 'Wrapf'.", "[cut-short]"},
	} {
		s.write("plan.md", strings.ReplaceAll(c.plan, "'", "`"))
		b.Run(c.name, func(b *testing.B) { s.measure(b, c.says, "check", "plan.md") })
	}
}
