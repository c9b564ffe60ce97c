package githubfake

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"strconv"
)

const jsonType = "application/json; charset=utf-8"

// response is a whole REST answer, held so that it can be given an ETag and
// charged for before it is sent.
type response struct {
	status int
	header http.Header
	body   []byte
}

type errorJSON struct {
	Message string            `json:"message"`
	Errors  []errorDetailJSON `json:"errors,omitempty"`
	URL     string            `json:"url,omitempty"`
	Block   blockJSON         `json:"block,omitzero"`
	Docs    string            `json:"documentation_url"`
	Status  string            `json:"status"`
}

type blockJSON struct {
	Reason string `json:"reason"`
}

func bytesResponse(contentType string, body []byte) response {
	return response{status: http.StatusOK, header: http.Header{"Content-Type": {contentType}}, body: body}
}

func jsonResponse[T any](value T) response {
	body, err := json.Marshal(value)
	if err != nil {
		return bytesResponse("text/plain", []byte(err.Error())).withStatus(http.StatusInternalServerError)
	}
	return bytesResponse(jsonType, body)
}

func errorResponse(status int, body errorJSON) response {
	body.Docs = cmp.Or(body.Docs, "https://docs.github.com/rest")
	body.Status = strconv.Itoa(status)
	return jsonResponse(body).withStatus(status)
}

func failure(status int, message string) response {
	return errorResponse(status, errorJSON{Message: message})
}

func notFound() response { return failure(http.StatusNotFound, "Not Found") }

// storeFailure answers missing for what is absent, and 500 for broken storage.
func storeFailure(err error, missing response) response {
	if errors.Is(err, errMissing) {
		return missing
	}
	return failure(http.StatusInternalServerError, "githubfake: "+err.Error())
}

func (r response) withStatus(status int) response {
	r.status = status
	return r
}

// with sets a header, unless value is empty.
func (r response) with(name, value string) response {
	if value != "" {
		r.header.Set(name, value)
	}
	return r
}

// compressed gzips a large body. GitHub does so for any answer; the fake spends that time only on listings, which shrink the most.
func (r response) compressed() response {
	const worthwhile = 16 << 10
	if len(r.body) < worthwhile {
		return r
	}
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = packer.Write(r.body) // a buffer never fails
	_ = packer.Close()
	r.body = packed.Bytes()
	return r.with("Content-Encoding", "gzip")
}

func (r response) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	if r.status == http.StatusNotModified {
		w.WriteHeader(r.status)
		return
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(r.body)))
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // fails only when the client has left
}
