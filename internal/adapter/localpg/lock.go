//go:build unix

package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/groundplan/groundplan/internal/base/task"
)

type lockMode int

const (
	shared    lockMode = syscall.LOCK_SH
	exclusive lockMode = syscall.LOCK_EX
)

// lock is a flock(2) lock. It belongs to the open file: two in one process
// exclude each other, and a child that inherits the file holds it too.
type lock struct{ file *os.File }

func openLock(path string) (*lock, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return &lock{file}, nil
}

// acquire opens the lock at path and waits until it has it.
func acquire(ctx context.Context, path string, mode lockMode) (*lock, error) {
	l, err := openLock(path)
	if err != nil {
		return nil, err
	}
	for {
		won, err := l.try(mode)
		if won {
			return l, nil
		}
		if err == nil {
			err = task.Sleep(ctx, pollInterval)
		}
		if err != nil {
			l.release()
			return nil, err
		}
	}
}

// wait blocks until it has the lock.
func (l *lock) wait(mode lockMode) error { return l.flock(int(mode)) }

// try takes the lock if that needs no waiting.
func (l *lock) try(mode lockMode) (bool, error) {
	err := l.flock(int(mode) | syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}

// available reports whether the lock could be taken, and leaves it unlocked.
func (l *lock) available(mode lockMode) (bool, error) {
	defer l.unlock()
	return l.try(mode)
}

// heldShared reports whether someone else holds the lock in shared mode.
func (l *lock) heldShared() (bool, error) {
	if free, err := l.available(exclusive); err != nil || free {
		return false, err
	}
	return l.available(shared)
}

func (l *lock) unlock() { _ = l.flock(syscall.LOCK_UN) }

// release unlocks before it closes, since a child that another goroutine is
// starting has a copy of the file until its exec.
func (l *lock) release() {
	l.unlock()
	_ = l.file.Close()
}

// leaveToChildren closes the file. The lock lasts while a child has its copy.
func (l *lock) leaveToChildren() { _ = l.file.Close() }

func (l *lock) flock(how int) error {
	for {
		err := syscall.Flock(int(l.file.Fd()), how)
		if err == nil {
			return nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return fmt.Errorf("lock %s: %w", l.file.Name(), err)
		}
	}
}
