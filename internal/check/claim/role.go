package claim

// Role is what a plan says that a name does at its place. A correction must lead to a place where it does the same.
type Role uint8

// The roles.
const (
	Unstated   Role = iota
	Definition      // `save` is defined in a.go:12
	Use             // the `save` call (a.go:12)
	Import          // the import of `save` (a.go:3)
	Part            // the check in `save` (a.go:12), which is some lines within the definition
)

const useOfName = `calls?|callers?|call ?sites?|uses?|users?|usages?|invocations?|references?`

// These are held against the words before a name, those after it, and those between it and its place.
var (
	useBefore  = pattern(`\b(?:`, useOfName, `) (?:to|of) $`)
	useAfter   = pattern(`^\)? ?(?:(?:call|callers?|usage|invocation|reference)\b|calls (?:in|at|on)\b|(?:is )?(?:called|used) here\b)`)
	useBetween = pattern(`\b(?:`, useOfName, `|called|invoked|used|set)\b`)
	// addsUse asks for a use that is not there yet, so the place is where it is to go.
	addsUse = pattern(`\b(?:add|insert|put|place|make)(?: \w+){0,2} (?:`, useOfName, `|imports?) (?:to|of|for) $|`, opening, `(?:call|invoke|import) $`)

	importBefore  = pattern(`\bimports? (?:of |for )?$`)
	importAfter   = pattern(`^\)? ?import\b`)
	importBetween = pattern(`\bimport(?:s|ed)?\b`)

	partBefore  = pattern(`\b(?:in|inside|within|after|(?:top|start|end|bottom|body|rest|part) of)(?: the)? $`)
	partAfter   = pattern(`^(?:['’]s|(?:\w+ )?(?:block|branch|case|loop|body|check|switch|logic)\b)`)
	partBetween = pattern(`\b(?:in|inside|within)(?: the)?$`)

	definitionBetween = pattern(`\b(?:defin\w+|declar\w+|implement\w+|export\w+|lives?|located|is (?:in|at)|`,
		`function|method|class|struct|type|interface|constant)\b`)
)

// roleOf returns the role of the name at one index, at the place at the other.
func (p *passage) roleOf(name, place int) Role {
	before, after, between := p.before(p.atoms[name]), p.after(name), p.atoms[place].gap
	if place < name {
		between = p.after(place)
	}
	switch {
	case importBefore.MatchString(before), importAfter.MatchString(after), importBetween.MatchString(between):
		return Import
	case useBefore.MatchString(before), useAfter.MatchString(after), useBetween.MatchString(between):
		return Use
	case partBefore.MatchString(before), partAfter.MatchString(after), place < name && partBetween.MatchString(between):
		return Part
	case definitionBetween.MatchString(between):
		return Definition
	}
	return Unstated
}
