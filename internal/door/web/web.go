// Package web is the door for people: pages from Go templates, with embedded assets. Pages call the
// same services as the API, and hold no rules of their own.
package web

import (
	"compress/gzip"
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/door/download"
	"github.com/groundplan/groundplan/internal/door/gate"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/planning"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/plan/turn"
	"github.com/groundplan/groundplan/internal/plan/webhook"
)

//go:embed templates assets styles
var files embed.FS

// maxFormBytes holds the largest document, percent-encoded.
const maxFormBytes = 8 << 20

// Services are what the pages call.
type Services struct {
	planning.Planning
	Gate        *gate.Gate
	SignIn      *signin.Service
	Accounts    *account.Service
	Connections *connection.Service
	Tools       *tool.Registry
	Turns       *turn.Service
	OAuth       *oauth.Service
	Webhooks    *webhook.Service
	Downloads   *download.Shelf
	Log         *slog.Logger
}

// Site is the pages.
type Site struct {
	Services
	pages map[string]*template.Template
}

// New parses the templates.
func New(services Services) (*Site, error) {
	pages, err := parsePages()
	return &Site{Services: services, pages: pages}, err
}

// visit is one request for a page.
type visit struct {
	*Site
	w      http.ResponseWriter
	r      *http.Request
	caller account.Caller
	plan   *plan.Handle // on a plan's pages
	outage int          // the status of the page, if it shows an outage
	// isRefused says that the page gives back a form that was sent.
	isRefused bool
	// restart is where a trip to GitHub that has failed begins again.
	restart string
}

// Routes returns the handlers, by path, with :name for a parameter.
func (s *Site) Routes() map[string]http.Handler {
	mux, routes := http.NewServeMux(), map[string]http.Handler{}
	// Only an invalid option is an error.
	compress, _ := gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.BestCompression), gzhttp.EnableZstd(false))
	compressed := compress(mux)
	for pattern, handler := range map[string]http.Handler{
		"GET /assets/{file}": assets(),
		"GET /reference":     s.public(reference),
		"GET /download":      s.public(showDownloads),
		"POST /sign-out":     s.public(signOut),

		"GET /{$}":              s.private(home),
		"GET /plans":            s.private(home),
		"POST /plans":           s.private(startPlan),
		"GET /oauth/authorize":  s.private(authorize),
		"POST /oauth/authorize": s.private(authorize),
		"GET /login":            s.private(showLogin),
		"POST /login":           s.private(answerLogin),
		"GET /choices":          s.private(choicesPart),
		"GET /inbox":            s.private(showInbox),
		"GET /inbox/unread":     s.private(unreadPart),
		"POST /inbox":           s.private(markInboxRead),
		"GET /settings":         s.private(settings),
		"POST /settings":        s.private(changeSettings),

		"GET /plans/{id}":               s.private(showPlan),
		"POST /plans/{id}":              s.private(changePlan),
		"GET /plans/{id}/document":      s.private(documentPart),
		"GET /plans/{id}/conversation":  s.private(conversationPart),
		"POST /plans/{id}/conversation": s.private(converse),
		"GET /plans/{id}/pulse":         s.private(pulsePart),
		"GET /plans/{id}/freshness":     s.private(freshnessPart),
		"POST /plans/{id}/preview":      s.private(previewPart),
		"GET /plans/{id}/excerpt":       s.private(excerptPart),
		"GET /plans/{id}/tree":          s.private(treePart),
		"GET /plans/{id}/files":         s.private(findFiles),
		"GET /plans/{id}/outline":       s.private(outlinePart),
		"POST /plans/{id}/discussion":   s.private(discuss),
		"GET /plans/{id}/sharing":       s.private(showSharing),
		"POST /plans/{id}/sharing":      s.private(saveSharing),
		"GET /plans/{id}/handover":      s.private(showHandover),
		"POST /plans/{id}/handover":     s.private(handOver),
		"GET /plans/{id}/edit":          s.private(editDocument),
		"POST /plans/{id}/edit":         s.private(saveDocument),
		"GET /plans/{id}/source":        s.private(showSource),
		"GET /plans/{id}/search":        s.private(showSearch),
		"GET /plans/{id}/history":       s.private(showHistory),
		"GET /plans/{id}/reads":         s.private(showReads),
		"GET /plans/{id}/revisions":     s.private(showRevisions),
		"GET /plans/{id}/drift":         s.private(showDrift),
		"GET /plans/{id}/change":        s.private(showChange),
		"GET /plans/{id}/handoff":       s.private(showHandoff),
	} {
		mux.Handle(pattern, handler)
		_, path, _ := strings.Cut(pattern, " ")
		routes[strings.NewReplacer("{$}", "", "{", ":", "}", "").Replace(path)] = compressed
	}
	return routes
}

// page adapts a handler, and shows its failure as a page.
func (s *Site) page(handle func(*visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		v := visit{Site: s, w: w, r: r}
		if err := handle(&v); err != nil {
			failure := fault.Explain(r.Context(), s.Log, err)
			failure.SetRetryAfter(w.Header())
			v.showError(failure.Code.Status(), inWords(failure))
		}
	})
}

// public is a page that needs no session. It names the account of one, if it can.
func (s *Site) public(handle func(visit) error) http.Handler {
	return s.page(func(v *visit) error {
		if err := s.Gate.Anonymous(v.r); err != nil {
			return err
		}
		v.caller, _ = s.Gate.Session(v.r)
		return handle(*v)
	})
}

// private is a page for a signed-in browser. Any other is asked to sign in, and comes back.
func (s *Site) private(handle func(visit) error) http.Handler {
	return s.page(func(v *visit) (err error) {
		if v.caller, err = s.Gate.Admit(v.r, s.Gate.Session); fault.Is(err, fault.InvalidToken) {
			return askToSignIn(*v)
		} else if err != nil {
			return err
		}
		if err := v.readForm(); err != nil {
			return err
		}
		if text := v.r.PathValue("id"); text != "" {
			v.plan, err = s.Plans.Open(v.r.Context(), v.caller, parseID(text), plan.Reading)
			if fault.Is(err, fault.NotFound) && v.asks("delete") { // the form was sent twice
				return v.backToList()
			}
			if fault.Is(err, fault.NotFound) && v.r.Method != http.MethodPost {
				return showNoPlan(*v)
			}
			if err != nil {
				return err
			}
		}
		return handle(*v)
	})
}
