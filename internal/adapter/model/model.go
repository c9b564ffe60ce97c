// Package model adapts three wire formats to chat.Model: Anthropic's Messages, OpenAI's Responses, and Chat
// Completions as compatible servers speak it.
//
// OpenAI's SDK decodes the event streams of all three, and nothing else of it is imported. The official clients take
// minutes to compile, and their parameter types copy a long conversation once for each level of nesting.
package model

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/groundplan/groundplan/internal/plan/chat"
)

// api is a wire format.
type api interface {
	// request returns the path, below the base URL, and the body that asks for the next answer.
	request(c conversation, with adjustments) (path string, body []byte, err error)
	// read gathers an answer's stream. Its error is a *chat.Error or a stream's own; the usage is set even then.
	read(response *http.Response, onText func(string)) (answer, error)
}

// answer is a reply, before it is marked with where it came from.
type answer struct {
	chat.Reply
	kept native
}

type model struct {
	options Options
	api     api
	// origin identifies the server and model, since what one attaches to an answer means nothing to another.
	origin string

	mu     sync.Mutex
	learnt adjustments
}

// New checks the options and returns their model. It contacts nobody.
func New(options Options) (chat.Model, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	return newModel(options), nil
}

func newModel(o Options) *model {
	m := &model{options: o, origin: digestOf(o.Model + " " + o.URL + " " + o.API), learnt: firstAdjustments(o)}
	switch _, name, _ := strings.Cut(o.Model, "/"); o.API {
	case responsesAPI:
		m.api = responses{name, o.Effort}
	case chatAPI:
		m.api = completions{name, o.Effort}
	default:
		m.api = anthropic{name, o.Effort}
	}
	return m
}

func (m *model) Name() string { return m.options.Model }

func (m *model) Reply(ctx context.Context, request chat.Request, onText func(string)) (chat.Reply, error) {
	m.mu.Lock()
	with := m.learnt
	m.mu.Unlock()
	c := recall(request, m.origin)
	got, err := m.ask(ctx, c, with, func(piece string) {
		if piece != "" && onText != nil {
			onText(piece)
		}
	})
	if err == nil {
		got.kept.Read, got.kept.Weight = got.Usage.Total()-got.Usage.Output, weigh(request)
		err = m.judge(got, c)
	}
	if failure, failed := errors.AsType[*chat.Error](err); failed {
		m.learnFrom(failure, with)
		failure.Detail = m.options.withoutSecrets(failure.Detail)
	}
	if err != nil {
		return chat.Reply{Usage: got.Usage}, err
	}
	completeCalls(&got.Reply, request.Messages)
	got.kept.Origin, got.kept.Prefix = m.origin, c.prefix
	got.Message.Role, got.Message.Native = chat.Assistant, got.kept.encode()
	return got.Reply, nil
}

func (m *model) ask(ctx context.Context, c conversation, with adjustments, onText func(string)) (answer, error) {
	path, body, err := m.api.request(c, with)
	if err != nil {
		return answer{}, &chat.Error{Failure: chat.Rejected, Cause: "a tool's schema is not JSON"}
	}
	x := newExchange(ctx, m.options.Stall)
	defer x.end()
	response, err := x.post(m.options.URL+path, m.options.header, body)
	if err != nil {
		return answer{}, x.failure(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	got, err := m.api.read(response, onText)
	if failure, failed := errors.AsType[*chat.Error](err); failed && failure.Cause == endedEarly && isJSON(response) {
		return got, &chat.Error{Failure: chat.NoAnswer, Cause: "the server was asked for a stream, and sent one piece of JSON"}
	}
	if err != nil {
		return got, x.failure(ctx, err)
	}
	return got, nil
}

func isJSON(response *http.Response) bool {
	return strings.HasPrefix(response.Header.Get("Content-Type"), "application/json")
}

// judge refuses an answer that came whole, but is not one to the whole conversation or says nothing.
func (m *model) judge(got answer, c conversation) error {
	if read := got.kept.Read; m.options.API != "" && promptWasCut(got.kept.reading, c.lastStep) {
		return &chat.Error{Failure: chat.Overlong, Cause: fmt.Sprintf(
			"the server read only %d tokens of a longer prompt; give it a larger context, for Ollama with OLLAMA_CONTEXT_LENGTH", read)}
	}
	if got.Stop == chat.Finished && blank(got.Message.Text) && len(got.Message.Calls) == 0 {
		return &chat.Error{Failure: chat.NoAnswer, Cause: "the answer was empty"}
	}
	return nil
}

// learnFrom turns a refusal that another form of request would avoid into chat.Adjusted.
func (m *model) learnFrom(failure *chat.Error, sent adjustments) {
	if failure.Failure != chat.Rejected && failure.Failure != chat.Overlong {
		return
	}
	if strings.HasSuffix(failure.Cause, quotaExhausted) { // what is learnt would outlast the top-up
		return
	}
	if better := sent.after(failure.Detail); better != sent {
		failure.Failure = chat.Adjusted
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.learnt == sent { // otherwise another turn has learnt something, and the next request tries that
			m.learnt = better
		}
	}
}
