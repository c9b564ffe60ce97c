package localpg

import (
	"context"
	"errors"
)

// Server cannot be had on Windows, which lacks the inherited locks that keep one running.
type Server struct{}

// Open always fails.
func Open(context.Context, Options) (*Server, error) {
	return nil, errors.New("it does not run on Windows; run this command in WSL, or on Linux or macOS")
}

// URL is never reached.
func (*Server) URL() string { return "" }

// Close is never reached.
func (*Server) Close() error { return nil }
