package web

import (
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestAPlaceIsReadHoweverItIsWritten(t *testing.T) {
	for want, ways := range map[string][]string{
		"src/app.py": {
			"src/app.py", " ./src/app.py ", "/src/app.py", "`src/app.py`", `"src/app.py",`, `src\app.py`, "src//app.py", "(src/app.py).",
			"src/app.py::Flask.run", "src/app.py:", "src/x/../app.py",
		},
		"src/app.py:688": {
			"src/app.py:688", "`src/app.py:688`", "`src/app.py`:688", "src/app.py#L688", "src/app.py:L688", "src/app.py:688:12",
			"src/app.py:688:12: undefined: x", "src/app.py(688,12)", "src/app.py line 688", "(`src/app.py:688`).", "src/app.py:688,700",
			`File "src/app.py", line 688, in run`,
		},
		"src/app.py:10-20": {
			"src/app.py:10-20", "src/app.py:20-10", "src/app.py:10–20", "src/app.py#L10-L20", "src/app.py#L10C3-L20C9",
			"`src/app.py`, lines 10 to 20", "src/app.py (lines 10-20)", "https://github.example/acme/shop/blob/main/src/app.py?plain=1#L10-L20",
		},
		"(admin)/[id]/page.tsx": {"(admin)/[id]/page.tsx", "https://github.example/a/b/tree/main/(admin)/%5Bid%5D/page.tsx"},
		".github":               {".github/", "./.github"},
		"":                      {"", "/", ".", "..", "``", "(", ":"},
	} {
		for _, typed := range ways {
			testkit.Equal(t, typed, readPlace(typed).String(), want)
		}
	}
}

func TestTheBestOfferIsFirst(t *testing.T) {
	files := strings.Fields("a/app.pyi src/flask/app.py src/flask/sansio/app.py x/webapp.py docs/Makefile docs/makefile " +
		"flask.py t/a:1 t/a docs.md")
	for typed, want := range map[string]string{
		"src/flask/sansio/app.py": "src/flask/sansio/app.py", "app.py:688": "src/flask/app.py:688", "APP.PY": "src/flask/app.py",
		"docs/makefile": "docs/makefile", "docs/Makefile": "docs/Makefile", "t/a:1": "t/a:1", "t/a:2": "t/a:2",
		"docs": "docs", "docs:3": "docs.md:3", "src/flask": "src/flask", "flask/": "src/flask", "sansio": "src/flask/sansio",
	} {
		testkit.Equal(t, typed, readPlace(typed).offers(files)[0].String(), want)
	}
}
