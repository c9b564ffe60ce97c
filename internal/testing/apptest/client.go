package apptest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"github.com/groundplan/groundplan/api"
)

var transport = &http.Transport{MaxIdleConnsPerHost: 256}

// HTTP follows no redirect and keeps no cookie.
var HTTP = &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Client calls one replica with one credential.
type Client struct {
	URL string
	Key string // "" sends none
	Jar http.CookieJar

	world *World
}

// Client returns a client of the replica.
func (r *Replica) Client(key string) Client { return r.ClientAt(r.LocalURL(), key) }

// ClientAt returns a client of a service that was started in some other way.
func (w *World) ClientAt(url, key string) Client { return Client{URL: url, Key: key, world: w} }

// Response is a whole answer.
type Response struct {
	Status int
	Header http.Header
	Body   []byte

	world   *World
	request string
}

// Do sends a request. The body is a string to send as it is, or a value to send as JSON; headers are
// pairs of name and value.
func (c Client) Do(method, path string, body any, headers ...string) Response {
	c.world.T.Helper()
	text, raw := body.(string)
	if !raw && body != nil {
		text = JSON(body)
	}
	request, err := http.NewRequestWithContext(context.Background(), method, c.URL+path, strings.NewReader(text))
	c.world.Must(err)
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	return c.world.Send(&http.Client{Transport: transport, CheckRedirect: HTTP.CheckRedirect, Jar: c.Jar}, request)
}

// Send makes a request, and checks an answer of the API against its document.
func (w *World) Send(client *http.Client, request *http.Request) Response {
	w.T.Helper()
	answer, err := client.Do(request)
	w.Must(err)
	defer func() { _ = answer.Body.Close() }()
	response := Response{Status: answer.StatusCode, Header: answer.Header, world: w, request: request.Method + " " + request.URL.Path}
	response.Body, err = io.ReadAll(answer.Body)
	w.Must(err)
	if w.measuring {
		return response
	}
	w.checkForLeaks("the answer to "+response.request, response.Body)
	if route, parameters, err := router().FindRoute(answer.Request); err == nil && strings.Contains(answer.Header.Get("Content-Type"), "json") {
		if err := openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: answer.Request, Route: route, PathParams: parameters},
			Status:                 answer.StatusCode, Header: answer.Header, Body: io.NopCloser(bytes.NewReader(response.Body)), Options: briefErrors,
		}); err != nil {
			w.T.Errorf("%s: the answer breaks the OpenAPI document: %.300s\n%.500s", response.request, err, response.Body)
		}
	}
	return response
}

// briefErrors keeps the validator from writing out the whole schema of each alternative that an answer does not match.
var briefErrors = &openapi3filter.Options{SchemaValidationOptions: []openapi3.SchemaValidationOption{openapi3.DisableSchemaErrorDetails()}}

// Document is the parsed OpenAPI document.
var Document = sync.OnceValue(func() *openapi3.T { return must(openapi3.NewLoader().LoadFromData(api.Document)) })

var router = sync.OnceValue(func() routers.Router { return must(legacy.NewRouter(Document())) })

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// JSON encodes a value.
func JSON(value any) string { return string(must(json.Marshal(value))) }

// Decode returns the body of an answer that must have the status.
func Decode[Body any](r Response, status int) Body {
	r.world.T.Helper()
	r.Want(status)
	var body Body
	r.world.Must(json.Unmarshal(r.Body, &body))
	return body
}

// Want ends the test unless the answer has the status.
func (r Response) Want(status int) Response {
	r.world.T.Helper()
	if r.Status != status {
		r.world.T.Fatalf("%s: status %d, want %d: %.600s", r.request, r.Status, status, r.Body)
	}
	return r
}

// Failure returns the error in an answer that must have the status.
func (r Response) Failure(status int) api.Error {
	r.world.T.Helper()
	return Decode[api.Error](r, status)
}

// Get returns the body of a GET that must succeed.
func Get[Body any](c Client, path string) Body {
	c.world.T.Helper()
	return Decode[Body](c.Do(http.MethodGet, path, nil), http.StatusOK)
}

// Connect connects GitHub with a token.
func (c Client) Connect(token string) {
	c.world.T.Helper()
	c.Do(http.MethodPut, "/api/github/connection", api.TokenRequest{Token: token}).Want(http.StatusOK)
}

// TryPlan asks for a plan on OWNER/NAME.
func (c Client) TryPlan(repository string, headers ...string) Response {
	c.world.T.Helper()
	owner, name, _ := strings.Cut(repository, "/")
	return c.Do(http.MethodPost, "/api/plans", api.StartRequest{Name: "A plan", Repository: api.RepositoryName{Owner: owner, Name: name}}, headers...)
}

// StartPlan starts a plan on OWNER/NAME.
func (c Client) StartPlan(repository string) Plan {
	c.world.T.Helper()
	return Plan{Plan: Decode[api.PlanAnswer](c.TryPlan(repository), http.StatusCreated).Plan, Client: c}
}
