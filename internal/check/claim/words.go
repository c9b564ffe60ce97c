package claim

import (
	"strings"

	"github.com/groundplan/groundplan/internal/base/dfa"
)

// This file is the English of plans. Its patterns are held against words in lower case, without emphasis, and with
// placeholder in place of each atom.
const placeholder = "§"

const (
	creates  = `create|creates|creating|created|scaffold|generate|author`
	adds     = `add|adds|adding|write|introduce|introduces|implement|define|declare|extract|build|put|insert|append|expose|emit|register`
	modifies = `modify|modifies|modified|edit|update|updates|updated|change|extend|rewrite|refactor|patch|fix|adjust|simplify|rework|` +
		`replace|touch|tidy`
	deletes = `delete|deletes|deleted|remove|removes|removed|drop`
	moves   = `move|moves|moved|rename|renames|renamed|copy|split|port|relocate|migrate`
	// orders are the other verbs with which a step begins.
	orders = `use|call|pass|wire|make|set|store|return|import|export|wrap|switch|convert|handle|apply|ensure|include|thread|route|plumb|` +
		`hook|inject|attach|guard|gate|document|test|cover|assert|run|render|show|send|save|swap|merge|teach|allow|support|accept|` +
		`enable|disable|initialize|populate|track|validate|check|verify|confirm|keep|mock|stub|consolidate|inline|give|bump|mark`

	things = `functions?|funcs?|methods?|class(?:es)?|structs?|types?|interfaces?|helpers?|handlers?|hooks?|components?|constants?|consts?|` +
		`variables?|vars?|fields?|enums?|definitions?|declarations?|constructor|implementation|signature|logic|macro|trait|case|call|calls|` +
		`static|tests?|map|table|schema|property|prop|callback|middleware|reducer|selector|effect|loop|block|branch|switch|check|pattern|usage`
	files = `files?|packages?|modules?|director(?:y|ies)|dirs?|folders?|scripts?|tests?|components?|docs?|pages?|migrations?|crates?`
	// laterOrder is what stands before a second order in a sentence, as in "create a.go and update b.go".
	laterOrder = `(?:` + creates + `|` + adds + `|` + modifies + `|` + deletes + `|` + moves + `)\b.*(?:[,;]|\band|\bthen) (?:also )?`
	// opening is what may stand before the first word of an order.
	opening = `^(?:[-+>|]|\[[ x~]\]|\d+[.)]|\(?[a-z]\)|➕|⚠️|(?:step|task|phase) [\w.]+[:.]?|then|also|first|next|finally|now|and|\s)*`
)

func pattern(parts ...string) *dfa.Phrase { return dfa.NewPhrase(strings.Join(parts, "")) }

// What a sentence is.
var (
	// proposal is a sentence that asks for a change, or tells what will be.
	proposal = pattern(opening, `(?:(?:in|to|for|inside|after|before|at|from) [^,:]*[,:] ?|§[ §(),]*[:—–-] ?|[\w ]{1,24}: ?)?(?:also |then )?`,
		`(?:`, `create|scaffold|generate|add|write|introduce|implement|define|declare|extract|build|put|insert|append|expose|emit|register|`,
		`modify|edit|update|change|extend|rewrite|refactor|patch|fix|adjust|simplify|rework|replace|delete|remove|drop|move|rename|copy|split|`,
		`port|migrate|tidy|`, orders, `)\b|`,
		`\b(?:will|shall|should|must|would|could|needs?|gains?|becomes?|gets|new|now|instead|adds?|adding|added|introduc\w+|to be|`,
		`we'll|proposed?|planned|future|later|moves?|moved|renamed?|extract\w*|creat(?:e|es|ed|ing))\b`)
	speaksOfRemoval = pattern(`\b(?:delet|remov|drop|retir|obsole|discard|eliminat|purg)\w*|\b(?:rid of|rm|(?:go|goes) away|can go)\b`)
	// notEnglish is a sentence of which these patterns can tell nothing.
	notEnglish = pattern(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Cyrillic}]{2}`)
	// present is a sentence that says outright that it is about today's code.
	present = pattern(`\b(?:currently|today|at present|right now|already|existing|current)\b`)
	denial  = pattern(`\b(?:no|not|never|neither|nor|without|lacks?|missing|absent|none|isn't|doesn't|don't|aren't|won't|unlike|formerly|`,
		`previously|was|were|old|former)\b`)
	// hedge is a sentence whose paths need not exist.
	hedge = pattern(`\be\.?g\b|\b(?:for example|for instance|examples?|such as|something like|files like|imagine|suppose|`,
		`hypothetical|`,
		`if no|if (?:it |one |they |that |this |the \w+ |§ )?(?:exists?|is present|present|needed|necessary|any|not|does|absent|missing)|`,
		`or (?:similar|equivalent|wherever|a new|new|create|the (?:appropriate|equivalent|existing|relevant))|optional(?:ly)?|maybe|`,
		`possibly|likely|probably|might|may|tbd|(?:does|do) not (?:yet )?exist|doesn't (?:yet )?exist|no longer|not yet|`,
		`standard library|stdlib|was (?:deleted|removed|renamed|moved)|upstream|external|their|another (?:repo|project)\w*|`,
		`user's|at runtime|gitignored|generated|outputs?|writes?|written|produces?|emits?|saved?|stored|installed|installs?)\b`)
	// hedgesNext stands just before a path that need not exist, and says nothing of the others in its sentence.
	hedgesNext = pattern(`\b(?:no|not|instead of|rather than)$`)
	// introduces is the words before a name that the plan brings in.
	introduces = pattern(`\b(?:`, creates, `|`, adds, `|new|gains?|named|called|rename\w* .* (?:to|→|->)|with a|with an|`,
		`becomes?)\b[^.;]*$|(?:→|->|=>) ?$`)
	speaksOfMaking = pattern(`\b(?:`, creates, `|new|write|introduc\w+|extract\w*|split|will (?:live|contain|hold|be)|lives)\b`)
	approximate    = pattern(`(?:~|≈|\b(?:around|about|near|approx\w*\.?|roughly|after|before|above|below))[ (]*$`)
	saysCommit     = pattern(`\b(?:commits?|sha|revision)[ :(]*$`)
)

// How two atoms belong together, by the words between them.
var (
	listed = pattern(`^(?:,|,? ?(?:and|or|&)|/|\+|;)$`)
	// linesOfPath stands between a path and its lines, and linesBeforePath between lines and their path.
	linesOfPath     = pattern(`^[,:—–-]? ?[(\[]?(?:(?:at|on|around|near|about|approx\w*\.?|roughly|currently|see|after|before) ?)*~?$`)
	linesBeforePath = pattern(`^\)? ?(?:of|in|from)(?: the file)?$`)
	// nameBeforePlace stands between a name and where it is.
	nameBeforePlace = pattern(`^(?:(?:\w+ )?(?:`, things, `) ?)?(?:(?:,? ?(?:which|that) )?(?:is |are )?(?:currently |already )?`,
		`(?:(?:defined|declared|implemented|located|found|lives?|used|called|set|exists?|exported) )?(?:in|at|from|inside|within|on|`,
		`around|near)|, (?:defined|declared|implemented) (?:in|at)|is an? (?:`, things, `) (?:defined )?(?:in|at)|`,
		`[(\[](?:(?:defined |declared |currently )?(?:in|at|see|from|around|near) ?)?)(?: the file)? ?[(\[~]*$`)
	// placeBeforeName stands between a place and a name that it has.
	placeBeforeName = pattern(`^\)? ?(?:'s|’s|(?:[—–:→-] ?)?(?:(?:currently|already|also|which|that) )*`,
		`(?:defines|declares|has|contains|exposes|exports|implements|holds|provides|calls|uses|imports|is where|is))(?: (?:the|a|an|`,
		`its))?(?: (?:`, things, `))?$`)
	// besides is punctuation alone, which ties a name to a place less surely.
	besides = pattern(`^\)? ?(?:[—–:→,|-]|\(|--)?(?: ?(?:the|in|inside|within|existing))?(?: ?(?:`, things, `))?$`)
	// placeBeforeCode stands between lines and a piece of them.
	placeBeforeCode = pattern(`^\)? ?(?:[—–:-] ?)?(?:currently |already |today )?(?:is|reads|says|has|does|contains)?:?$`)
	// objectOfChange is the words before a name that must be there to be changed.
	objectOfChange = pattern(opening, `(?:`, modifies, `|`, deletes, `|reuse|see|follow|mirror|read|locate|`,
		`find):? (?:the )?(?:existing )?(?:(?:`, things, `) )?$|`,
		`\b(?:existing|current) (?:(?:`, things, `) )?$`)
)

// What is meant to be done to a path.
var (
	// markAfter follows a path, as "(new)" does.
	markAfter = pattern(`^[)\]>]* ?(?:[(\[]|[—–:|-] ?)(new|create|created|to be created|to create|add|added|edit|edited|modify|`,
		`modified|update|updated|`,
		`change|changed|delete|deleted|remove|removed)(?: (?:(?:test |this )?file|package|module|directory|folder|script|component|`,
		`entirely))?(?:$|[)\],;:.|]| [—–-] )`)
	markUnsure = pattern(`^[)\]>]* ?[(\[](?:or |[^)\]]*\b(?:new|create)\b)|^ ?(?:is|as) (?:a )?new\b|^ ?(?:will be|to be|is|`,
		`gets) (?:created|added)`)
	// labelBefore is a word that says outright what happens to the paths after it.
	labelBefore = pattern(`(?:^|[.;,(\[|] ?|`, opening, `)(?:(?:`, files, `) (?:to (?:be )?)?)?(create|created|new|add|added|modify|`,
		`modified|edit|edited|update|`,
		`updated|change|changed|delete|deleted|remove|removed)(?: (?:(?:a|an|the|new|test|these|following) )*(?:`, files,
		`))?(?: at| in)?[\]:]* ?$`)
	newBefore = pattern(`\b(?:`, creates, `|new)\b(?: [\w-]+){0,4}(?: (?:at|in|under|as|called|named))?[:( ]*$|`,
		`\b(?:`, adds, `)(?: (?:a|an|the))?(?:(?: [\w-]+){0,2} (?:`, files, `))?(?:(?: [\w-]+){0,3} (?:at|as|called|named|under))?[:( ]*$|`,
		opening, `(?:tests?|test files?|unit tests?|fixtures?|docs?)(?: \w+)?: ?$`)
	// destination is the words before a path that something is moved or written to, which may or may not exist.
	destination = pattern(`\b(?:`, moves, `|`, creates, `|extract\w*|write|new|lives?|goes|go)\b.*(?:\b(?:to|into|as|in|under)|→|`,
		`->) ?$|(?:→|->|=>) ?$`)
	editBefore = pattern(opening, `(?:`, modifies, `|`, adds, `|`, deletes, `|wire|register|document)\b.*\b(?:in|to|from|into|inside|of) ?$|`,
		opening, `(?:`, laterOrder, `)?(?:`, modifies, `)(?: (?:the|existing|`, files, `))* ?$`)
	editAfter = pattern(`^\)?(?: ?\([^)]*\))? ?[,:—–-] ?(?:add|insert|append|modify|update|change|extend|replace|remove|delete|wire|`,
		`pass|rename)\b`)
	moveBefore = pattern(opening, `(?:move|rename):?(?: (?:the|`, files, `))* ?$`)
	// label is a heading, a column or a line that says what happens to the paths under it.
	label = pattern(`^(?:[\d.]+ )?(?:(?:`, files, `|paths?) (?:to (?:be )?)?)?(create|created|new|add|added|modify|modified|edit|`,
		`edited|update|updated|`,
		`change|changed|delete|deleted|remove|removed)(?: (?:\w+ )?(?:`, files, `|paths?))?(?: to (?:create|add)| entirely)?(?: \([^)]*\))? ?:?$`)
	mixedLabel = pattern(`\b(?:create|new|add)\w*(?: files?)? ?(?:/|or|and|&) ?(?:modif|updat|edit|chang|extend)|`,
		`\b(?:modif|updat|edit|chang|extend)\w*(?: files?)? ?(?:/|or|and|&) ?(?:create|new|add)`)
	fileLabel = pattern(opening, `(?:files?|location|path|where|target|implementation|modify|edit|update|in):? ?$`)
)

// What a section is about, by its heading.
var (
	sectionOfToday = pattern(`\b(?:current|today|existing|context|background|discover\w*|findings?|research|analysis|problem|root cause|`,
		`references?|evidence|as.is|how it works|status quo|investigation)\b`)
	// sectionOfElsewhere is of what is gone, what is only thought of, or what is not in the repository.
	sectionOfElsewhere = pattern(`\b(?:deleted|removed|old|former|previous|examples?|external|upstream|out of scope|non-goals?|`,
		`alternatives?|rejected|`,
		`future|deferred|follow-ups?|open questions?|prior art)\b`)
	sectionOfChange = pattern(`\b(?:tasks?|steps?|phases?|units?|implementation|changes?|design|proposed|proposal|solution|approach|`,
		`architecture|`,
		`technical details|desired|target|after|new|testing|tests?|acceptance|success|verification|chunk|milestone|requirements?|decisions?|`,
		`structure|future|scope|migration|rollout)\b|^u\d`)
)

// What a block of code is, by the words that lead to it.
var (
	// asksToFind is a step that shows the code to be changed. With "replace" and lines alone it may show what replaces them.
	asksToFind = pattern(opening, `(?:before|old|from|was|find|locate|remove|delete|(?:replace|change) (?:this|these|the following)|`,
		`change from)`,
		`(?: (?:this|these|the following))?(?: (?:code|lines?|block))?(?: ?\(?(?:at |in |around |near )?~?§[ ,§]*\)?)?:?$|\bfrom:$|`,
		`(?:`, opening, `|[,—–-] )(?:replace|change|remove|delete):$`)
	mayAskToFind = pattern(opening, `(?:replace|change)\b[^.]*§[ ,§)]*:$`)
	endsInVerb   = pattern(`\b(?:replace|change|remove|delete|from):$`)
	ordersChange = pattern(`\b(?:`, creates, `|`, adds, `|mirror\w*|model\w*)\b`)
	saysToday    = pattern(`(?:\b(?:current(?:ly)?|today|original|old|at present|right now|existing (?:code|implementation|version))|`,
		opening, `(?:the )?existing)\b[^.;]*$`)
	showsCode = pattern(`\b(?:is|are|reads?|has|have|does|do|says|contains?|defines?|declares?|returns?|calls?|looks? like|this|`,
		`here|in §|from §|at §)[ ,§]*:$`)
	leadsToChange = pattern(`\b(?:to|with|into|becomes?|after|new|add|insert|append|should|will|like so|follow\w*|instead|update|`,
		`replace \w+|change \w+|modify|extend|wrap|keep|example|simplified|roughly|pseudo\w*|conceptual\w*|sketch|flow|output|shape)\b`)
)

func intentOfWord(word string) Intent {
	word = strings.ToLower(word)
	switch {
	case strings.HasPrefix(word, "new"), strings.Contains(word, "creat"), strings.HasPrefix(word, "add"):
		return New
	case strings.HasPrefix(word, "delet"), strings.HasPrefix(word, "remov"):
		return Delete
	}
	return Edit
}

var emphasis = strings.NewReplacer("*", "", "__", "", "\u00a0", " ", "<br>", " ", "<br/>", " ", "](", "", "\\", "", "§", "")

// plain puts prose in the form that the patterns take.
func plain(prose string) string {
	if strings.ContainsAny(prose, "*_\u00a0<]\\§") {
		prose = emphasis.Replace(prose)
	}
	if prose = strings.ToLower(prose); strings.ContainsAny(prose, "\n\r\t") || strings.Contains(prose, "  ") {
		prose = strings.Join(strings.Fields(prose), " ")
	}
	return strings.Trim(prose, "_ ")
}
