package hook

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/verify"
)

// maxReportBytes is how much of an agent's last message is read.
const maxReportBytes = 64 << 10

// workReport is what an agent's last message says of its work. Only plain English counts, and a sentence with any doubt in it claims nothing.
type workReport struct {
	// hasAll says that the whole plan is done.
	hasAll bool
	// steps are done, such as "task 3".
	steps map[numbered]bool
	// changed has the files and definitions that were worked on, and doubted the words of the sentences that claim nothing.
	changed, doubted map[string]bool
}

// numbered is a step as people refer to it. Its noun is "" if it has only a number.
type numbered struct {
	noun   string
	number int
}

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	sentenceEnd = lazily(`[.!;](?:\s+|$)|\n`)
	doubt       = lazily(`(?i)n['’]t\b|\?|\b(?:not|no|none|never|yet|except|but|remain\w*|skip\w*|defer\w*|instead|will|would|should|can|could|` +
		`next|once|when|if|after|before|until|left|todo|pending|blocked|part(?:ial)?ly|mostly|ready|need\w*|unchanged)\b`)
	isDone  = lazily(`(?i)\b(?:done|completed?|finished|implemented|carried out)\b|[✅✓✔]`)
	ofSteps = lazily(`(?i)\b(?:steps?|tasks?|phases?|skip\w*|remain\w*|except)\b`)
	ofAll   = lazily(`(?i)\ball (?:of )?(?:the )?(?:\w+ )?(?:steps|tasks)(?: (?:in|of|from) the plan)?(?: are| have been)?(?: now)? (?:done|complete|finished|implemented)|` +
		`\b(?:completed|finished|implemented) all (?:of )?(?:the )?(?:\w+ )?(?:steps|tasks)(?: (?:in|of|from) the plan)?\W*$|` +
		`(?:^\W*|\b(?:I|I['’]ve|have|fully) )(?:implemented|carried out) the (?:whole |entire |full )?plan\W*$|\bthe plan (?:is|has been)(?: now)?(?: fully)? implemented\b`)
	someSteps  = lazily(`(?i)\b(step|task|phase)s? (\d{1,4}(?:(?:, and |, | and | to | through |\s?[-–]\s?)\d{1,4})*)(\.\d| (?:of|in) (?:step|task|phase))?`)
	someNumber = lazily(`(?i)(\d+)(?:\s?(?:[-–]|to|through)\s?(\d+))?`)
	workedOn   = lazily("(?i)\\b(?:added|created|wrote|updated|modified|edited|implemented|removed|deleted|renamed|moved) (?:(?:a|an|the|new) ){0,2}[*\\[]*`?([\\w./-]*\\w)")
	name       = lazily(`[\w./-]*\w`)
	titleStart = lazily(`^(?:(\pL+) )?(\d+)(\.\d)?`)
)

func readReport(message string) workReport {
	report := workReport{steps: map[numbered]bool{}, changed: map[string]bool{}, doubted: map[string]bool{}}
	hasException := false
	for _, sentence := range sentenceEnd().Split(message[:min(len(message), maxReportBytes)], -1) {
		if doubt().MatchString(sentence) {
			hasException = hasException || ofSteps().MatchString(sentence)
			for _, word := range name().FindAllString(sentence, -1) {
				report.doubted[path.Base(word)] = true
			}
			continue
		}
		for _, match := range workedOn().FindAllStringSubmatch(sentence, -1) {
			if !strings.Contains(sentence, "the plan") { // "Added `a.go` to the plan"
				report.changed[match[1]] = true
			}
		}
		if isDone().MatchString(sentence) {
			report.hasAll = report.hasAll || ofAll().MatchString(sentence)
			report.readSteps(sentence)
		}
	}
	report.hasAll = report.hasAll && !hasException
	return report
}

func (r workReport) readSteps(sentence string) {
	for _, list := range someSteps().FindAllStringSubmatch(sentence, -1) {
		if isPartOfAnother := list[3] != ""; isPartOfAnother { // "step 2.1", "step 2 of task 3"
			return
		}
		for _, ends := range someNumber().FindAllStringSubmatch(list[2], -1) {
			first, _ := strconv.Atoi(ends[1])
			last, _ := strconv.Atoi(cmp.Or(ends[2], ends[1]))
			for number := first; number <= min(last, doc.MaxSteps); number++ {
				r.steps[numbered{strings.ToLower(list[1]), number}] = true
			}
		}
	}
}

// positionsIn returns those of the steps that are said to be done. A step goes by the number in its title, and only without one by its position.
func (r workReport) positionsIn(steps []claim.Step) map[int]bool {
	known, count := make([]numbered, len(steps)), map[numbered]int{}
	for i, step := range steps {
		known[i] = numbered{number: i + 1}
		if start := titleStart().FindStringSubmatch(step.Title); start != nil {
			known[i].noun = strings.ToLower(start[1] + start[3]) // nothing that is read is the step "1.2"
			known[i].number, _ = strconv.Atoi(start[2])
		}
		count[known[i]]++
	}
	positions := map[int]bool{}
	for i, step := range known {
		isNamed := r.steps[step] || step.noun == "" && (r.steps[numbered{"step", step.number}] || r.steps[numbered{"task", step.number}])
		positions[i+1] = isNamed && count[step] == 1
	}
	return positions
}

// claims reports whether the agent says that it has worked on the very thing that a finding misses.
func (r workReport) claims(f verify.Finding) bool {
	if f.Symbol != "" {
		return r.changed[f.Symbol]
	}
	return r.changed[f.Path]
}

// admits reports whether the agent has told the user already, as in "`a.go` needed no change".
func (r workReport) admits(f verify.Finding) bool {
	return r.doubted[cmp.Or(f.Symbol, path.Base(f.Path))]
}
