package citation

import "strings"

// Omission is a file that exists, and that a plan does not account for.
type Omission struct {
	Path string `json:"path"`
	// Line is one of that file's.
	Line int `json:"line,omitempty"`
	// Symbol is the definition that the file depends on, as the plan writes it.
	Symbol string `json:"symbol,omitempty"`
	// Certain says that the plan breaks a use that is there. Any other file only tends to change in such work.
	Certain bool `json:"certain"`
	// Reason is a sentence or two that start with "It".
	Reason string `json:"reason"`
	// PlanLine is the line of the plan that gives rise to it.
	PlanLine int `json:"planLine,omitempty"`
}

// Target returns the omission's file and line.
func (o Omission) Target() Target { return Target{o.Path, o.Line, o.Line} }

// Sentence gives the reason, with the file in the place of "It".
func (o Omission) Sentence() string {
	return Code(o.Target().String()) + strings.TrimPrefix(o.Reason, "It")
}

// LeftOut is what a plan does not account for.
type LeftOut struct {
	// Omissions has the surest first.
	Omissions []Omission `json:"omissions"`
	// OmissionsTruncated says that there may be more certain ones. A diagnostic says of what.
	OmissionsTruncated bool `json:"omissionsTruncated,omitempty"`
	// WithoutHistory says that the commit's history was not at hand, so that nothing is known of what usually changes together.
	WithoutHistory bool `json:"withoutHistory,omitempty"`
}

// How a report speaks of what is left out.
const (
	LeftOutHeading = "The plan does not name these files. Name each, even to say that it stays as it is."
	MayBeMore      = "Not all the uses of what the plan changes were searched for, so it may break more files."
	NoHistory      = "This was checked without the repository's history, which says what usually changes together."
)

// Caveats returns a sentence for each thing that the omissions may lack.
func (l LeftOut) Caveats() (sentences []string) {
	if l.OmissionsTruncated {
		sentences = append(sentences, MayBeMore)
	}
	if l.WithoutHistory {
		sentences = append(sentences, NoHistory)
	}
	return sentences
}
