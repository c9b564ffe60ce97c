package command

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Kind is what a command needs.
type Kind uint8

// The kinds.
const (
	Target   Kind = iota // a name that a Manifest declares
	TestPath             // a file or a folder, by its path
	TestPart             // a file that has some text in its path, as jest and vitest choose them
	TestName             // a test in the file at Path
	GoTests              // a test that a pattern matches, in the packages at Path
	Moved                // a file or a folder that Git is to move to Path or, without one, to delete
)

// Need is something without which a command cannot run.
type Need struct {
	Kind Kind
	Name string
	// Manifest is set for a Target, and Path as the kinds say.
	Manifest *Manifest
	Path     string
	Place
}

// Needs returns what the commands of a script need, as far as that is certain.
func Needs(script string) (needs []Need) {
	for _, run := range invocations(script) {
		words := withoutWrappers(run.words)
		if len(words) < 2 {
			continue
		}
		read := readers[path.Base(words[0])]
		if read == nil {
			continue
		}
		r := reading{program: path.Base(words[0]), place: run.Place}
		read(&r, words[1:])
		for _, need := range r.needs {
			isSpelledOut := !strings.ContainsAny(need.Name+need.Path, unknown+"…") && (need.Kind == GoTests || !placeholder.MatchString(need.Name))
			if !r.hasLeft && need.Name != "" && isSpelledOut {
				need.Place = r.place
				needs = append(needs, need)
			}
		}
	}
	return needs
}

// placeholder is a part of a word that stands for any, or that the shell or the program expands.
var placeholder = regexp.MustCompile(`[*?{}<>|\\^$%]|\.\.\.|(?i:\bxxx+|\bpath/to\b|\b(?:foo|bar)\b)|^[A-Z_]+$|^\[.*\]$`)

// wrappers run the rest of their arguments as a command.
var wrappers = []string{
	"env", "npx", "bunx", "uv run", "poetry run", "pipenv run", "pdm run", "bundle exec", "pnpm exec", "npm exec", "python -m", "python3 -m",
}

func withoutWrappers(words []string) []string {
	for len(words) > 0 {
		pair := path.Base(words[0]) + " " + strings.Join(words[1:min(2, len(words))], "")
		switch {
		case slices.Contains(wrappers, words[0]) || strings.Contains(words[0], "="):
			words = words[1:]
		case slices.Contains(wrappers, pair):
			words = words[2:]
		default:
			return words
		}
	}
	return nil
}

// reading gathers the needs of one command.
type reading struct {
	program string
	place   Place
	needs   []Need
	hasLeft bool
}

var readers map[string]func(*reading, []string)

func init() { // a package manager may run one of the others
	readers = map[string]func(*reading, []string){
		"make": (*reading).make, "just": (*reading).just, "task": (*reading).task, "tox": (*reading).tox,
		"npm": (*reading).packageManager, "pnpm": (*reading).packageManager, "yarn": (*reading).packageManager, "bun": (*reading).packageManager,
		"composer": (*reading).composer, "pytest": (*reading).pytest, "go": (*reading).goTest, "cargo": (*reading).cargoTest,
		"jest": (*reading).filters, "vitest": (*reading).filters, "playwright": (*reading).filters, "mocha": (*reading).testFiles,
		"rspec": (*reading).testFiles, "phpunit": (*reading).testFiles, "pest": (*reading).testFiles, "node": (*reading).subcommand,
		"rails": (*reading).subcommand, "mix": (*reading).subcommand, "flutter": (*reading).subcommand, "dart": (*reading).subcommand,
		"git": (*reading).git, "mvn": (*reading).testClasses, "mvnw": (*reading).testClasses, "gradle": (*reading).testClasses, "gradlew": (*reading).testClasses,
	}
}

// operands returns the arguments that are no options, up to "--". Each option of withValue takes the next argument or what follows its
// "=", and values has those. isOpen says that some other option was met, which may have taken the operand after it.
func operands(arguments []string, withValue string) (operands []string, values map[string]string, isOpen bool) {
	values = map[string]string{}
	for i := 0; i < len(arguments) && arguments[i] != "--"; i++ {
		option, value, hasValue := strings.Cut(arguments[i], "=")
		switch takesValue := slices.Contains(strings.Fields(withValue), option); {
		case !strings.HasPrefix(option, "-"):
			operands = append(operands, arguments[i])
		case takesValue && !hasValue && i+1 < len(arguments):
			i++
			values[option] = arguments[i]
		default:
			values[option], isOpen = value, isOpen || !hasValue && !slices.Contains(plainFlags, option)
		}
	}
	return operands, values, isOpen
}

// plainFlags take no value in any of the programs.
var plainFlags = []string{"-s", "--silent", "-n", "-B", "-k", "-r", "--recursive", "-v", "--verbose", "-q", "--dry-run"}

// hasAny reports whether one of some options was given.
func hasAny(values map[string]string, options string) bool {
	return slices.ContainsFunc(strings.Fields(options), func(option string) bool {
		_, isGiven := values[option]
		return isGiven
	})
}

// moveTo follows the options that name a folder to run in.
func (r *reading) moveTo(values map[string]string, options string) {
	for option := range strings.FieldsSeq(options) {
		if folder, isGiven := values[option]; isGiven {
			r.place.Folders = within(r.place.Folders, folder)
			r.hasLeft = r.place.Folders == nil
		}
	}
}

func (r *reading) targets(manifest *Manifest, names ...string) {
	for _, name := range names {
		if !strings.ContainsAny(name, "=/") {
			r.needs = append(r.needs, Need{Kind: Target, Name: name, Manifest: manifest})
		}
	}
}

func (r *reading) make(arguments []string) {
	if slices.Contains([]string{"sure", "a", "an", "the", "it", "this", "them"}, arguments[0]) { // a sentence, as in "make sure that"
		return
	}
	names, values, isOpen := operands(arguments, "-C --directory")
	if r.moveTo(values, "-C --directory"); !isOpen || len(values) == 1 && strings.HasPrefix(arguments[0], "-j") && arguments[0] != "-j" {
		r.targets(Make, slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, ".") })...) // a file may have an implicit rule
	}
}

func (r *reading) git(arguments []string) {
	words, values, _ := operands(arguments, "")
	switch {
	case len(words) == 3 && words[0] == "mv":
		r.needs = append(r.needs, Need{Kind: Moved, Name: path.Clean(words[1]), Path: path.Clean(words[2])})
	case len(words) > 1 && words[0] == "rm" && !hasAny(values, "--cached"):
		for _, file := range words[1:] {
			r.needs = append(r.needs, Need{Kind: Moved, Name: path.Clean(file)})
		}
	}
}

func (r *reading) just(arguments []string) {
	if !strings.HasPrefix(arguments[0], "-") && !strings.Contains(arguments[0], "::") { // what follows may be the recipe's own
		r.targets(Just, arguments[0])
	}
}

func (r *reading) task(arguments []string) {
	if names, values, isOpen := operands(arguments, "-d --dir"); !isOpen {
		r.moveTo(values, "-d --dir")
		r.targets(Task, names...)
	}
}

func (r *reading) tox(arguments []string) {
	if _, values, _ := operands(arguments, "-e"); !hasAny(values, "-c --conf") {
		r.targets(Tox, strings.Split(values["-e"], ",")...)
	}
}

func (r *reading) composer(arguments []string) {
	if words, _, isOpen := operands(arguments, ""); !isOpen && len(words) > 1 && (words[0] == "run" || words[0] == "run-script") {
		r.targets(Composer, words[1])
	}
}

// usualScript is a name that can only be a script's, where a program of a dependency may be run in the same way.
var usualScript = regexp.MustCompile(`^(?:\w[\w-]*:[\w:-]+|build|check|dev|e2e|format|lint|test|type-?check)$`)

func (r *reading) packageManager(arguments []string) {
	const folders, workspaces = "-C --dir --prefix --cwd", "-F --filter -w --workspace"
	words, values, _ := operands(arguments, folders+" "+workspaces)
	r.moveTo(values, folders)
	if len(words) > 2 && words[0] == "workspace" {
		words, values["--workspace"] = words[2:], words[1]
	}
	if hasAny(values, workspaces+" -r --recursive --workspaces -ws") {
		r.place.Folders = nil
	}
	if len(words) == 0 || hasAny(values, "--if-present") {
		return
	}
	isRun := (words[0] == "run" || words[0] == "run-script") && len(words) > 1
	if isRun || words[0] == "exec" {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	rest := arguments[slices.Index(arguments, words[0])+1:]
	switch isOwn := r.program == "bun" && !isRun && (words[0] == "test" || words[0] == "build"); {
	case slices.Contains([]string{"jest", "vitest", "playwright"}, words[0]):
	case isRun && (r.program == "npm" || r.program == "pnpm"), !isOwn && usualScript.MatchString(words[0]) && (r.program != "npm" || words[0] == "test"):
		r.targets(Package, words[0])
	}
	if strings.Contains(words[0], "test") || words[0] == "jest" || words[0] == "playwright" {
		r.filters(slices.DeleteFunc(slices.Clone(rest), func(word string) bool { return word == "--" }))
	}
}
