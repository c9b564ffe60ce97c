package drift_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/adapter/github"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// follow commits a file and then some changes, and returns what became of each citation, as "edited a.py:1-3".
func follow(t *testing.T, before githubfake.File, changes []githubfake.File, citations ...citation.Citation) (outcomes []string) {
	t.Helper()
	if !syntax.HasGrammars {
		t.Skip("this build lacks the parsers")
	}
	fake := githubfake.Start(t, githubfake.Options{})
	repo := fake.MustAddRepo(githubfake.RepoOptions{Name: "acme/shop", Source: githubfake.Files(before)})
	access := source.Access{
		Pin:        source.Pin{Repository: source.Repository{ID: repo.ID(), Owner: "acme", Name: "shop"}, Commit: source.ObjectID(repo.Head())},
		Credential: source.NewCredential("ada", fake.AddUser("ada").NewToken(githubfake.Classic)),
	}
	head := source.ObjectID(repo.MustPush("main", changes...))

	host, err := github.ParseHost(fake.URL(), "off")
	if err != nil {
		t.Fatal(err)
	}
	client := github.NewClient(github.Options{Host: host, Timeout: time.Minute})
	t.Cleanup(client.Close)
	processor, parsers := limit.NewProcessor(), symbol.NewParsers()
	t.Cleanup(parsers.Close)
	service := drift.NewService(drift.Sources{
		Data: gitdata.NewStore(client, processor), Redactor: redact.New(redact.Standard), Parsers: parsers, Processor: processor,
	})
	found, err := service.Follow(t.Context(), access, head, citations, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, drifted := range found.Citations {
		outcome := string(drifted.Change)
		if drifted.Now != nil {
			outcome += " " + drifted.Now.String()
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

func cite(path string, start, end int, name string) citation.Citation {
	return citation.Citation{Target: citation.Target{Path: path, StartLine: start, EndLine: end}, Symbol: name, State: citation.Unread}
}

const (
	pythonStream = `def stream(
    source,
) -> Iterator:
    opened = open_source(source)
    return wrap(opened)
`
	pythonStreamWithStubs = `@t.overload
def stream(
    source,
) -> Iterator: ...

@overload
def stream(source: Callable) -> Callable: ...

def stream(source: Any) -> Any:
    opened = open_source(source)
    return wrap(opened)
`
	cartWithCopy = `class Cart:
    def copy(self) -> Cart:
        """Copies the cart.
        """
        return self.__class__(
            self.owner,
            items=self.items,
        )
`
	cartAfterItsHead = `
    def is_empty(self):
        """Says whether it is empty.
        """
        return not self.items

    def copy(self) -> Self:
        return self.__class__(
            self.owner,
            items=self.items,
        )
`
)

func TestADefinitionIsFollowedWithinItsFile(t *testing.T) {
	for name, test := range map[string]struct {
		before, after string
		cited         citation.Citation
		want          string
	}{
		"Python gains stubs": {pythonStream, pythonStreamWithStubs, cite("a.py", 1, 5, "stream"), "edited a.py:9-11"},
		"its first lines":    {pythonStream, pythonStreamWithStubs, cite("a.py", 1, 4, "stream"), "edited a.py:9-10"},
		"a stub stays a stub": {
			pythonStreamWithStubs, strings.Replace(pythonStreamWithStubs, "-> Callable", "-> Wrapper", 1),
			cite("a.py", 6, 7, "stream"), "edited a.py:6-7",
		},
		"TypeScript gains signatures": {
			"function pick(a: string): string {\n  return a;\n}\n",
			"function pick(a: string): string;\nfunction pick(a: number): number;\nfunction pick(a: any) {\n  return a ?? 0;\n}\n",
			cite("a.ts", 1, 3, "pick"), "edited a.ts:3-5",
		},
		"a method gains signatures": {
			"class A {\n  pick(a: string): string {\n    return a;\n  }\n}\n",
			"class A {\n  pick(a: string): string;\n  pick(a: any) {\n    return a ?? 0;\n  }\n}\n",
			cite("a.ts", 2, 4, "A.pick"), "edited a.ts:3-5",
		},
		"its class is renamed": {cartWithCopy, "class Basket:" + cartAfterItsHead, cite("a.py", 2, 8, "Cart.copy"), "edited a.py:7-11"},
		"it is renamed": {
			cartWithCopy, "class Cart:" + strings.Replace(cartAfterItsHead, "copy", "clone", 1),
			cite("a.py", 2, 8, "Cart.copy"), "edited a.py:7-11",
		},
		"most of it, below a new method": {cartWithCopy, "class Cart:" + cartAfterItsHead, cite("a.py", 2, 7, "copy"), "edited a.py:7-10"},
	} {
		t.Run(name, func(t *testing.T) {
			path := test.cited.Path
			got := follow(t, githubfake.Text(path, test.before), []githubfake.File{githubfake.Text(path, test.after)}, test.cited)
			testkit.Equal(t, "outcome", got, []string{test.want})
		})
	}
}

func TestANameMeansItsImplementation(t *testing.T) {
	stubs, implementation, _ := strings.Cut(pythonStreamWithStubs, "def stream(source: Any)")
	changes := []githubfake.File{githubfake.Text("a.py", stubs), githubfake.Text("b.py", "def stream(source: Any)"+implementation)}
	got := follow(t, githubfake.Text("a.py", pythonStreamWithStubs), changes, cite("a.py", 0, 0, "stream"))
	testkit.Equal(t, "outcome", got, []string{"moved b.py"})
}

func TestCodeIsFollowedToAKindredExtension(t *testing.T) {
	const (
		body   = " {\n  total = price * count + shipping;\n  total = total - discount(total);\n  return rounded(total);\n}\n"
		script = "function charge()" + body
		c      = "int charge()" + body
	)
	for _, test := range []struct{ from, to, code, want string }{
		{"a.tsx", "b.ts", script, "moved b.ts:1-5"},
		{"a.js", "b.mjs", script, "moved b.mjs:1-5"},
		{"a.jsx", "b.ts", script, "moved b.ts:1-5"},
		{"a.vue", "b.ts", script, "moved b.ts:1-5"},
		{"a.c", "b.h", c, "moved b.h:1-5"},
		{"a.cc", "b.cpp", c, "moved b.cpp:1-5"},
		{"a.ts", "b.md", script, "deleted"},
	} {
		t.Run(test.from+" to "+test.to, func(t *testing.T) {
			frame := "// The shop.\n%s"
			if test.from == "a.vue" {
				frame = "<script>\n%s</script>\n"
			}
			before := githubfake.Text(test.from, fmt.Sprintf(frame, test.code))
			changes := []githubfake.File{githubfake.Text(test.from, fmt.Sprintf(frame, "")), githubfake.Text(test.to, test.code)}
			got := follow(t, before, changes, cite(test.from, 2, 6, "charge"), cite(test.from, 2, 6, ""))
			testkit.Equal(t, "by name and by lines", got, []string{test.want, test.want})
		})
	}
}
