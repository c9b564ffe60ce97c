// Package redact finds the credentials in source and prose. It alone imports the library of rules, which is large.
package redact

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/betterleaks/betterleaks/config"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// Strictness chooses the rules that find credentials.
type Strictness string

// The choices.
const (
	Standard Strictness = "standard" // rules of high confidence, and passwords in URLs, so that ordinary code is untouched
	Strict   Strictness = "strict"   // also other passwords and unbranded keys
)

const (
	rememberedScans = 100_000
	// ownRules changes whenever our own part in finding credentials does.
	ownRules = 4
)

// Redactor finds credentials in text, and remembers what it found by blob id.
type Redactor struct {
	strictness Strictness
	rules      func() *ruleSet
	scans      *lru.Cache[scanKey, []source.Span]
}

type scanKey struct {
	blob source.ObjectID
	kind string
}

// New returns a redactor. Its rules are loaded on first use.
func New(strictness Strictness) *Redactor {
	scans, _ := lru.New[scanKey, []source.Span](rememberedScans)
	if strictness == Strict {
		return &Redactor{Strict, strictRules, scans}
	}
	return &Redactor{Standard, standardRules, scans}
}

// Rules identifies what the redactor hides, for whatever stores redacted text.
func (r *Redactor) Rules() string {
	return fmt.Sprintf("%s %d %x", r.strictness, ownRules, sha256.Sum256([]byte(config.DefaultConfig)))
}

// Warm loads the rules and their engine, so that the first read need not wait for that.
func (r *Redactor) Warm() {
	r.Scan("", []byte("ghp_ -----begin akia"))
	r.rules().judge()
}

// Load is the part of Warm that any scan needs.
func (r *Redactor) Load() { r.rules() }

// Open applies every rule for a file's bytes, which the caller has checked against id.
func (r *Redactor) Open(file string, id source.ObjectID, blob []byte) (*source.Text, error) {
	if err := source.RefuseSecret(file); err != nil {
		return nil, err
	}
	decoded, err := source.Decode(file, blob)
	if err != nil {
		return nil, err
	}
	key := scanKey{id, FileKind(file)}
	secrets, known := r.scans.Get(key)
	if !known {
		secrets = r.Scan(file, decoded.Text)
		r.scans.Add(key, secrets)
	}
	return source.NewText(id, decoded, secrets), nil
}

// Redact returns prose, such as a commit message, with its credentials hidden.
func (r *Redactor) Redact(text string) string {
	return string(source.Hide([]byte(text), r.Scan("", []byte(text))))
}

// FileKind is as much of a name as the rules see, so that moving a file does not change what is hidden.
func FileKind(file string) string {
	name := strings.ToLower(source.Base(file))
	if name == "nuget.config" {
		return name
	}
	return "file" + path.Ext(name)
}

// Scan returns where the credentials are in the whole text of a file, in order and not overlapping.
func (r *Redactor) Scan(file string, text []byte) []source.Span {
	passwords := append(urlPasswords(text), dsnPasswords(text)...)
	return mergeSpans(slices.Concat(r.rules().scan(FileKind(file), text), passwords, recurrences(text, passwords)))
}

func mergeSpans(spans []source.Span) []source.Span {
	slices.SortFunc(spans, func(a, b source.Span) int { return a.Start - b.Start })
	var merged []source.Span
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}
