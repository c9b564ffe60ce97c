package step

import (
	"slices"
	"strings"
)

// How much of their details two steps with one title must share to be the same, from 0 to 1, if each has words that the other
// lacks. A title that is not particular leaves it to the details to say which work it is.
const (
	alikeDetails         = 0.85
	alikeUnderParticular = 0.4
)

// likeness is what two steps are compared by.
type likeness struct {
	// title is the gist as one text, and section likewise the words of the step's place.
	title, section string
	gist           gist
	isParticular   bool
	// details are the words that are not in the title, and files those of them that name one. All of these are sorted.
	details, files, actions, sectionWords []string
}

func likenessOf(step Written) likeness {
	gist, inTitle := gistOf(step.Title), wordsOf(step.Title)
	details := slices.DeleteFunc(slices.Clone(step.Words), func(each string) bool { return slices.Contains(inTitle, each) })
	if len(gist.words) == 0 && len(details) == 0 { // "Step 1" alone has only its number
		gist.words, gist.opensPhrase = []string{step.Title}, []bool{false}
	}
	return likeness{
		title: strings.Join(gist.words, " "), gist: gist, isParticular: isParticular(gist.words),
		details: details, files: filesAmong(details), actions: step.Actions,
		section: strings.Join(step.Section, " "), sectionWords: step.Section,
	}
}

// score is 0 unless two steps could be the same work, wherever they stand. It is higher for the same title than for a
// rewording, and then for closer details.
func (a likeness) score(b likeness) float64 {
	titleScore := 3.0
	if a.title != b.title {
		if !isRewording(a.gist, b.gist) {
			return 0
		}
		titleScore = 1
	}
	if inCommon(a.actions, b.actions) < min(len(a.actions), len(b.actions)) { // one action has taken the place of another
		return 0
	}
	common, total := inCommon(a.details, b.details), len(a.details)+len(b.details)
	if total == 0 {
		return titleScore + 1
	}
	shared, needed := 2*float64(common)/float64(total), alikeDetails
	if a.isParticular && b.isParticular {
		needed = alikeUnderParticular
	}
	onlyGrewOrShrank := common == min(len(a.details), len(b.details)) && (common > 0 || a.title != "")
	isOnOtherFiles := len(a.files) > 0 && len(b.files) > 0 && inCommon(a.files, b.files) == 0
	if isOnOtherFiles || !onlyGrewOrShrank && shared < needed {
		return 0
	}
	return titleScore + shared
}

// pair is an earlier step and a written one that could be the same work, by their indexes.
type pair struct {
	old, now int
	score    float64
}

// matching finds which earlier step each written one is. When in doubt, a step is new: a state that is lost is seen and set
// again, while a "done" that passes to other work is believed.
type matching struct {
	old, now []likeness
	// inText counts the earlier steps that were in the text. Those after them are retired.
	inText int
	// origins has, for each written step, the index of the earlier one or -1. isTaken is by earlier step.
	origins []int
	isTaken []bool
	// wasSection and isSection hold the sections of the earlier text and of the present one.
	wasSection, isSection map[string]bool
}

// match returns, for each written step, the index of the earlier one that it is, or -1. The first few of those are in the text.
func match(earlier []Step, inText int, written []Written) []int {
	m := matching{
		inText: inText, origins: slices.Repeat([]int{-1}, len(written)), isTaken: make([]bool, len(earlier)),
		wasSection: map[string]bool{}, isSection: map[string]bool{},
	}
	for i, step := range earlier {
		m.old = append(m.old, likenessOf(step.Written))
		if i < inText {
			m.wasSection[m.old[i].section] = true
		}
	}
	var pairs []pair
	for now, step := range written {
		m.now = append(m.now, likenessOf(step))
		m.isSection[m.now[now].section] = true
		for old := range earlier {
			if score := m.now[now].score(m.old[old]); score > 0 {
				pairs = append(pairs, pair{old, now, score})
			}
		}
	}
	m.settle(pairs, m.stayed)
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return !inOneEnvironment(m.old[p.old], m.now[p.now]) })
	m.settle(pairs, m.movedAmong(pairs))
	m.settle(pairs, m.inRenamedSections())
	m.settle(pairs, m.cameBack)
	return m.origins
}

func (m *matching) stayed(p pair) bool {
	return p.old < m.inText && m.old[p.old].section == m.now[p.now].section
}

// inOneEnvironment reports whether the headings of two steps do not part them as "Staging" and "Production" do.
func inOneEnvironment(a, b likeness) bool {
	return !slices.ContainsFunc(environments, func(name string) bool {
		return slices.Contains(a.sectionWords, name) != slices.Contains(b.sectionWords, name)
	})
}

func (m *matching) cameBack(p pair) bool {
	old, now := m.old[p.old], m.now[p.now]
	return p.old >= m.inText && old.title == now.title && (old.section == now.section || old.isParticular && len(now.sectionWords) == 0)
}

// movedAmong allows a step another section if it says by itself which work it is, and neither text has another like it.
func (m *matching) movedAmong(pairs []pair) func(pair) bool {
	ofOld, ofNow := make([]int, len(m.old)), make([]int, len(m.now))
	for _, p := range pairs {
		if p.old < m.inText && m.old[p.old].title == m.now[p.now].title {
			ofOld[p.old]++
			ofNow[p.now]++
		}
	}
	return func(p pair) bool {
		return ofOld[p.old] == 1 && ofNow[p.now] == 1 && m.old[p.old].isParticular && m.old[p.old].title == m.now[p.now].title
	}
}

// inRenamedSections allows a step to pass from a section that is gone to one that is new, if that is the same one under another
// name: a particular step has gone the same way, or the name has only gained or lost words.
func (m *matching) inRenamedSections() func(pair) bool {
	renamed := map[[2]string]bool{}
	for now, old := range m.origins {
		if old >= 0 {
			renamed[[2]string{m.old[old].section, m.now[now].section}] = true
		}
	}
	return func(p pair) bool {
		old, now := m.old[p.old], m.now[p.now]
		if p.old >= m.inText || m.isSection[old.section] || m.wasSection[now.section] {
			return false
		}
		return renamed[[2]string{old.section, now.section}] ||
			inCommon(old.sectionWords, now.sectionWords) == min(len(old.sectionWords), len(now.sectionWords))
	}
}

// settle takes those of the allowed pairs that leave no doubt: each is the other's one best match or, among twins, they follow
// the same step.
func (m *matching) settle(pairs []pair, isAllowed func(pair) bool) {
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool { return !m.isFree(p) || !isAllowed(p) })
	ofOld, ofNow := m.takeClearPairs(pairs)
	for _, p := range pairs { // which are in the order of the written steps
		isBest := p.score == max(ofOld[p.old].score, ofNow[p.now].score)
		followsTheSame := p.now == 0 && p.old == 0 || p.now > 0 && p.old > 0 && m.origins[p.now-1] == p.old-1
		if m.isFree(p) && isBest && followsTheSame {
			m.take(p)
		}
	}
	m.takeClearPairs(pairs)
}

// best is the highest score that a step has in any pair, and in how many.
type best struct {
	score float64
	pairs int
}

func (b *best) add(score float64) {
	if score > b.score {
		*b = best{score: score}
	}
	if score == b.score {
		b.pairs++
	}
}

// takeClearPairs takes each pair whose steps have no other that is as good, and returns the best of each step.
func (m *matching) takeClearPairs(pairs []pair) (ofOld, ofNow []best) {
	ofOld, ofNow = make([]best, len(m.old)), make([]best, len(m.now))
	for _, p := range pairs {
		if m.isFree(p) {
			ofOld[p.old].add(p.score)
			ofNow[p.now].add(p.score)
		}
	}
	for _, p := range pairs {
		if alone := (best{p.score, 1}); m.isFree(p) && ofOld[p.old] == alone && ofNow[p.now] == alone {
			m.take(p)
		}
	}
	return ofOld, ofNow
}

func (m *matching) isFree(p pair) bool { return m.origins[p.now] < 0 && !m.isTaken[p.old] }

func (m *matching) take(p pair) { m.origins[p.now], m.isTaken[p.old] = p.old, true }
