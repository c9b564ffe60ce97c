package tool

import "github.com/groundplan/groundplan/internal/repo/source"

// waysAround name the tool or the argument that gets past an obstacle. The packages that read a repository know of neither.
var waysAround = map[source.Obstacle]string{
	source.NoSnapshot:        "get_file_contents still reads it.",
	source.URLCharacters:     "If the name really has one, use get_file_at; for lines, use startLine and endLine.",
	source.NotInWorkingTree:  "If it was committed, get_file_contents reads the plan's copy.",
	source.FolderBlamed:      "get_history takes a folder.",
	source.RefExpression:     "get_history shows each commit's parents.",
	source.UnknownRef:        "list_refs shows them.",
	source.NotAName:          "For a pattern or other text, use search_code.",
	source.UnknownDefinition: "find_symbol says where it looked, and what is near.",
	source.BrokenPattern:     "To search for the text as it is, leave regex off.",
	source.PatternSpansLines: "Use context to see the lines around.",
	source.FolderOutlined:    "get_file_contents lists them.",
	source.NotParsed:         "Read it, or use search_code.",
	source.NothingToRank:     "For symbols, use search_code.",
}

// miscalled is an error in a call's arguments, with the sentences that say which call would work.
type miscalled struct {
	error
	advice string
}

func (m miscalled) Unwrap() error { return m.error }

// advised is a refusal's message, with the way around its obstacle.
func advised(refusal *source.Refusal) string {
	if way, exists := waysAround[refusal.Obstacle]; exists {
		return refusal.Message + " " + way
	}
	return refusal.Message
}
