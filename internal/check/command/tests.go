package command

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// testFile is the name of one that holds tests.
var testFile = regexp.MustCompile(`(?:[._](?:test|spec)\.\w+|Test\.php|(?:^|/)test_\w+\.py)$`)

func (r *reading) need(kind Kind, name string) {
	r.needs = append(r.needs, Need{Kind: kind, Name: strings.TrimSuffix(strings.TrimPrefix(name, "./"), "/")})
}

// testFiles takes each argument for a path that is named as a file of tests is.
func (r *reading) testFiles(arguments []string) { r.eachTestFile(TestPath, arguments) }

// filters is testFiles for the programs to which any part of a path will do.
func (r *reading) filters(arguments []string) {
	if !slices.Contains(arguments, "--passWithNoTests") {
		r.eachTestFile(TestPart, arguments)
	}
}

func (r *reading) eachTestFile(kind Kind, arguments []string) {
	for i, argument := range arguments {
		file, _, _ := strings.Cut(argument, ":") // and a line
		isLeftOut := i > 0 && (strings.Contains(arguments[i-1], "exclude") || strings.Contains(strings.ToLower(arguments[i-1]), "ignore"))
		if testFile.MatchString(file) && !strings.HasPrefix(file, "-") && !isLeftOut {
			r.need(kind, file)
		}
	}
}

// subcommand is for the programs that run tests after "test" or "--test".
func (r *reading) subcommand(arguments []string) {
	if strings.TrimPrefix(arguments[0], "--") == "test" {
		r.testFiles(arguments[1:])
	}
}

func (r *reading) pytest(arguments []string) {
	words, _, _ := operands(arguments, "-k -m -c -p -o -W --ignore --deselect --cov --cov-report --rootdir --junitxml --basetemp --ds")
	for _, word := range words {
		word, _, _ = strings.Cut(word, "[") // and the parameters of one case
		names := strings.Split(word, "::")
		if strings.HasSuffix(names[0], ".py") || strings.Contains(names[0], "/") && strings.Contains(names[0], "test") && path.Ext(names[0]) == "" {
			r.need(TestPath, names[0])
			if len(names) > 1 {
				r.needs = append(r.needs, Need{Kind: TestName, Name: names[len(names)-1], Path: strings.TrimPrefix(names[0], "./")})
			}
		}
	}
}

func (r *reading) goTest(arguments []string) {
	words, values, _ := operands(arguments, "-C -run -o -coverprofile -coverpkg -tags -count -timeout -bench -fuzz")
	if len(words) == 0 || words[0] != "test" {
		return
	}
	r.moveTo(values, "-C")
	packages := slices.DeleteFunc(words[1:], func(word string) bool { return word != "." && !strings.HasPrefix(word, "./") })
	for _, folder := range packages {
		if folder = path.Clean(strings.TrimSuffix(folder, "...")); folder != "." {
			r.need(TestPath, folder)
		}
	}
	pattern, _, _ := strings.Cut(values["-run"], "/")
	if len(packages) == 1 && strings.Contains(pattern, "Test") && !hasAny(values, "-bench -fuzz") {
		r.needs = append(r.needs, Need{Kind: GoTests, Name: pattern, Path: path.Clean(strings.TrimSuffix(packages[0], "..."))})
	}
}

func (r *reading) cargoTest(arguments []string) {
	if _, values, _ := operands(arguments, "--test"); arguments[0] == "test" && values["--test"] != "" {
		r.need(TestPart, "tests/"+values["--test"])
	}
}

// testClasses reads the options with which Maven and Gradle choose a class, whose file has its name.
func (r *reading) testClasses(arguments []string) {
	_, values, _ := operands(arguments, "--tests -Dtest")
	for chosen := range strings.SplitSeq(values["--tests"]+","+values["-Dtest"], ",") {
		if class := testClass.FindStringSubmatch(chosen); class != nil {
			r.need(TestPart, "/"+class[1]+".")
		}
	}
}

var testClass = regexp.MustCompile(`^(?:[a-z]\w*\.)*([A-Z]\w*(?:Tests?|IT))(?:$|[#.])`)
