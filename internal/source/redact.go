package source

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
	"github.com/betterleaks/betterleaks/logging"
	engine "github.com/betterleaks/betterleaks/regexp"
	"github.com/betterleaks/betterleaks/regexp/re2"
	"github.com/betterleaks/betterleaks/sources"
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/rs/zerolog"
)

// Strictness chooses the rules that find credentials.
type Strictness string

// The choices.
const (
	Standard Strictness = "standard" // rules of high confidence only, so that ordinary code is untouched
	Strict   Strictness = "strict"   // also passwords in URLs and unbranded keys
)

const (
	rememberedScans = 100_000
	// A secret this long is hidden wherever it recurs in its file; a shorter one may be a common word.
	distinctiveSecret = 16
	maxRecurring      = 200
)

// Redactor finds credentials in text, and remembers what it found by blob id.
type Redactor struct {
	strictness Strictness
	detector   func() *detect.Detector
	scans      *lru.Cache[scanKey, []Span]
}

type scanKey struct {
	blob ObjectID
	kind string
}

// Detectors are costly to build and hold no findings, so a process shares them.
var (
	configureLibrary = sync.OnceFunc(func() {
		engine.SetEngine(re2.RE2{})
		logging.Logger = zerolog.Nop() // it would log what it finds
	})
	standardDetector = sync.OnceValue(func() *detect.Detector { return newDetector(Standard) })
	strictDetector   = sync.OnceValue(func() *detect.Detector { return newDetector(Strict) })
)

// NewRedactor returns a redactor. Its rules are loaded on first use.
func NewRedactor(strictness Strictness) *Redactor {
	scans, _ := lru.New[scanKey, []Span](rememberedScans)
	if strictness == Strict {
		return &Redactor{Strict, strictDetector, scans}
	}
	return &Redactor{Standard, standardDetector, scans}
}

func newDetector(strictness Strictness) *detect.Detector {
	configureLibrary()
	rules, err := config.Default()
	if err != nil {
		panic(fmt.Sprintf("the embedded redaction rules do not load: %v", err))
	}
	if strictness == Standard {
		// Dropping a rule's keywords stops it from running at all, but leaves it there as a component.
		for keyword, ids := range rules.KeywordToRules {
			rules.KeywordToRules[keyword] = slices.DeleteFunc(ids, func(id string) bool { return rules.Rules[id].Confidence != "high" })
		}
		maps.DeleteFunc(rules.Keywords, func(keyword string, _ struct{}) bool { return len(rules.KeywordToRules[keyword]) == 0 })
	}
	detector := detect.NewDetectorContext(context.Background(), rules, detect.ValidationOptions{})
	detector.IgnoreGitleaksAllow = true
	return detector
}

// Rules identifies what the redactor hides, for whatever stores redacted text.
func (r *Redactor) Rules() string {
	return fmt.Sprintf("%s %x", r.strictness, sha256.Sum256([]byte(config.DefaultConfig)))
}

// Warm loads the rules and their engine, so that the first read need not wait for that.
func (r *Redactor) Warm() { r.Scan("", []byte("ghp_ -----begin akia")) }

// Open applies every rule for a file's bytes, which the caller has checked against id.
func (r *Redactor) Open(file string, id ObjectID, blob []byte) (*Text, error) {
	if err := RefuseSecret(file); err != nil {
		return nil, err
	}
	decoded, err := Decode(file, blob)
	if err != nil {
		return nil, err
	}
	key := scanKey{id, fileKind(file)}
	secrets, known := r.scans.Get(key)
	if !known {
		secrets = r.Scan(file, decoded.Text)
		r.scans.Add(key, secrets)
	}
	return NewText(id, decoded, secrets), nil
}

// Redact returns prose, such as a commit message, with its credentials hidden.
func (r *Redactor) Redact(text string) string {
	return string(Hide([]byte(text), r.Scan("", []byte(text))))
}

// fileKind is as much of a name as the rules see, so that moving a file does not change what is hidden.
func fileKind(file string) string {
	name := strings.ToLower(Base(file))
	if name == "nuget.config" {
		return name
	}
	return "file" + path.Ext(name)
}

// keyMaterial tells a private key from code that merely names a key's header and footer.
var keyMaterial = regexp.MustCompile(`[A-Za-z0-9+/]{40}`)

// Scan returns where the credentials are in the whole text of a file, in order and not overlapping.
func (r *Redactor) Scan(file string, text []byte) []Span {
	raw := string(text)
	fragment := sources.Fragment{Raw: raw}
	fragment.SetAttr(sources.AttrPath, fileKind(file))
	findings := r.detector().Detect(fragment) //nolint:staticcheck // its successor keeps findings in the shared detector
	if len(findings) == 0 {
		return nil
	}
	found := locator{text: raw, lineStarts: []int{0}, recurring: map[string]bool{}}
	for line := range strings.Lines(raw) {
		found.lineStarts = append(found.lineStarts, found.lineStarts[len(found.lineStarts)-1]+len(line))
	}
	for _, finding := range findings {
		if finding.RuleID == "private-key" && !keyMaterial.MatchString(finding.Secret) {
			continue
		}
		found.add(finding.StartLine, finding.EndLine, finding.Match, finding.Secret)
		for _, set := range finding.ComponentSets {
			for _, part := range set.Components {
				found.add(part.StartLine, part.EndLine, part.Match, part.Secret)
			}
		}
	}
	return mergeSpans(found.spans)
}

// locator turns findings into spans.
type locator struct {
	text       string
	lineStarts []int
	recurring  map[string]bool
	spans      []Span
}

func (l *locator) add(startLine, endLine int, match, secret string) {
	switch {
	case secret == "" || l.recurring[secret]:
	case len(secret) >= distinctiveSecret && len(l.recurring) < maxRecurring:
		l.recurring[secret] = true
		l.mark(Span{0, len(l.text)}, secret, secret)
	default:
		last := len(l.lineStarts) - 1
		lines := Span{l.lineStarts[min(max(startLine-1, 0), last)], l.lineStarts[min(endLine+1, last)]}
		if !l.mark(lines, match, secret) {
			l.mark(Span{0, len(l.text)}, secret, secret)
		}
	}
}

// mark records secret in every occurrence of match within the region, and reports whether there was one.
func (l *locator) mark(region Span, match, secret string) bool {
	before, within := len(l.spans), strings.LastIndex(match, secret)
	for at := region.Start; within >= 0; {
		i := strings.Index(l.text[at:region.End], match)
		if i < 0 {
			break
		}
		l.spans = append(l.spans, Span{at + i + within, at + i + within + len(secret)})
		at += i + len(match)
	}
	return len(l.spans) > before
}

func mergeSpans(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	var merged []Span
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}
