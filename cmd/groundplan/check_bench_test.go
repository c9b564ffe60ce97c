package main

import (
	"fmt"
	"os"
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
