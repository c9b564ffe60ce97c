package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

var (
	storeToken = testkit.GitHubToken(7)
	storeCode  = githubfake.Files(
		githubfake.Text("store/store.go", `package store

// Store can Save.
type Store struct{ Limit int }

// Save keeps an order.
func (s *Store) Save(id int) error {
	connect("`+storeToken+`")
	return nil
}

func NewStore() *Store { return &Store{} }

type Saver interface{ Save(id int) error }
`),
		githubfake.Text("cart/cart.go", `package cart

type Cart struct{ *store.Store }

func (c Cart) Save() {
	c.Store.Save(1) // Save it
	log("Save", c.Store.Save, store.NewStore())
}
`),
		githubfake.Text("a/fake_test.go", "package a\n\nfunc Save() {}\n"),
		githubfake.Text("Store.swift", "class Store { func Save() {} }\n"),
		githubfake.Text(".env", "Save=1\n"),
	)
)

func definitions(plan apptest.Plan, arguments args) string {
	var found []string
	for _, page := range plan.Pages("find_symbol", arguments) {
		result := apptest.As[api.SymbolsResult](page)
		for _, s := range result.Symbols {
			found = append(found, fmt.Sprintf("%s:%d-%d %s", s.Path, s.StartLine, s.EndLine, s.Kind))
		}
		found = append(found, result.Suggestions...)
	}
	return strings.Join(found, ", ")
}

func TestOutlineNeedsNoSnapshotAndVerifiesNothing(t *testing.T) {
	s := newScene(t, storeCode)
	outline := apptest.As[api.OutlineResult](s.plan.Want("outline", "get_outline", args{"path": "store/store.go"}))
	testkit.Equal(t, "the method", outline.Symbols[1], api.Symbol{
		Name: "Save", Kind: "method", Container: "Store", StartLine: 7, EndLine: 10, Signature: "func (s *Store) Save(id int) error",
	})
	testkit.Equal(t, "symbols, without the field", len(outline.Symbols), 5)
	saved := s.plan.Want("saved", "update_plan", args{"body": "`store/store.go:7-10`", "assumptions": []string{}})
	testkit.Equal(t, "state", string(saved.Citations[0].State), "unread")

	for path, outcome := range map[string]string{
		"Store.swift": "unsupported", "store": "invalid-arguments", "store/stor.go": "not-found", ".env": "secret-path",
	} {
		s.plan.Want(outcome, "get_outline", args{"path": path})
	}
}

func TestDefinitionsAndReferences(t *testing.T) {
	s := newScene(t, storeCode, withSnapshots)
	const method = "store/store.go:7-10 method"
	for name, want := range map[string]string{
		"Save":       "cart/cart.go:5-8 method, " + method + ", store/store.go:14-14 method, a/fake_test.go:3-3 function",
		"Store.Save": method, "(*Store).Save()": method, "Store::Save": method, "store.Store#Save": method,
		"Store.Limit": "store/store.go:4-4 field",
		"Order.Save":  "Cart.Save, Store.Save, Saver.Save, Save",
		"new_store":   "NewStore", "NewStroe": "NewStore",
		"connect": "",
	} {
		testkit.Equal(t, name, definitions(s.plan, args{"name": name, "limit": 2}), want)
	}
	testkit.Equal(t, "field", s.plan.Want("invalid-arguments", "find_symbol", args{"name": "Save.*"}).Field, "name")

	body := s.plan.Want("symbols", "find_symbol", args{"name": "Store.Save", "body": true})
	testkit.Equal(t, "body", apptest.As[api.SymbolsResult](body).Symbols[0].Content,
		"func (s *Store) Save(id int) error {\n\tconnect(\"[REDACTED]\")\n\treturn nil\n}\n")
	testkit.Equal(t, "a file with no parser", body.Skipped, map[string]int{"unsupported": 1})
	saved := s.plan.Want("saved", "update_plan", args{"body": "`store/store.go:7-10` `cart/cart.go:5-8`", "assumptions": []string{}})
	testkit.Equal(t, "states", fmt.Sprint(saved.Citations[0].State, " ", saved.Citations[1].State), "verified unread")

	references := func(arguments args) (found []string) {
		for _, page := range s.plan.Pages("find_references", arguments) {
			for _, r := range apptest.As[api.ReferencesResult](page).References {
				found = append(found, fmt.Sprintf("%s:%d %s in %s", r.Path, r.Line, r.Role, r.In))
			}
		}
		return found
	}
	testkit.Equal(t, "uses", references(args{"name": "Save", "limit": 1}),
		[]string{"cart/cart.go:6 call in Cart.Save", "cart/cart.go:7 other in Cart.Save"})
	testkit.Equal(t, "embedders", references(args{"name": "Store", "role": "extends"}), []string{"cart/cart.go:3 extends in Cart"})
	testkit.Equal(t, "a credential", references(args{"name": storeToken}), nil)
	testkit.Equal(t, "a search's hit", s.plan.Want("matches", "search_code", args{"query": "return nil"}).Matches[0].In, "Store.Save")

	implementers := apptest.As[api.ReferencesResult](s.plan.Want("references", "find_references", args{"name": "Saver", "role": "extends"}))
	testkit.Equal(t, "implementers", implementers.Implementers, []api.Landmark{{Name: "Store", Path: "store/store.go", Line: 7}})
	testkit.Equal(t, "those by embedding are said to be missing", implementers.ImplementersIncomplete, true)
	blame := apptest.As[api.BlameResult](s.plan.Want("blame", "get_blame", args{"name": "Store.Save"}))
	testkit.Equal(t, "blamed", fmt.Sprint(blame.Path, blame.Ranges[0].StartLine, blame.Ranges[0].EndLine), "store/store.go7 10")
	testkit.Equal(t, "rivals", s.plan.Want("invalid-arguments", "get_blame", args{"name": "Save"}).Suggestions[0], "Cart.Save in cart/cart.go")

	overview := apptest.As[api.OverviewResult](s.plan.Want("overview", "get_overview", args{}))
	testkit.Equal(t, "the map", overview.Map[len(overview.Map)-1].Definitions, []api.Landmark{
		{Name: "NewStore", Path: "store/store.go", Line: 12},
	})
}

func TestSearchCountsAllAndFoldsForModels(t *testing.T) {
	s := newScene(t, githubfake.Files(
		githubfake.Text("a/api.go", "// Code generated by a tool. DO NOT EDIT.\n"+strings.Repeat("needle\n", 3000)),
		githubfake.Text("b/app.js", strings.Repeat("needle(); ", 200)),
		githubfake.Text("src/own.go", "package own\n\nfunc f() {\n\tneedle()\n\tneedle()\n}\n"),
		githubfake.Text("vendor/hay.txt", strings.Repeat("hay\n", 10_001)),
	), withSnapshots)
	totals := func(result apptest.Result) string {
		page := apptest.As[api.MatchesResult](result)
		return fmt.Sprint(len(page.Matches), page.TotalMatches, page.TotalFiles, page.TotalsAreFloors, page.Files)
	}
	first := s.plan.Want("matches", "search_code", args{"query": "needle"})
	testkit.Equal(t, "the first page", totals(first), "50 3003 3 false []")
	testkit.Equal(t, "the API's order", first.Matches[0].Path, "a/api.go")
	testkit.Equal(t, "the second", totals(s.plan.Call("search_code", first.Next)), "50 3003 3 false []")
	testkit.Equal(t, "too many", totals(s.plan.Call("search_code", args{"query": "hay"})), "50 10000 1 true []")
	files := s.plan.Pages("search_code", args{"query": "needle", "mode": "files", "limit": 2})
	testkit.Equal(t, "files", totals(files[0])+totals(files[1]), "0 3003 3 false [{3000 a/api.go} {1 b/app.js}]0 3003 3 false [{2 src/own.go}]")

	pages := connectMCP(t, s.user.Client, newestMCP).pages("search_code", args{"planId": s.plan.ID, "query": "needle", "limit": 1000})
	testkit.Contains(t, pages[0], "2 of 3003 matching lines in 3 files\nsrc/own.go\n in f 3-6\n4:\tneedle()\n5:\tneedle()\n",
		"[Folded to the end: 3001 lines in generated, vendored or minified files, most in a/api.go (3000), b/app.js (1)]")
	testkit.Equal(t, "lines on all pages", strings.Count(strings.Join(pages, ""), ":\tneedle"), 3003)
}

func TestALongOutlineStatesItsTotal(t *testing.T) {
	s := newScene(t, githubfake.Files(githubfake.Text("many.go", "package a;"+strings.Repeat("func f() {};", 3000))))
	pages := connectMCP(t, s.user.Client, newestMCP).pages("get_outline", args{"planId": s.plan.ID, "path": "many.go"})
	testkit.Contains(t, pages[0], "many.go, 1 line, ", " of 3000 definitions")
	testkit.Equal(t, "definitions on all pages", strings.Count(strings.Join(pages, ""), "func f()"), 3000)
}
