package redact

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
	"github.com/betterleaks/betterleaks/logging"
	engine "github.com/betterleaks/betterleaks/regexp"
	"github.com/betterleaks/betterleaks/regexp/re2"
	"github.com/betterleaks/betterleaks/report"
	"github.com/betterleaks/betterleaks/sources"
	"github.com/rs/zerolog"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// privateKeyRule is the library's rule that privateKeys stands in for.
const privateKeyRule = "private-key"

// ruleSet is the library's rules at one strictness.
type ruleSet struct {
	byID map[string]config.Rule
	// judge applies the rules in full: patterns, filters, and the parts that must stand near each other.
	// It is built only once a pattern matches.
	judge    func() *detect.Detector
	keywords *keywords
	sieves   map[string]func() sieve
}

// Rule sets are costly to build and hold no findings, so a process shares them.
var (
	standardRules = sync.OnceValue(func() *ruleSet { return newRuleSet(Standard) })
	strictRules   = sync.OnceValue(func() *ruleSet { return newRuleSet(Strict) })
)

// The library has one engine for a whole process, and the first choice of it stands.
var libraryConfigured sync.Once

func configureLibrary(patterns engine.Engine) {
	libraryConfigured.Do(func() {
		engine.SetEngine(patterns)
		logging.Logger = zerolog.Nop() // it would log what it finds
	})
}

// PreferQuickStart is for a process that scans a few files and ends. Called before any scan, it has the rules run on Go's own engine.
// That finds the same. It is slower than RE2 on large texts, but RE2 takes some 400 ms to start.
func PreferQuickStart() { configureLibrary(engine.Stdlib{}) }

func newRuleSet(strictness Strictness) *ruleSet {
	configureLibrary(re2.RE2{})
	rules, err := config.Default()
	if err != nil {
		panic(fmt.Sprintf("the embedded redaction rules do not load: %v", err))
	}
	if strictness == Standard {
		silence(rules, func(id string) bool { return rules.Rules[id].Confidence != "high" })
	}
	keywords, sieves := newKeywords(rules), map[string]func() sieve{}
	for id, rule := range rules.Rules {
		sieves[id] = sync.OnceValue(func() sieve { return newSieve(rule.Regex.String()) })
	}
	silence(rules, func(id string) bool { return id == privateKeyRule })
	judge := sync.OnceValue(func() *detect.Detector { return newDetector(rules) })
	return &ruleSet{byID: rules.Rules, judge: judge, keywords: keywords, sieves: sieves}
}

// silence drops the keywords of some rules. That stops them from running, but leaves them there as parts of others.
func silence(rules *config.Config, unwanted func(id string) bool) {
	for keyword, ids := range rules.KeywordToRules {
		rules.KeywordToRules[keyword] = slices.DeleteFunc(slices.Clone(ids), unwanted)
	}
	maps.DeleteFunc(rules.Keywords, func(keyword string, _ struct{}) bool { return len(rules.KeywordToRules[keyword]) == 0 })
}

func newDetector(rules *config.Config) *detect.Detector {
	detector := detect.NewDetectorContext(context.Background(), rules, detect.ValidationOptions{})
	detector.IgnoreGitleaksAllow = true
	return detector
}

func findings(detector *detect.Detector, kind, text string) []report.Finding {
	fragment := sources.Fragment{Raw: text}
	fragment.SetAttr(sources.AttrPath, kind)
	return detector.Detect(fragment) //nolint:staticcheck // its successor keeps findings in the shared detector
}

// scan returns the credentials in a text from a kind of file, in any order.
func (r *ruleSet) scan(kind string, raw []byte) []source.Span {
	triggered := slices.DeleteFunc(r.keywords.rulesFor(raw), func(id string) bool { return r.byID[id].SkipReport || r.byID[id].Regex == nil })
	if len(triggered) == 0 {
		return nil
	}
	text, toSift := string(raw), newSifted(raw)
	var (
		keys  []source.Span
		found = candidates{text: text, rules: r}
	)
	for _, id := range triggered {
		switch rule := r.byID[id]; {
		case rule.RuleID == privateKeyRule:
			keys = privateKeys(text)
		case rule.Path == nil || rule.Path.MatchString(kind):
			if kept := r.sieves[rule.RuleID]().keep(toSift); len(kept) == len(raw) || len(kept) > 0 && rule.Regex.MatchString(string(kept)) {
				found.add(rule)
			}
		}
	}
	if len(found.whole) == 0 {
		return keys
	}
	located := newLocator(text)
	if found.tooManyToJudge(located.lineStarts) {
		found.takeAtFaceValue(located)
		return append(keys, located.spans...)
	}
	for _, finding := range findings(r.judge(), kind, text) {
		located.add(finding.StartLine, finding.EndLine, finding.Match, finding.Secret)
		for _, set := range finding.ComponentSets {
			for _, part := range set.Components {
				located.add(part.StartLine, part.EndLine, part.Match, part.Secret)
			}
		}
	}
	return append(keys, located.spans...)
}
