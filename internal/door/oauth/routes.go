// Package oauth is the door for OAuth clients: metadata, registration, tokens and revocation. The
// consent page is the web door's.
package oauth

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/rs/cors"

	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/door/gate"
)

const (
	maxBodyBytes           = 64 << 10
	registrationsPerMinute = 60 // from one address, which a hosted client's users share
)

var anyOrigin = cors.New(cors.Options{AllowedHeaders: []string{"Authorization", "Content-Type", "MCP-Protocol-Version"}})

type server struct {
	oauth         *oauth.Service
	gate          *gate.Gate
	registrations *limit.Rate
	log           *slog.Logger
}

// Routes returns the handlers, by path. None of them looks at a cookie, so any origin may call them.
func Routes(service *oauth.Service, entrance *gate.Gate, log *slog.Logger) map[string]http.Handler {
	s := &server{service, entrance, limit.NewRate(limit.Registrations, registrationsPerMinute, "registrations"), log}
	resource := s.endpoint(http.MethodGet, s.resourceMetadata)
	return map[string]http.Handler{
		"/.well-known/oauth-protected-resource":                      resource,
		"/.well-known/oauth-protected-resource" + oauth.ResourcePath: resource,
		"/.well-known/oauth-authorization-server":                    s.endpoint(http.MethodGet, s.serverMetadata),
		"/oauth/register": s.endpoint(http.MethodPost, s.register),
		"/oauth/device":   s.endpoint(http.MethodPost, s.beginLogin),
		"/oauth/token":    s.endpoint(http.MethodPost, s.token),
		"/oauth/revoke":   s.endpoint(http.MethodPost, s.revoke),
	}
}

func (s *server) endpoint(method string, handle func(http.ResponseWriter, *http.Request) error) http.Handler {
	return anyOrigin.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		switch r.Method {
		case http.MethodOptions:
			w.WriteHeader(http.StatusNoContent)
		case method:
			err := s.gate.Anonymous(r)
			if err == nil {
				err = handle(w, r)
			}
			if err != nil {
				s.refuse(w, r, err)
			}
		default:
			w.Header().Set("Allow", method)
			_ = answer(w, http.StatusMethodNotAllowed, refusal{"invalid_request", "The method must be " + method + "."})
		}
	}))
}

type refusal struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (s *server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	failure := fault.Explain(r.Context(), s.log, err)
	failure.SetRetryAfter(w.Header())
	status, body := failure.Code.Status(), refusal{"temporarily_unavailable", failure.Message}
	if refused, ok := errors.AsType[*oauth.Error](err); ok {
		body = refusal(*refused)
	} else if failure.Code == fault.Internal {
		body = refusal{"server_error", failure.Message}
	}
	if body.Code == "invalid_client" {
		status = http.StatusUnauthorized
		w.Header().Set("WWW-Authenticate", `Basic realm="Groundplan"`)
	}
	_ = answer(w, status, body)
}

func answer[Body any](w http.ResponseWriter, status int, body Body) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // only a client that has gone fails this
	return nil
}

var grantTypes = []string{"authorization_code", "refresh_token"}

func (s *server) register(w http.ResponseWriter, r *http.Request) error {
	if err := s.registrations.Take(r.Context(), s.gate.Address(r)); err != nil {
		return err
	}
	var metadata oauth.Metadata
	if json.NewDecoder(r.Body).Decode(&metadata) != nil {
		return &oauth.Error{Code: "invalid_client_metadata", Description: "The body must be the client's metadata, as JSON of at most 64 KiB."}
	}
	registered, password, err := s.oauth.Register(r.Context(), metadata)
	if err != nil {
		return err
	}
	body := struct {
		oauth.Metadata
		IssuedAt      int64    `json:"client_id_issued_at"`
		Secret        string   `json:"client_secret,omitempty"`
		SecretExpires *int     `json:"client_secret_expires_at,omitempty"`
		GrantTypes    []string `json:"grant_types"`
		ResponseTypes []string `json:"response_types"`
	}{Metadata: registered, IssuedAt: time.Now().Unix(), Secret: password, GrantTypes: grantTypes, ResponseTypes: []string{"code"}}
	if password != "" {
		body.SecretExpires = new(0) // never
	}
	return answer(w, http.StatusCreated, body)
}

// readForm returns a request's form and its client's credentials, from the header or else the form.
func readForm(r *http.Request) (url.Values, oauth.Credentials, error) {
	malformed := r.ParseForm() != nil || len(r.PostForm) == 0
	for _, values := range r.PostForm {
		malformed = malformed || len(values) > 1
	}
	if malformed {
		return nil, oauth.Credentials{}, &oauth.Error{
			Code: "invalid_request", Description: "The body must be application/x-www-form-urlencoded, with each parameter once.",
		}
	}
	credentials := oauth.Credentials{ID: r.PostForm.Get("client_id"), Secret: r.PostForm.Get("client_secret")}
	if id, password, basic := r.BasicAuth(); basic {
		credentials.ID, _ = url.QueryUnescape(id)
		credentials.Secret, _ = url.QueryUnescape(password)
	}
	return r.PostForm, credentials, nil
}

// beginLogin is for our own command, so the metadata does not offer it to MCP clients.
func (s *server) beginLogin(w http.ResponseWriter, r *http.Request) error {
	if err := s.registrations.Take(r.Context(), s.gate.Address(r)); err != nil {
		return err
	}
	_, credentials, err := readForm(r)
	if err != nil {
		return err
	}
	login, err := s.oauth.BeginLogin(r.Context(), credentials)
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, login)
}

func (s *server) token(w http.ResponseWriter, r *http.Request) error {
	form, credentials, err := readForm(r)
	if err != nil {
		return err
	}
	tokens, err := s.oauth.Exchange(r.Context(), credentials, form)
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, tokens)
}

func (s *server) revoke(w http.ResponseWriter, r *http.Request) error {
	form, credentials, err := readForm(r)
	if err == nil {
		err = s.oauth.Revoke(r.Context(), credentials, form.Get("token"))
	}
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, struct{}{})
}
