package step

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hbollon/go-edlib"

	"github.com/groundplan/groundplan/internal/check/lang"
)

const maxWords = 48

var (
	word     = regexp.MustCompile(`[\pL_][\pL\pN_./-]*[\pL\pN_]|\p{Han}`)
	fileName = regexp.MustCompile(`^[\w-]{2,}(?:\.[a-z]\w*)+$`)
	// titleWord also takes numbers, single letters, signs such as < and ++, what parts phrases, and each Chinese character by itself.
	titleWord = regexp.MustCompile(`[<>=≤≥≠+#]+|!=|[,;:(—–，（]|\p{Han}|[^\p{Han}\PL]+'t\b|(?:[^\p{Han}\PL]|[\pN_])(?:[./-]*(?:[^\p{Han}\PL]|[\pN_]))*`)
	numbering = sync.OnceValue(func() *regexp.Regexp {
		named := lang.StepNumber().String() + `|` + lang.PhaseNumber().String()
		return regexp.MustCompile(`(?:` + named + `|^[^\pL\pN]*(?:T\d+\b|\d+(?:\.\d+)*[.):]?\s))[^\pL\pN]*`)
	})
	// asides say where in a file the work is, or repeat its verb. Correcting them does not change the work.
	asides = regexp.MustCompile(`(?:\b:|#l|\blines? )~?\d+(?:[-–]l?\d+)?|\((?:new|edit|delete)\)`)

	// commonWords are in too many steps to tell any apart.
	commonWords = strings.Fields("the an and or to of in on for with from by it its is that this up out into step task new edit delete " +
		"add update create modify change")
	// fillers come and go when a title is reworded, and so do openers, each of which begins a phrase.
	fillers = strings.Fields("a an the its new")
	openers = strings.Fields("of in on at for from by with using via including , ; : ( — – ， （")
	// turningWords make other work of a title that gains or loses them.
	turningWords = strings.Fields("and then also to off up down out back before after without except instead only again " +
		"no not never don't nicht kein pas não не 不 别 test spec doc documentation benchmark rollback remove")
	// actions say what is done to a thing. Each is as synonyms gives it.
	actions = strings.Fields("add remove change enable disable revert keep")
	// environments are where the same work is done once more.
	environments = strings.Fields("production prod staging development dev qa sandbox canary")
	// routineWords name what every part of a plan does, so they do not say which part a step belongs to.
	routineWords = strings.Fields("and to all any that it full whole run rerun test suite unit integration verify check confirm ensure " +
		"make sure pass fail failing failure fix commit push review lint build change add doc documentation readme.md changelog.md")
	// synonyms give each verb the one that stands for its meaning. Verbs that are not here mean only themselves.
	synonyms = firstOfEach(
		"add create implement write introduce define expose serve",
		"remove delete drop",
		"change update modify edit adjust",
		"verify check confirm ensure",
		"document describe",
		"to into",
	)
)

func firstOfEach(groups ...string) map[string]string {
	first := map[string]string{}
	for _, group := range groups {
		words := strings.Fields(group)
		for _, each := range words {
			first[each] = words[0]
		}
	}
	return first
}

// wordsOf returns the first distinct words of a text that say something, sorted.
func wordsOf(text string) []string {
	words := []string{}
	for _, found := range word.FindAllString(strings.ToLower(text), 4*maxWords) {
		found = strings.ToValidUTF8(found[:min(len(found), 100)], "")
		if len(words) < maxWords && !slices.Contains(commonWords, found) && !slices.Contains(words, found) {
			words = append(words, found)
		}
	}
	slices.Sort(words)
	return words
}

// gist is what a title says, word by word and without its number.
type gist struct {
	words []string
	// opensPhrase says of each word whether it may begin an addition. A word that joins the one before, as "index" does "table",
	// names another thing.
	opensPhrase []bool
}

// gistOf reads a title. A path gives its last name first, so that naming more of its folders only adds words after it.
func gistOf(title string) (g gist) {
	title = asides.ReplaceAllString(strings.ToLower(numbering().ReplaceAllString(title, "")), "")
	isOpen := false
	for _, found := range titleWord.FindAllString(title, -1) {
		parts := strings.Split(found, "/")
		for i, part := range slices.Backward(parts) {
			isOpen = isOpen || i < len(parts)-1 // a folder
			switch {
			case slices.Contains(openers, part):
				isOpen = true
			case !slices.Contains(fillers, part):
				g.words, g.opensPhrase = append(g.words, cmp.Or(synonyms[part], singular(part))), append(g.opensPhrase, isOpen)
				isOpen = false
			}
		}
	}
	return g
}

// actionsIn returns those that the beginning of a text names, sorted.
func actionsIn(text string) (found []string) {
	for _, each := range word.FindAllString(strings.ToLower(text), 4*maxWords) {
		if action := cmp.Or(synonyms[each], each); slices.Contains(actions, action) {
			found = append(found, action)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func singular(word string) string {
	if len(word) > 3 && !strings.HasSuffix(word, "ss") && !strings.Contains(word, ".") {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

// isRewording reports whether two gists are of the same work. They must agree on the verb and the start of its object, and
// one may only have a few more phrases than the other. A word in place of another, "invoices" for "orders", makes other work.
func isRewording(a, b gist) bool {
	const leadingWords = 2
	if len(a.words) > len(b.words) {
		a, b = b, a
	}
	left := a.words
	if len(left) == len(b.words) {
		return isRespelling(left, b.words)
	}
	if len(left) < leadingWords || len(b.words) > 2*len(left) || !slices.Equal(left[:leadingWords], b.words[:leadingWords]) {
		return false
	}
	isAdding := false
	for i, each := range b.words {
		switch {
		case len(left) > 0 && left[0] == each:
			left, isAdding = left[1:], false
		case slices.Contains(turningWords, each) || !isAdding && !b.opensPhrase[i]:
			return false
		default:
			isAdding = true
		}
	}
	return len(left) == 0
}

var longWord = regexp.MustCompile(`^[a-z]{7,}$`)

// isRespelling reports whether gists of one length differ only by a slip within one long word.
func isRespelling(a, b []string) bool {
	at := 0
	for at < len(a) && a[at] == b[at] {
		at++
	}
	return at < len(a) && slices.Equal(a[at+1:], b[at+1:]) && a[at][0] == b[at][0] &&
		longWord.MatchString(a[at]) && longWord.MatchString(b[at]) && edlib.OSADamerauLevenshteinDistance(a[at], b[at]) == 1
}

// isParticular reports whether a gist says which work it is without the help of its heading, as "Run the tests" does not.
func isParticular(gist []string) bool {
	const enoughWords = 4
	telling := slices.DeleteFunc(slices.Clone(gist), func(each string) bool { return slices.Contains(routineWords, each) })
	return len(telling) >= enoughWords || len(filesAmong(telling)) > 0
}

// filesAmong returns the last names of those words that are files, sorted.
func filesAmong(words []string) (files []string) {
	for _, each := range words {
		if name := path.Base(each); fileName.MatchString(name) {
			files = append(files, name)
		}
	}
	slices.Sort(files)
	return files
}

// inCommon counts the words that two sorted lists both have.
func inCommon(a, b []string) (count int) {
	for len(a) > 0 && len(b) > 0 {
		order := strings.Compare(a[0], b[0])
		if order == 0 {
			count++
		}
		if order <= 0 {
			a = a[1:]
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	return count
}

// listWords say that steps follow, and nothing of what they are about.
var listWords = strings.Fields("steps tasks todo todos to-do implementation plan work items changes")

// sectionOf returns the words by which a place in a plan is known, given the headings and groups that enclose it. A heading's
// number counts only if it says nothing else, since phases are renumbered.
func sectionOf(titles []string) []string {
	var text strings.Builder
	for _, title := range slices.Backward(titles) { // the nearest first, should there be too many words
		said := numbering().ReplaceAllString(title, "")
		if !word.MatchString(said) {
			said = strings.Join(strings.Fields(title), "-")
		}
		text.WriteString(said + "\n")
	}
	return slices.DeleteFunc(wordsOf(text.String()), func(each string) bool { return slices.Contains(listWords, each) })
}
