package api

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/strictjson"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxBodyBytes holds the largest document with every character escaped as a surrogate pair.
const maxBodyBytes = 8 << 20

const maxDrainedBytes = 32 << 20

// contract is the OpenAPI document, indexed by Echo's routes.
type contract struct {
	json       []byte
	operations map[route]operation
}

type route struct{ method, path string }

type operation struct {
	public     bool
	scope      account.Scope // checked early, so that a caller learns it before anything else
	success    int
	parameters []*openapi3.Parameter
	body       *openapi3.Schema // nil if it takes none
}

var loadContract = sync.OnceValues(func() (*contract, error) {
	document, err := openapi3.NewLoader().LoadFromData(api.Document)
	if err != nil {
		return nil, fmt.Errorf("load the OpenAPI document: %w", err)
	}
	c := &contract{operations: map[route]operation{}}
	toEcho := strings.NewReplacer("{", ":", "}", "")
	for path, item := range document.Paths.Map() {
		for method, described := range item.Operations() {
			scope, _ := described.Extensions["x-scope"].(string)
			op := operation{public: described.Security != nil && len(*described.Security) == 0, scope: account.Scope(scope)}
			op.success = successOf(described)
			for _, parameter := range slices.Concat(item.Parameters, described.Parameters) {
				op.parameters = append(op.parameters, parameter.Value)
			}
			if described.RequestBody != nil && !op.public {
				op.body = described.RequestBody.Value.Content.Get(echo.MIMEApplicationJSON).Schema.Value
			}
			c.operations[route{method, toEcho.Replace(path)}] = op
		}
	}
	c.json, err = json.Marshal(document)
	return c, err
})

// successOf returns the status of an operation's JSON answer.
func successOf(described *openapi3.Operation) int {
	for _, status := range []int{http.StatusCreated, http.StatusAccepted} {
		if described.Responses.Status(status) != nil {
			return status
		}
	}
	return http.StatusOK
}

// checkParameters holds a request's path, query and headers to the operation.
func (op operation) checkParameters(c echo.Context) error {
	query, err := url.ParseQuery(c.QueryString())
	if err != nil {
		return fault.Invalid("", "The query string is not percent-encoded properly.")
	}
	for name, values := range query {
		if text := strings.Join(values, ""); !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
			return fault.Invalid(source.Printable(name, 100), "A query parameter must be UTF-8 without a NUL character.")
		}
		if !slices.ContainsFunc(op.parameters, func(p *openapi3.Parameter) bool { return p.In == openapi3.ParameterInQuery && p.Name == name }) {
			name = source.Printable(name, 100)
			return fault.Invalid(name, "The query parameter %q is not accepted here.", name)
		}
	}
	input := &openapi3filter.RequestValidationInput{Request: c.Request(), PathParams: map[string]string{}}
	for _, parameter := range op.parameters {
		if parameter.In != openapi3.ParameterInPath {
			if err := openapi3filter.ValidateParameter(ctx(c), input, parameter); err != nil {
				return strictjson.Explain(parameter.Name, err)
			}
			continue
		}
		value := c.Param(parameter.Name)
		input.PathParams[parameter.Name] = value
		if parameter.Schema.Value.Format == "uuid" && uuid.Validate(value) != nil ||
			openapi3filter.ValidateParameter(ctx(c), input, parameter) != nil {
			if parameter.Name == "id" {
				return plan.ErrNotFound
			}
			return fault.New(fault.NotFound, "There is no such %s.", parameter.Name)
		}
	}
	return nil
}

// readBody returns the request's bytes. Its content type is not looked at, since curl sends the wrong one.
func readBody(c echo.Context, limit int64) ([]byte, error) {
	request := c.Request()
	if request.ContentLength <= limit {
		body, err := io.ReadAll(io.LimitReader(request.Body, limit+1))
		if err != nil {
			return nil, fault.Invalid("", "The request's body did not arrive whole.")
		}
		if int64(len(body)) <= limit {
			return body, nil
		}
	}
	if request.Header.Get("Expect") == "" { // a client that is still sending would see a reset, not the answer
		_, _ = io.CopyN(io.Discard, request.Body, maxDrainedBytes)
	}
	return nil, fault.New(fault.TooLarge, "The request's body is larger than %d MiB.", limit>>20)
}

// bind reads the request's body and holds it to the operation's schema.
func bind[Body any](s *server, c echo.Context) (Body, error) {
	body, err := readBody(c, maxBodyBytes)
	if err != nil {
		return *new(Body), err
	}
	return strictjson.Decode[Body](s.contract.operations[route{c.Request().Method, c.Path()}].body, body)
}
