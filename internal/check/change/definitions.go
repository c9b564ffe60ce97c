package change

import (
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

const (
	// maxFilesRead bounds the files in which a plan's definitions are looked up.
	maxFilesRead = 200
	// MaxSought is how many names that are to go are looked for in the whole commit.
	MaxSought = 100
	// maxUsers is how many files are kept for each of those, and maxAllUsers for a whole plan.
	maxUsers, maxAllUsers = 500, 10_000
)

// file is what one has at the plan's commit.
type file struct {
	words       map[string]bool
	definitions map[string][]code.Definition
}

// definitions reads a plan's orders against the files that they may be about.
type definitions struct {
	*reading
	placeAt map[[2]int]*Place // by text and offset
	files   map[string]*file
	// isFirm has the paths that change, and whether they firmly do.
	isFirm map[string]bool
	// hasFirmSteps says that the steps give changes, and so have the last word on the names.
	hasFirmSteps bool
	sightings    map[string]symbol.Sighting
	usersKept    int
}

func (r *reading) readDefinitions() {
	d := definitions{reading: r, placeAt: map[[2]int]*Place{}, files: map[string]*file{}, isFirm: map[string]bool{}}
	d.sightings = map[string]symbol.Sighting{}
	for i, place := range r.places {
		if !place.IsFolder && !place.IsPattern && !place.IsAmbiguous {
			d.placeAt[[2]int{place.Text, place.Place.Start}] = &r.places[i]
		}
	}
	for _, planned := range r.changes {
		d.isFirm[planned.Path] = d.isFirm[planned.Path] || planned.Firm
		d.hasFirmSteps = d.hasFirmSteps || planned.Firm && planned.Position > 0
	}
	d.load()
	for _, order := range r.plan.Orders {
		switch order.Deed {
		case claim.Defines:
			d.addDefinition(order)
		case claim.Moves:
			d.addMove(order)
		default:
			d.addAlteration(order)
		}
	}
}

func (d *definitions) placesOf(order claim.Order) (places []*Place) {
	for _, offset := range order.Files {
		if place := d.placeAt[[2]int{order.Text, offset}]; place != nil {
			places = append(places, place)
		}
	}
	return places
}

// Sought returns the names of a plan that are to go, and that must be looked for in the whole commit. If there are too many,
// unsought is the first order that is left out.
func Sought(plan *claim.Plan) (sought []symbol.Sought, unsought *claim.Order) {
	for _, order := range plan.Orders {
		word := symbol.Sought{Word: order.Name.Word(), Files: maxUsers}
		isToGo := order.Deed == claim.Renames || order.Deed == claim.Moves || order.Deed != claim.Defines && len(order.Files) == 0
		if !isToGo || order.IsDoubted || slices.Contains(sought, word) {
			continue
		}
		if len(sought) == MaxSought {
			return sought, &order
		}
		sought = append(sought, word)
	}
	return sought, nil
}

// load reads the files that the orders may be about.
func (d *definitions) load() {
	var paths []string
	want := func(order claim.Order, path string) {
		switch _, isWanted := d.files[path]; {
		case isWanted || !claim.IsProgram(path):
		case len(paths) < maxFilesRead:
			d.files[path], paths = nil, append(paths, path)
		case d.cut == nil:
			d.cut = &Cut{order.At, maxFilesRead, "files with definitions"}
		}
	}
	for _, order := range d.plan.Orders {
		for _, place := range d.placesOf(order) {
			if place.Exists {
				want(order, place.Meant)
			}
		}
	}
	sought, _ := Sought(d.plan)
	for _, word := range sought {
		d.sightings[word.Word] = d.commit.Sighting(word.Word)
	}
	for _, order := range d.plan.Orders {
		for _, path := range d.likeliestDefiners(order.Name.Word()) {
			want(order, path)
		}
	}
	d.commit.Load(paths)
}

func (d *definitions) likeliestDefiners(word string) []string {
	files := d.sightings[word].Files
	return files[:min(len(files), 2)]
}

// fileAt returns a file that load asked for. Any other has nothing in it.
func (d *definitions) fileAt(path string) *file {
	known, isLoaded := d.files[path]
	if !isLoaded {
		return &file{}
	}
	if known == nil {
		text := code.Of(path, d.commit.Text(path))
		known = &file{code.WordSet(text), text.DefinitionsByName()}
		d.files[path] = known
	}
	return known
}

func plannedFor(order claim.Order, kind Kind, path string) Planned {
	planned := Planned{
		Change: Change{Kind: kind, Path: path, Symbol: order.Name.String(), To: order.To, Firm: !order.IsDoubted, Line: order.Line},
		Text:   order.Text, Offset: order.Offset, IsDefinition: order.IsDefinition, MayBeUse: order.MayBeUse,
	}
	if kind == Signature {
		planned.Reshaping = order.Reshaping
	}
	return planned
}

// addDefinition adds a name that is new, or the signature that a listing gives one that is not.
func (d *definitions) addDefinition(order claim.Order) {
	places, word := d.placesOf(order), order.Name.Word()
	planned := plannedFor(order, Define, "")
	for i, place := range places {
		isItsFile := i == 0 && order.IsFileSure
		if known := d.fileAt(place.Meant); order.IsCode && len(known.definitions[word]) > 0 {
			if isItsFile && isResignedIn(order, place.Meant, known.definitions[word]) {
				planned = plannedFor(order, Signature, place.Meant)
				planned.Firm = planned.Firm && d.isFirm[place.Meant] && d.plan.PositionOf(order.Text, order.Offset) > 0
				planned.Exists, planned.DefinedAt = true, known.definitions[word][0].Line
				d.add(planned)
			}
			return
		} else if known.words[word] && (isItsFile || !order.IsFileSure) {
			planned.Exists = slices.ContainsFunc(known.definitions[word], func(d code.Definition) bool { return d.IsOf(order.Name) })
			if !planned.Exists && !order.IsDefinition && len(order.Name.Qualifiers) == 0 || planned.Exists && order.IsDoubted {
				return // the plan adds a use of it
			}
		}
	}
	if len(places) > 0 && order.IsFileSure {
		planned.Path = places[0].Meant
	}
	isInCode := func(place *Place) bool {
		return claim.IsProgram(place.Meant) && filekind.OfPath(place.Meant) != filekind.Test
	}
	// Of what a test's file is to have, only a test that a sentence names is promised. The rest is how it is written.
	isTest := !order.IsCode && testName.MatchString(word) && claim.IsProgram(planned.Path) && filekind.OfPath(planned.Path) == filekind.Test
	if len(places) == 0 && !order.IsCode && !order.IsDefinition || !isTest && len(places) > 0 && !slices.ContainsFunc(places, isInCode) ||
		!isTest && planned.Path != "" && !isInCode(places[0]) {
		return
	}
	isPlaceFirm := func(place *Place) bool { return d.isFirm[place.Meant] }
	isInStep := d.plan.PositionOf(order.Text, order.Offset) > 0
	switch planned.Ground = "named"; {
	case standIn.MatchString(word):
		return
	case order.IsCode && (order.IsPrivate || !isInStep && planned.Path == ""):
		planned.Ground, planned.Firm = "detail-of-code", false
	case !order.IsCode && (!isInStep && d.hasFirmSteps || testDouble.MatchString(word) && !isTest):
		planned.Ground, planned.Firm = "passing-name", false
	case order.IsCode:
		planned.Ground = "code"
	}
	if order.IsCode && !order.IsDoubted && isInStep && planned.Path != "" && !d.plan.IsBackground(order.Text, order.Line) && !places[0].LeavesOpen() {
		d.confirmByCode(*places[0], order)
	}
	planned.Firm = planned.Firm && slices.ContainsFunc(places, isPlaceFirm) && !d.plan.IsBackground(order.Text, order.Line)
	d.add(planned)
}

// addMove adds the removal of a definition from the file that has it, and its addition to the one that it is to go to.
func (d *definitions) addMove(order claim.Order) {
	places := d.placesOf(order)
	to := slices.IndexFunc(places, func(p *Place) bool { return p.Before.Trim(lang.Article | lang.New | lang.File).Last().Is(lang.To) })
	hasIt := func(p *Place) bool { return len(d.fileAt(p.Meant).definitions[order.Name.Word()]) > 0 }
	// If the sentence says where it comes from, a namesake in another file is not meant.
	isMeant := to >= 0 && !hasIt(places[to]) && (len(places) == 1 || slices.ContainsFunc(places, hasIt))
	before := len(d.changes)
	if order.Deed = claim.Removes; isMeant {
		d.addAlteration(order)
	}
	if len(d.changes) > before {
		d.changes[before].IsMoved = true
		order.Deed, order.Files, order.IsFileSure = claim.Defines, []int{places[to].Place.Start}, true
		d.addDefinition(order)
	}
}

// confirmByCode makes a file's change firm in a step that gives new code for it, unless something speaks against that.
func (d *definitions) confirmByCode(place Place, order claim.Order) {
	planned := place.planned(Edit)
	if !place.Exists {
		planned.Kind = Create
	}
	planned.Position = d.plan.PositionOf(order.Text, order.Offset)
	at, isKnown := d.index[keyOf(planned)]
	if isKnown && d.changes[at].Ground == suggested && d.plan.PositionOf(place.Text, place.Place.Start) == planned.Position {
		d.changes[at].Firm, d.changes[at].Ground, d.isFirm[place.Meant] = true, "has-code", true
	}
}

// standIn is a name that stands for any.
var standIn = regexp.MustCompile(`^(?i:foo|bar|baz|xxx+)$`)

// testName is that of a function which a test runner finds by itself.
var testName = regexp.MustCompile(`^(?:Test[A-Z_]|test[A-Z_])`)

// testDouble is a name that tests have, whichever file its sentence seems to be about.
var testDouble = regexp.MustCompile(`(?i)^_*(?:fake|mock|stub|test)|fixture`)

// isResignedIn reports whether a listing gives a function more parameters than any definition of its name has, or takes away one that
// every call must give. A listing that only leaves out optional ones may be a sketch.
func isResignedIn(order claim.Order, path string, known []code.Definition) bool {
	isElided := slices.ContainsFunc(order.Parameters, func(p string) bool { return strings.HasSuffix(p, "...") || strings.Contains(p, "…") })
	fits := func(d code.Definition) bool {
		return d.Parameters == nil || len(d.Parameters) >= len(order.Parameters) &&
			len(code.SignatureOf(path, order.Parameters).Parameters) >= code.SignatureOf(path, d.Parameters).Required()
	}
	return order.Parameters != nil && !isElided && !slices.ContainsFunc(known, fits)
}

// addAlteration adds the removal, renaming or new signature of a definition that is there. It is in a file that the plan names beside
// it, or else in the one file that defines it.
func (d *definitions) addAlteration(order claim.Order) {
	word := order.Name.Word()
	lacksIt := func(path string) bool { return len(d.fileAt(path).definitions[word]) == 0 }
	isOfOtherType := func(path string) bool {
		return !slices.ContainsFunc(d.fileAt(path).definitions[word], func(known code.Definition) bool { return known.IsOf(order.Name) })
	}
	var paths []string
	for _, place := range d.placesOf(order) {
		paths = append(paths, place.Meant)
	}
	isNamed := len(paths) > 0 && !lacksIt(paths[0])
	if paths = slices.DeleteFunc(paths, lacksIt); len(paths) == 0 {
		paths = slices.DeleteFunc(slices.Clone(d.likeliestDefiners(word)), lacksIt)
	}
	if len(paths) > 1 && !isNamed {
		paths = slices.DeleteFunc(paths, isOfOtherType)
	}
	if len(paths) == 0 || len(paths) > 1 && !isNamed {
		return
	}
	planned := plannedFor(order, map[claim.Deed]Kind{claim.Removes: Remove, claim.Renames: Rename, claim.Resigns: Signature}[order.Deed], paths[0])
	known := d.fileAt(paths[0]).definitions[word]
	// A class has no parameters of its own, and languages differ in where its constructor is.
	if order.Deed == claim.Resigns && (known[0].Parameters == nil || order.Parameters != nil && slices.Equal(known[0].Parameters, order.Parameters) ||
		strings.Contains(known[0].Head, "class ")) {
		return
	}
	if order.Deed == claim.Renames {
		users := d.sightings[word].Files // which has the file that defines it, if the commit was searched
		planned.Users = users[:min(len(users), maxAllUsers-d.usersKept)]
		planned.MayHaveMoreUsers = len(users) == 0 || len(users) >= maxUsers || len(planned.Users) < len(users)
		d.usersKept += len(planned.Users)
	}
	planned.DefinedAt = known[max(0, slices.IndexFunc(known, func(d code.Definition) bool { return d.IsOf(order.Name) }))].Line
	planned.Exists, planned.Firm = true, planned.Firm && !d.plan.IsBackground(order.Text, order.Line)
	d.add(planned)
	// Its file changes too, which needs no promise of its own.
	inFile := Planned{Change: Change{Kind: Edit, Path: planned.Path, Line: order.Line}, Text: order.Text, Offset: order.Offset, Exists: true}
	inFile.Position, inFile.IsCited = d.plan.PositionOf(order.Text, order.Offset), true
	if at, isKnown := d.index[keyOf(inFile)]; !isKnown {
		d.add(inFile)
	} else if planned.Firm && !d.changes[at].Firm {
		d.changes[at].IsCited = true
	}
}
