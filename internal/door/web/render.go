package web

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// policy lets a page load nothing from another site, run no inline script, and be framed by nobody.
// It has no form-action, since browsers apply that to the redirect that ends a consent.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
	"frame-ancestors 'none'"

// parsePages returns each page's template by its name. They hold no state, so all sites of a process share them.
var parsePages = sync.OnceValues(func() (map[string]*template.Template, error) {
	pages := map[string]*template.Template{}
	names, err := fs.Glob(files, "templates/pages/*.html")
	for i := 0; i < len(names) && err == nil; i++ {
		pages[strings.TrimSuffix(path.Base(names[i]), ".html")], err = template.New("layout.html").Funcs(template.FuncMap{
			"when": when, "ago": ago, "size": size, "counted": counted, "figure": figure[int], "figure64": figure[int64],
			"icon": icon, "base": source.Base, "parent": source.Parent, "patch": patchLines, "moves": movesFrom,
			"verdict": func(verdict plan.Verdict) string { return verdictsInWords[verdict] },
			"reason":  reasonInWords, "cause": causeInWords, "scopes": scopesInWords, "link": sourceLink, "join": strings.Join,
			"isOfConnection": isOfConnection, "mayPass": mayPass,
			"code":    func(sentence string) template.HTML { return template.HTML(withCode(sentence)) }, //nolint:gosec // it escapes
			"words":   func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "-", " ") },
			"initial": func(login string) string { return strings.ToUpper(string([]rune(login + "?")[:1])) },
			"subject": func(message string) string { subject, _, _ := strings.Cut(message, "\n"); return subject },
			"rest":    func(message string) string { _, rest, _ := strings.Cut(message, "\n"); return strings.TrimSpace(rest) },
		}).ParseFS(files, "templates/layout.html", "templates/parts/*.html", names[i])
	}
	return pages, err
})

// frame is what every page's template gets.
type frame[Page any] struct {
	Name    string // of the page
	Account string // "" when signed out
	// AccountID and FormKey go into each form; see accountField and keyField.
	AccountID account.ID
	FormKey   uuid.UUID
	Plan      *plan.Summary
	Page      Page
	// Typed is a form that was refused, to be shown as it was filled in.
	Typed typed
	// ReloadAt is set for the answer to a form. It is the address that a browser is to load when it comes back to this page.
	ReloadAt string
}

func render[Page any](v visit, status int, name string, page Page) error {
	return renderPart(v, status, name, "layout.html", page)
}

func renderPart[Page any](v visit, status int, name, part string, page Page) error {
	data := frame[Page]{Name: name, Account: v.caller.Actor.Name, AccountID: v.caller.Account, FormKey: uuid.New(), Page: page}
	if v.plan != nil {
		data.Plan = &v.plan.Summary
	}
	if v.r.Method == http.MethodPost {
		data.ReloadAt = v.pageOfForm()
	}
	if v.isRefused {
		data.Typed = typed(v.r.PostForm)
	}
	var html bytes.Buffer
	if err := v.pages[name].ExecuteTemplate(&html, part, data); err != nil {
		return err
	}
	header := v.w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Frame-Options", "DENY")
	header.Set("Referrer-Policy", "same-origin")
	v.w.WriteHeader(cmp.Or(v.outage, status))
	_, _ = html.WriteTo(v.w)
	return nil
}

func (v visit) goTo(format string, args ...any) error {
	return v.Gate.Arrive(v.w, v.r, signin.Arrival{Location: fmt.Sprintf(format, args...)})
}

// problem returns the message of a failure that a page shows beside its form, and the visit to render that page
// with. A form to be corrected is an ordinary page, but an outage has the status that it has at every door.
func (v visit) problem(err error) (visit, string) {
	failure := fault.Explain(v.r.Context(), v.Log, err)
	if status := failure.Code.Status(); status >= http.StatusInternalServerError {
		v.outage = status
	}
	v.isRefused = true
	return v, inWords(failure)
}

type problemPage struct {
	Title, Message string
	Unsaved        string // the document that a refused form held
	// CanRetry says that loading the page again may work.
	CanRetry bool
	// Restart is where to try again instead, if the page's own address is used up.
	Restart string
}

// ShowError answers with a page that explains a failure outside the pages. isNoRoute says that nothing is at the address.
// restart, if set, is where what failed begins again.
func (s *Site) ShowError(w http.ResponseWriter, r *http.Request, status int, failure *fault.Error, isNoRoute bool, restart string) {
	message := inWords(failure)
	if isNoRoute {
		message = "There is no page at this address. Check the link, or go on from your plans."
	}
	visit{Site: s, w: w, r: r, restart: restart}.showError(status, message)
}

func (v visit) showError(status int, message string) {
	// A request that was refused to spare the database must not cost a query.
	if !v.caller.InBrowser && status != http.StatusTooManyRequests && status < http.StatusInternalServerError {
		v.caller, _ = v.Gate.Session(v.r) // only to name the account
	}
	page := problemPage{Title: "That did not work", Message: message, Unsaved: v.unsavedText(), Restart: v.restart}
	page.CanRetry = v.r.Method == http.MethodGet && (status == http.StatusTooManyRequests || status >= http.StatusInternalServerError)
	if status == http.StatusNotFound {
		page.Title = "Not found"
	}
	_ = render(v, status, "problem", page)
}

type signInPage struct {
	// GitHub starts signing in. It is "" if the service has no GitHub app.
	GitHub string
	// Unsent is true if a form came without a session, and Unsaved is the document that it held.
	Unsent  bool
	Unsaved string
	// Onward is the page to go on with once signed in.
	Onward string
}

func askToSignIn(v visit) error {
	page := signInPage{Unsent: v.r.Method == http.MethodPost, Unsaved: v.unsavedText(), Onward: v.r.URL.RequestURI()}
	if id := v.r.PathValue("id"); page.Unsent && id != "" && !slices.Contains([]string{"edit", "sharing"}, path.Base(v.r.URL.Path)) {
		page.Onward = "/plans/" + parseID(id).String() // the form's own address is no page
	}
	if v.SignIn.Enabled {
		page.GitHub = signin.StartAddress(page.Onward)
	}
	if v.deletedAccountAlready() {
		return v.goTo("/")
	}
	return render(v, http.StatusOK, "signin", page)
}

func signOut(v visit) error {
	if err := v.readForm(); err != nil {
		return err
	}
	if err := v.Gate.SignOut(v.w, v.r); err != nil {
		return err
	}
	return v.goTo("/")
}

// text returns a field with the line ends that a browser adds undone.
func (v visit) text(field string) string {
	return strings.ReplaceAll(v.r.Form.Get(field), "\r\n", "\n")
}

func (v visit) number(field string) int {
	number, _ := strconv.ParseInt(v.r.Form.Get(field), 10, 32)
	return int(number)
}
