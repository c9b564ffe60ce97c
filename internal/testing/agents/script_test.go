//go:build agents

package agents

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/groundplan/groundplan/internal/testing/modelfake"
)

// move is what the model does next, given all that it has been told since its last one.
type move func(heard string) modelfake.Step

// script is a model that makes some moves, in order.
type script struct {
	mu    sync.Mutex
	moves []move
	made  int
	// isOver is closed with the last move.
	isOver chan struct{}
}

// play gives the model its moves. The test fails unless the agent asks for just those.
func (m *machine) play(moves ...move) *script {
	s := &script{moves: moves, isOver: make(chan struct{})}
	m.model.Script(func(request modelfake.Request) modelfake.Step {
		if len(request.Tools) == 0 { // agents also ask for titles and summaries
			return modelfake.Step{Text: "Discounts"}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		heard := request.Messages[len(request.Messages)-1].Text
		if s.made == 0 {
			heard = fmt.Sprint(request.System, request.Messages)
		}
		if s.made == len(s.moves) {
			m.t.Errorf("after its last move, the model heard:\n%s", heard)
			return modelfake.Step{Text: "Nothing more."}
		}
		if s.made++; s.made == len(s.moves) {
			close(s.isOver)
		}
		return s.moves[s.made-1](heard)
	})
	m.t.Cleanup(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if requests := m.model.Requests(); s.made < len(s.moves) {
			m.t.Errorf("the model made %d of its %d moves, in %d requests", s.made, len(s.moves), len(requests))
		}
	})
	return s
}

// hearing makes a step once the model has heard some things.
func (m *machine) hearing(step modelfake.Step, wanted ...string) move {
	return func(heard string) modelfake.Step {
		m.expect(heard, wanted...)
		return step
	}
}

// expect is for the model's goroutine, which must not end the test.
func (m *machine) expect(heard string, wanted ...string) {
	for _, part := range wanted {
		if !strings.Contains(heard, part) {
			m.t.Errorf("the model did not hear %q in:\n%.3000s", part, heard)
		}
	}
}

// undisturbed makes a step once the model has heard nothing from Groundplan.
func (m *machine) undisturbed(step modelfake.Step) move {
	return func(heard string) modelfake.Step {
		if strings.Contains(heard, "Groundplan checked") || strings.Contains(heard, "Groundplan held") {
			m.t.Errorf("the model was disturbed:\n%s", heard)
		}
		return step
	}
}

// arguments are a tool's, which differ in every agent.
type arguments = map[string]any

func call(tool string, given arguments) modelfake.Step {
	return modelfake.Step{Calls: []modelfake.Call{{Name: tool, Arguments: quoted(given)}}}
}

func say(text string) modelfake.Step { return modelfake.Step{Text: text} }

func quoted[T any](value T) string {
	text, _ := json.Marshal(value) // tests give only what can be encoded
	return string(text)
}

// hearingOnce is hearing that also requires that the first of those things was not repeated.
func (m *machine) hearingOnce(step modelfake.Step, wanted ...string) move {
	return func(heard string) modelfake.Step {
		if count := strings.Count(heard, wanted[0]); count > 1 {
			m.t.Errorf("the model heard %q %d times:\n%s", wanted[0], count, heard)
		}
		return m.hearing(step, wanted...)(heard)
	}
}
