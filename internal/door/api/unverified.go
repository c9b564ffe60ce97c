package api

import (
	"io"

	"golang.org/x/sync/semaphore"

	"github.com/groundplan/groundplan/internal/base/fault"
)

// A webhook's signature can be checked only once all of its body is there, so anyone can make a replica hold one.
const (
	// freeBodyBytes of each body are not counted, so that usual events get in whatever else is being sent.
	freeBodyBytes = 256 << 10
	// unverifiedBytes is the most that all bodies together may have beyond that.
	unverifiedBytes = 100 << 20
)

// countedBody is a request's body whose bytes are taken from a room that all requests share. They are taken as they arrive,
// so that a sender cannot hold the room by only announcing a length.
type countedBody struct {
	io.ReadCloser
	room        *semaphore.Weighted
	read, taken int64
	// refusal is set once the room has been found full.
	refusal error
}

// Read implements io.Reader.
func (b *countedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.read += int64(n)
	if owed := b.read - freeBodyBytes - b.taken; owed > 0 {
		if !b.room.TryAcquire(owed) {
			b.refusal = fault.Busy("Too many large webhooks are arriving at once.")
			return 0, b.refusal
		}
		b.taken += owed
	}
	return n, err
}

// release gives the room back, once the bytes are no longer held.
func (b *countedBody) release() { b.room.Release(b.taken) }
