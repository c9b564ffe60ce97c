// Package limit keeps one account, or one address, from taking what the others need.
package limit

import (
	"context"
	"sync"
)

// Slots bounds how much each key may do at once. A key that is doing nothing costs nothing.
type Slots struct {
	each int
	mu   sync.Mutex
	keys map[string]*slots
}

type slots struct {
	taken chan struct{}
	users int // holders and waiters
}

// NewSlots returns slots of which each key has that many.
func NewSlots(each int) *Slots { return &Slots{each: each, keys: map[string]*slots{}} }

// Wait takes one of key's slots as soon as one is free.
func (s *Slots) Wait(ctx context.Context, key string) (release func(), err error) {
	held := s.join(key)
	select {
	case held.taken <- struct{}{}:
		return s.releaser(key, held), nil
	case <-ctx.Done():
		s.leave(key, held)
		return nil, ctx.Err()
	}
}

// Try takes one of key's slots if one is free.
func (s *Slots) Try(key string) (release func(), ok bool) {
	held := s.join(key)
	select {
	case held.taken <- struct{}{}:
		return s.releaser(key, held), true
	default:
		s.leave(key, held)
		return nil, false
	}
}

func (s *Slots) releaser(key string, held *slots) func() {
	return sync.OnceFunc(func() {
		<-held.taken
		s.leave(key, held)
	})
}

func (s *Slots) join(key string) *slots {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.keys[key]
	if held == nil {
		held = &slots{taken: make(chan struct{}, s.each)}
		s.keys[key] = held
	}
	held.users++
	return held
}

func (s *Slots) leave(key string, held *slots) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if held.users--; held.users == 0 {
		delete(s.keys, key)
	}
}
