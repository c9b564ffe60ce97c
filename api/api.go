// Package api is Groundplan's HTTP contract: the OpenAPI document, and the types and client that are
// generated from it.
//
//	client, err := api.NewClientWithResponses("http://127.0.0.1:8080", api.WithKey(key))
package api

import (
	"context"
	_ "embed"
	"net/http"
)

//go:generate go tool -modfile=../.ci/tools/go.mod oapi-codegen -config codegen.yaml openapi.yaml

// Document is openapi.yaml, the source of truth.
//
//go:embed openapi.yaml
var Document []byte

// WithKey sends an API key, or another bearer token, with every request.
func WithKey(key string) ClientOption {
	return WithRequestEditorFn(func(_ context.Context, request *http.Request) error {
		request.Header.Set("Authorization", "Bearer "+key)
		return nil
	})
}
