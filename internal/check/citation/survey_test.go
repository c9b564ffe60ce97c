package citation_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	plansARepository = 50
	// A commit that adds more plans than this imports old ones, which were not written against the commit before it.
	plansACommit = 3
)

var planPath = regexp.MustCompile(`(?i)(?:^|/)(?:plans|specs|thoughts)/.*\.md$`)

// realPlan is a plan as it was first committed, and the commit before that.
type realPlan struct {
	name, text string
	checker    citation.Checker
	claims     claim.Claims
	report     citation.Report
}

// realPlans returns an even sample of the plans that a repository's history adds.
func realPlans(b *testing.B, dir string, parsers *symbol.Parsers) (plans []realPlan) {
	var added [][2]string
	log := testkit.Git(b, dir, "log", "-M", "--diff-filter=A", "--min-parents=1", "--no-merges", "--name-only", "--format=%x00%H", "--",
		"*.md")
	for _, entry := range strings.Split(log, "\x00")[1:] {
		lines := strings.Split(entry, "\n")
		paths := slices.DeleteFunc(lines[1:], func(file string) bool { return !planPath.MatchString(file) || strings.Contains(file, "template") })
		for _, file := range paths {
			if len(paths) <= plansACommit {
				added = append(added, [2]string{lines[0], file})
			}
		}
	}
	for i := range min(len(added), plansARepository) {
		chosen := added[i*len(added)/min(len(added), plansARepository)]
		before, err := clone.Open(b.Context(), dir, chosen[0]+"^")
		if err != nil {
			b.Fatal(err)
		}
		p := realPlan{name: chosen[0][:8] + ":" + chosen[1], text: testkit.Git(b, dir, "show", chosen[0]+":"+chosen[1])}
		commit := &remembering{before, map[string][]byte{}, map[symbol.Sought]bool{}, map[string]symbol.Sighting{}}
		p.checker = citation.Checker{Commit: commit, Parsers: parsers, Repository: filepath.Base(dir)}
		p.claims, p.report = checkText(b, p.checker, p.text)
		plans = append(plans, p)
	}
	return plans
}

// remembering reads each file and seeks each word once, however many lies are told of it.
type remembering struct {
	citation.Commit
	texts     map[string][]byte
	sought    map[symbol.Sought]bool
	sightings map[string]symbol.Sighting
}

func (r *remembering) Texts(ctx context.Context, files []source.Entry) (map[string][]byte, error) {
	if files = slices.DeleteFunc(slices.Clone(files), func(e source.Entry) bool { return r.texts[e.Path] != nil }); len(files) > 0 {
		texts, err := r.Commit.Texts(ctx, files)
		if maps.Copy(r.texts, texts); err != nil {
			return nil, err
		}
	}
	return r.texts, nil
}

func (r *remembering) Sightings(ctx context.Context, words []symbol.Sought) (map[string]symbol.Sighting, error) {
	isKnown := func(s symbol.Sought) bool { return r.sought[s] }
	if words = slices.DeleteFunc(slices.Clone(words), isKnown); len(words) > 0 {
		sightings, err := r.Commit.Sightings(ctx, words)
		if err != nil {
			return nil, err
		}
		maps.Copy(r.sightings, sightings)
	}
	for _, word := range words {
		r.sought[word] = true
	}
	return r.sightings, nil
}

func isAlarm(c citation.Citation) bool { return c.State.IsWrong() || c.State == citation.Ambiguous }

// BenchmarkSurvey checks the plans of the clones in SURVEY_REPOSITORIES, a list like PATH, each at the commit before it. It prints
// every alarm, to be labelled. With SURVEY_LIES set it also makes true claims false, one at a time, and prints those that pass.
func BenchmarkSurvey(b *testing.B) {
	parsers := symbol.NewParsers()
	defer parsers.Close()
	total, random := map[string]int{}, rand.New(rand.NewPCG(1, 1))
	for _, dir := range filepath.SplitList(os.Getenv("SURVEY_REPOSITORIES")) {
		counts := map[string]int{}
		for _, p := range realPlans(b, dir, parsers) {
			counts["plans"]++
			counts["citations"] += len(p.report.Citations)
			counts["unknown names"] += len(p.report.UnknownNames)
			lines := strings.Split(p.text, "\n")
			for _, c := range p.report.Citations {
				if isAlarm(c) {
					counts["alarms"]++
					fmt.Printf("ALARM\t%s %s:%d\t%s\t%s\t%s\n", filepath.Base(dir), p.name, c.Line, c.State, c.Problem, strings.TrimSpace(lines[c.Line-1]))
				}
			}
			p.countReferences(counts)
			if os.Getenv("SURVEY_LIES") != "" {
				p.tellLies(b, random, counts)
			}
		}
		fmt.Println("COUNTS", filepath.Base(dir), counts)
		for name, count := range counts {
			total[name] += count
		}
	}
	for _, name := range slices.Sorted(maps.Keys(total)) {
		fmt.Println("TOTAL", name, total[name])
	}
}

var (
	fenced       = regexp.MustCompile("(?ms)^\\s*````.*?^\\s*````|^\\s*```.*?^\\s*```\\s*$")
	anyReference = regexp.MustCompile(`[\w./-]+\.\w+\b|\b[Ll]ines? \d+`)
)

// countReferences finds references without the checker: outside blocks, any word that ends the path of a file, and any "line 12".
func (p realPlan) countReferences(counts map[string]int) {
	names, covered := map[string][]string{}, make([]bool, len(p.text))
	for _, entry := range p.checker.Commit.Tree() {
		if entry.Type == source.TypeFile {
			names[source.Base(entry.Path)] = append(names[source.Base(entry.Path)], "/"+entry.Path)
		}
	}
	for _, m := range p.claims.Mentions {
		if _, isCited := p.report.Of(m); isCited {
			for _, span := range []claim.Span{m.Place, m.StartAt} {
				copy(covered[span.Start:span.End], slices.Repeat([]bool{true}, span.End-span.Start))
			}
		}
	}
	prose := fenced.ReplaceAllStringFunc(p.text, func(block string) string { return strings.Repeat(" ", len(block)) })
	for _, at := range anyReference.FindAllStringIndex(prose, -1) {
		word := prose[at[0]:at[1]]
		endsSo := func(file string) bool { return strings.HasSuffix(file, "/"+strings.TrimLeft(word, "./")) }
		if !strings.Contains(word, " ") && !slices.ContainsFunc(names[path.Base(word)], endsSo) {
			continue
		}
		if counts["references"]++; !covered[at[1]-1] {
			counts["references not recognised"]++
			fmt.Printf("UNSEEN\t%s\t%q\n", word, prose[max(0, at[0]-50):min(len(prose), at[1]+30)])
		}
	}
}
