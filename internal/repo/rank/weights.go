package rank

import (
	"github.com/groundplan/groundplan/internal/repo/filekind"
)

// The package comment says what the weights are tuned on, and how to measure a change to them.

// The words of a query.
const (
	compoundWeight  = 1.0 // a whole identifier
	pairWeight      = 0.3 // two neighbouring words, read as an identifier
	fillerWeight    = 0.1 // a word such as "the" or "fix"
	titleWeight     = 2.0 // added for a word of the first line
	querySaturation = 4.0 // BM25's k3
	titleNameWeight = 2.0 // added for an identifier of the first line
	plainNameWeight = 0.3 // an identifier that may be just a word
)

// zoneWeights is what one use of a word counts for, by where it stands.
var zoneWeights = [...]float64{title: 1, prose: 1, code: 0.5, frame: 0.3, failure: 1}

// The words of a file.
const (
	saturation       = 3.0  // BM25's k1
	lengthBias       = 0.65 // BM25's b
	definitionWeight = 3.0  // occurrences that one definition is worth
	nameWeight       = 1.3  // added, unsaturated, for a word of the file's name
	folderWeight     = 0.3  // likewise for its folders and extension
	sizeBias         = 0.02 // exponent: larger files are more often the place to work
)

// The words of a passage.
const (
	passageSaturation = 1.2   // BM25's k1
	passageLengthBias = 0.5   // BM25's b
	passageWords      = 150.0 // the length that counts as ordinary
	leastSymbolShare  = 0.6   // of the best definition's score, for another to be shown
)

// The evidence that is fused. The best score for the words of a whole file counts as 1.
const (
	passageWeight     = 0.6  // the best passage
	definedNameWeight = 0.4  // at most, for defining what the query names
	nameSaturation    = 2.0  // the weight of names that earns half of that
	phraseWeight      = 0.4  // at most, for holding what the query quotes
	phraseSaturation  = 4.0  // the phrases that earn half of that
	pathWeight        = 0.7  // a file that is named by its path
	moduleWeight      = 0.25 // or by a dotted name
	frameWeight       = 0.6  // or by the deepest frame that is in the repository
	frameDecay        = 0.5  // how fast that falls for the files of outer frames
)

var (
	kindWeights = [...]float64{filekind.Code: 1, filekind.Test: 0.85, filekind.Example: 0.6, filekind.Prose: 0.4, filekind.Derived: 0.2}
	// The code in a report resembles tests and examples, but the fault is seldom in them.
	reportKindWeights = [...]float64{
		filekind.Code: 1, filekind.Test: 0.45, filekind.Example: 0.45, filekind.Prose: 0.35, filekind.Derived: 0.2,
	}
)

func kindWeight(kind filekind.Kind, isReport bool) float64 {
	if isReport {
		return reportKindWeights[kind]
	}
	return kindWeights[kind]
}
