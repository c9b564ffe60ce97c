package lang

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Topic is what a heading, or some other words, may be about. It is the name of a list.
type Topic string

// The topics.
const (
	OfToday  Topic = "heading-today"  // the code as it is
	OfChange Topic = "heading-change" // the code as it will be
	OfAside  Topic = "heading-aside"  // what is gone, only thought of, or not in the repository
	// OfUnplanned is work that is spoken of, and not to be done.
	OfUnplanned Topic = "heading-unplanned"
	// OfSecondThoughts is how a paragraph starts that takes back what was said before it.
	OfSecondThoughts Topic = "second-thoughts"
	OfSteps          Topic = "heading-steps"     // the plan's steps
	OfNoSteps        Topic = "heading-not-steps" // lists that only look like steps

	OfTaking   Topic = "takes"    // what a function is to be given
	OfOptional Topic = "optional" // a parameter that a call may leave out
	OfRequired Topic = "required" // one that it may not
	OfOnlyUse  Topic = "only-used"
	OfOnlyUser Topic = "only-user"
	OfNoUse    Topic = "unused"
	OfDefault  Topic = "defaults-to"
	// OfRepository says in which one a command runs, and OfThisRepository that it is the plan's own.
	OfRepository     Topic = "repository"
	OfThisRepository Topic = "this-repository"
	// OfOutdated is what a thing is called as it is removed.
	OfOutdated Topic = "outdated"
	// OfAfterwards and OfOutcome are for a sentence and for a heading that tell how things will be once the work is done.
	OfAfterwards Topic = "afterwards"
	OfOutcome    Topic = "heading-outcome"
	// OfPiece is what follows a name to say that only something within it is meant.
	OfPiece Topic = "piece"
	// OfDefining is what follows a name to say in so many words that its definition is at a place.
	OfDefining Topic = "defined-at"
	// OfBridge is what keeps old callers working, such as an alias.
	OfBridge Topic = "bridge"
)

// IsAbout reports whether a heading has one of the words of a topic.
func (l Lexicon) IsAbout(heading string, topic Topic) bool {
	isBetweenWords := func(r rune) bool { return !unicode.IsLetter(r) && r != '&' }
	// Padded so, a whole word, the start and the end of the heading are all found as substrings.
	padded := "^ " + strings.Join(strings.FieldsFunc(strings.ToLower(heading), isBetweenWords), " ") + " $"
	isIn := func(word string) bool {
		stem, isStem := strings.CutSuffix(word, "*")
		if first, _ := utf8.DecodeRuneInString(word); IsUnspaced(first) || first == '^' || !strings.Contains(padded, stem) {
			return strings.Contains(padded, stem)
		}
		return strings.Contains(padded+" ", " "+stem+" ") || isStem && strings.Contains(padded, " "+stem)
	}
	for i, language := range l.languages {
		if (l.weights[i] > 1 || language.code == english) && slices.ContainsFunc(language.lists[string(topic)], isIn) {
			return true
		}
	}
	return false
}

// numbered returns the pattern of titles that start as a list's entries do, each with # for its number.
func numbered(list string) func() *regexp.Regexp {
	const number = `\s*#?(?:[A-Z]?\d+(?:\.\d+)*[a-z]?\b|[０-９]+|[一二三四五六七八九十]+|[A-Z]\s*(?:[:：.)—–-]|$))\s*`
	return sync.OnceValue(func() *regexp.Regexp {
		var forms []string
		for _, form := range List(list) {
			before, after, _ := strings.Cut(form, "#")
			forms = append(forms, "(?i:"+before+")"+number+"(?i:"+after+")")
		}
		return regexp.MustCompile(`^[^\pL\pN]*(?:\d+[.)]\s*)?(?:` + strings.Join(forms, "|") + `)`)
	})
}

// These match the start of a title such as "Step 2", "第二步" or "Phase 2", in any language.
var (
	StepNumber  = numbered("numbered-step")
	PhaseNumber = numbered("numbered-phase")
)

var lineForms = sync.OnceValue(func() []string { return List("numbered-lines") })

// LineWords returns how many bytes on each side of some numbers make them lines of a file, as in "lines 9-12" or "第 9 行". Those are
// none if they are no lines. mayCount says that the same words may give a number of lines.
func LineWords(before, after string) (lead, trail int, mayCount bool) {
	left, right := strings.TrimRight(before, " \n*~:："), strings.TrimLeft(after, " ")
	for _, form := range lineForms() {
		prefix, suffix, _ := strings.Cut(strings.Replace(form, "#-#", "#", 1), "#")
		start := len(left) - len(prefix)
		if start < 0 || !strings.EqualFold(left[start:], prefix) || !strings.HasPrefix(right, suffix) || prefix != "" && !endsWord(left, start) {
			continue
		}
		ownLead, ownTrail := 0, 0
		if prefix != "" {
			ownLead = len(before) - start
		}
		if suffix != "" {
			ownTrail = len(after) - len(right) + len(suffix)
		}
		if ownLead+ownTrail > lead+trail {
			lead, trail, mayCount = ownLead, ownTrail, strings.Contains(form, "#-#")
		}
	}
	return lead, trail, mayCount
}
