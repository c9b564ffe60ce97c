// Package setting reads values out of a repository's files: that of a constant, of a key in a file of settings, and the version of a
// dependency. It says whether a plan's word for one agrees. It does no I/O.
package setting

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	number = regexp.MustCompile(`^-?\d+(?:[_,]\d{3})*(?:\.\d+)?$`)
	// assigned is a line that ends by giving a name a literal.
	assigned = regexp.MustCompile(`(?:=|^#define \w+)\s*(-?[\d_.]+|[Tt]rue|[Ff]alse|"[^"\\]*"|'[^'\\]*')(?: as const)?\s*[;,]?\s*$`)
)

// Constant returns the literal that a line without comments gives to its name, or "" if it is anything else, such as a sum.
func Constant(line string) string {
	if match := assigned.FindStringSubmatch(strings.TrimSpace(line)); match != nil && strings.Count(line, "=") <= 1 {
		return match[1]
	}
	return ""
}

// unitFactors are those between units of one thing, as between seconds and milliseconds.
var unitFactors = []float64{60, 100, 1000, 1024, 3600, 60_000, 86_400, 1e6, 1 << 20, 3_600_000, 86_400_000, 1e9, 1 << 30}

// Differ reports whether two literals are of one kind, and not the same. A number that has a unit may be given in another.
func Differ(said, found string, hasUnit bool) bool {
	a, isNumber := asNumber(said)
	b, isNumberToo := asNumber(found)
	switch {
	case isNumber && isNumberToo:
		ratio := max(math.Abs(a), math.Abs(b)) / min(math.Abs(a), math.Abs(b))
		return a != b && (!hasUnit || !slices.ContainsFunc(unitFactors, func(factor float64) bool { return math.Abs(ratio/factor-1) < 0.001 }))
	case isTruth(said) && isTruth(found):
		return !strings.EqualFold(said, found)
	}
	return isQuoted(said) && !isNumberToo && !isTruth(found) && found != "" && strings.Trim(said, `"'`) != strings.Trim(found, `"'`) &&
		!strings.Contains(said, "...") && !strings.ContainsAny(said, "…<")
}

func asNumber(literal string) (float64, bool) {
	value, err := strconv.ParseFloat(strings.NewReplacer("_", "", ",", "").Replace(literal), 64)
	return value, err == nil && number.MatchString(literal)
}

func isTruth(literal string) bool {
	return strings.EqualFold(literal, "true") || strings.EqualFold(literal, "false")
}

func isQuoted(literal string) bool {
	return strings.HasPrefix(literal, `"`) || strings.HasPrefix(literal, "'")
}

var secretName = regexp.MustCompile(`(?i)pass|pwd|pin|secret|key|token|salt|seed|code|otp|auth|account|card`)

// MayBeShown reports whether a literal of the repository's can go into a message. No pattern knows every secret, so no string can.
func MayBeShown(name, literal string) bool {
	_, isNumber := asNumber(literal)
	return isTruth(literal) || isNumber && !secretName.MatchString(name)
}
