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

// workReport is what an agent's last message says of its work. Only plain English counts, and a clause with any doubt in it claims nothing.
type workReport struct {
	// hasAll says that the whole plan is done.
	hasAll bool
	// steps are done, such as "task 3".
	steps map[numbered]bool
	// changed has the files and definitions that were worked on, and denied the words of the sentences that say what was not.
	changed, denied map[string]bool
}

// numbered is a step as people refer to it. Its noun is "" if it has only a number.
type numbered struct {
	noun   string
	number int
}

// lazily compiles a pattern, in any case, when it is first used.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) })
}

// The parts of the patterns below.
const (
	denialWords = `n['’]t\b|\b(?:not|no|none|never|yet|except|remain\w*|skip\w*|defer\w*|instead|left|todo|pending|blocked|failed|open|unchanged)\b`
	isDone      = `[*_]*:?(?: (?:is|are|has|have|been|was|were|now|all|both|fully))* [*_]*(?:done|completed?|finished|implemented)\b`
	hasDone     = `\b(?:completed|finished|implemented|carried out) [*_]*`
	stepList    = `\b(step|task|phase)s? (\d{1,4}(?:(?:, and |, | and | to | through |[-–])\d{1,4})*)`
	allSteps    = `\ball (?:of )?(?:the )?(?:\w+ )?(?:steps|tasks)(?: (?:in|of|from) the plan)?`
	oneName     = "[*\\[]*`?[\\w./-]*\\w(?:\\(\\))?`?[*\\]]*"
)

var (
	sentenceEnd = lazily(`[.!;](?:\s+|$)|\n`)
	clauseEnd   = lazily(`(?:,| and| but| so) (?:the|it|I|we|you|so|but|which|with|moving|now|then)\b|, and [a-z]| [·—] `)
	denial      = lazily(denialWords)
	doubt       = lazily(denialWords + `|\?|\b(?:will|would|should|can|could|once|when|if|after|before|until|part(?:ial)?ly|mostly|need\w*)\b`)
	// exception is what a denial may be of, and so take "all steps" back.
	exception = lazily(`\b(?:step|task|phase)s? (?:\d|remain|(?:are |is )?left)|\b(?:remaining|skipped|other|last|optional|one|two) (?:step|task)|\bexcept\b`)
	ofAll     = lazily(`(?:` + allSteps + isDone + `|` + hasDone + allSteps + `|` + hasDone + `the (?:whole |entire |full )?plan|` +
		`\bthe plan (?:is|has been)(?: now)?(?: fully)? implemented)(?: successfully| and \w.*|:.*)?\W*$`)
	ofSteps = []func() *regexp.Regexp{
		lazily(stepList + isDone),
		lazily(`(?:` + hasDone + `|[✅✓✔]\W{0,5})` + stepList + `(?:$|[^.\w]|\.\D)`),
		lazily(`^\W*` + stepList + `(?:[^.\w][^⏳⬜❌]*)?[✅✓✔]\W*(?:done|complete)?\W*$`),
	}
	// partOfAStep is what is said of less than one.
	partOfAStep = lazily(`\d (?:of|in) (?:step|task|phase) \d`)
	someNumber  = lazily(`(\d+)(?:\s?(?:[-–]|to|through)\s?(\d+))?`)
	workedOn    = lazily(`\b(?:added|created|wrote|updated|modified|edited|implemented|removed|deleted|renamed|moved) (?:(?:a|an|the|new) ){0,2}` +
		`(` + oneName + `(?:(?:, and |, | and )` + oneName + `)*)`)
	name       = lazily(`[\w./-]*\w`)
	titleStart = lazily(`^(?:(\pL+) )?(\d+)(\.\d)?`)
)

func readReport(message string) workReport {
	report := workReport{steps: map[numbered]bool{}, changed: map[string]bool{}, denied: map[string]bool{}}
	hasException := false
	for _, sentence := range sentenceEnd().Split(message[:min(len(message), maxReportBytes)], -1) {
		if denial().MatchString(sentence) {
			hasException = hasException || exception().MatchString(sentence)
			for _, word := range name().FindAllString(sentence, -1) {
				report.denied[path.Base(word)] = true
			}
		}
		for _, clause := range clauseEnd().Split(sentence, -1) {
			if doubt().MatchString(clause) { // which may reach into the clauses that follow
				break
			}
			report.readClause(clause)
		}
	}
	report.hasAll = report.hasAll && !hasException
	return report
}

func (r *workReport) readClause(clause string) {
	r.hasAll = r.hasAll || ofAll().MatchString(clause)
	for _, match := range workedOn().FindAllStringSubmatch(clause, -1) {
		for _, each := range name().FindAllString(match[1], -1) {
			r.changed[each] = !strings.Contains(clause, "the plan") // "Added `a.go` to the plan"
		}
	}
	if partOfAStep().MatchString(clause) {
		return
	}
	for _, pattern := range ofSteps {
		for _, list := range pattern().FindAllStringSubmatch(clause, -1) {
			r.readSteps(strings.ToLower(list[1]), list[2])
		}
	}
}

func (r *workReport) readSteps(noun, list string) {
	for _, ends := range someNumber().FindAllStringSubmatch(list, -1) {
		first, _ := strconv.Atoi(ends[1])
		last, _ := strconv.Atoi(cmp.Or(ends[2], ends[1]))
		for number := first; number <= min(last, doc.MaxSteps); number++ {
			r.steps[numbered{noun, number}] = true
		}
	}
}

func (r *workReport) isEmpty() bool { return !r.hasAll && len(r.steps)+len(r.changed) == 0 }

// positionsIn returns those of the steps that are said to be done. A step goes by the number in its title, and only without one by its position.
func (r *workReport) positionsIn(steps []claim.Step) map[int]bool {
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

// claims reports whether the agent says that it has done all, or has worked on the very thing that a finding misses.
func (r *workReport) claims(f verify.Finding) bool {
	return r.hasAll || r.changed[cmp.Or(f.Symbol, f.Path)]
}

// admits reports whether the agent has told the user already, as in "`a.go` needed no change".
func (r *workReport) admits(f verify.Finding) bool {
	return r.denied[cmp.Or(f.Symbol, path.Base(f.Path))]
}
