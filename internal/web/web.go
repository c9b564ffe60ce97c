// Package web is the door for people: pages from Go templates, with embedded assets. Pages call the
// same services as the API, and hold no rules of their own.
package web

import (
	"bytes"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"log/slog"
	"net/http"
	"strings"

	"github.com/groundplan/groundplan/internal/fault"
	"github.com/groundplan/groundplan/internal/gate"
	"github.com/groundplan/groundplan/internal/oauth"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/signin"
)

//go:embed templates assets
var files embed.FS

// policy lets a page load nothing from another site, run no inline script, and be framed by nobody.
// It has no form-action, since browsers apply that to the redirect that ends a consent.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"

const maxFormBytes = 64 << 10

// Services are what the pages call.
type Services struct {
	Gate   *gate.Gate
	SignIn *signin.Service
	Plans  *plan.Service
	OAuth  *oauth.Service
	Log    *slog.Logger
}

type server struct {
	Services
	pages map[string]*template.Template
}

// Routes returns the handlers, by path.
func Routes(services Services) (map[string]http.Handler, error) {
	s := &server{Services: services, pages: map[string]*template.Template{}}
	names, err := fs.Glob(files, "templates/pages/*.html")
	for i := 0; i < len(names) && err == nil; i++ {
		name := strings.TrimSuffix(strings.TrimPrefix(names[i], "templates/pages/"), ".html")
		s.pages[name], err = template.ParseFS(files, "templates/layout.html", names[i])
	}
	return map[string]http.Handler{
		"/assets/:file":    http.FileServerFS(files),
		"/oauth/authorize": s.page(s.authorize),
	}, err
}

// page adapts a handler that may fail, and shows its failure as a page.
func (s *server) page(handle func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		if err := handle(w, r); err != nil {
			s.showError(w, r, err)
		}
	})
}

type problemPage struct{ Title, Message string }

func (s *server) showError(w http.ResponseWriter, r *http.Request, err error) {
	status, page := http.StatusInternalServerError, problemPage{"Something went wrong", "It is in the log. Try again shortly."}
	if refusal, ok := errors.AsType[*oauth.Error](err); ok {
		status, page = http.StatusBadRequest, problemPage{"This client cannot be connected", refusal.Description}
	} else if failure, ok := errors.AsType[*fault.Error](err); ok {
		status, page = failure.Code.Status(), problemPage{"That did not work", failure.Message}
	}
	if status >= http.StatusInternalServerError {
		s.Log.ErrorContext(r.Context(), "page failed", "error", err)
	}
	_ = render(s, w, status, "problem", page)
}

func render[Page any](s *server, w http.ResponseWriter, status int, name string, page Page) error {
	var html bytes.Buffer
	if err := s.pages[name].Execute(&html, page); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Frame-Options", "DENY")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w)
	return nil
}
