// Package credentials keeps, on a user's own machine, the tokens with which the command is signed in to services. They are in the
// system's keyring, or else in a file that only its owner can read.
package credentials

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/zalando/go-keyring"
	"golang.org/x/oauth2"

	"github.com/groundplan/groundplan/internal/base/task"
)

const (
	keyringService = "groundplan"
	// keyringPatience is long enough to unlock a keyring. Where nobody sees its prompt, it would wait for ever.
	keyringPatience = 30 * time.Second
)

// ErrNone says that the command is not signed in to a service.
var ErrNone = errors.New("not signed in")

// Login is the command's credential for one service.
type Login struct {
	InKeyring bool `json:"inKeyring,omitempty"`
	// Token is in the file only if it is not in the keyring.
	Token *oauth2.Token `json:"token,omitempty"`
}

// file is what is on disk.
type file struct {
	// Current is the address of the service that was last signed in to.
	Current string           `json:"current"`
	Logins  map[string]Login `json:"logins"`
}

// Path returns where the file is.
func Path() (string, error) {
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "groundplan", "logins.json"), err
}

func read() (file, error) {
	stored := file{Logins: map[string]Login{}}
	path, err := Path()
	if err != nil {
		return stored, nil //nolint:nilerr // without a home, nothing was kept
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return stored, nil
	}
	if err == nil && (json.Unmarshal(text, &stored) != nil || stored.Logins == nil) {
		err = fmt.Errorf("%s is damaged; delete it, and run `groundplan login` again", path)
	}
	return stored, err
}

// write replaces the file in one step.
func (f file) write() error {
	path, err := Path()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	next, err := os.CreateTemp(filepath.Dir(path), ".logins-*") // with the mode 0600
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(next.Name()) }() // it is gone already if all went well
	if err := errors.Join(json.NewEncoder(next).Encode(f), next.Sync(), next.Close()); err != nil {
		return err
	}
	return os.Rename(next.Name(), path)
}

// Current returns the address of the service that was last signed in to, or "".
func Current() (string, error) {
	stored, err := read()
	return stored.Current, err
}

// Has reports whether there is a login for a service. It does not open the keyring.
func Has(service string) bool {
	stored, _ := read() // a damaged file has none
	_, exists := stored.Logins[service]
	return exists
}

// Load returns the login for a service, or ErrNone.
func Load(service string) (Login, error) {
	stored, err := read()
	login, exists := stored.Logins[service]
	switch {
	case err != nil:
		return login, err
	case !exists || !login.InKeyring && login.Token == nil:
		return login, ErrNone
	case !login.InKeyring:
		return login, nil
	}
	secret, err := patiently(func() (string, error) { return keyring.Get(keyringService, service) })
	if err == nil {
		err = json.Unmarshal([]byte(secret), &login.Token)
	}
	if err != nil {
		return login, fmt.Errorf("the system's keyring gave no credential for %s (%w); unlock it, or run `groundplan login` again", service, err)
	}
	return login, nil
}

// Add keeps a new login and makes its service the current one. If it is meant for the keyring and there is none, it goes to the file.
func Add(service string, login Login) (Login, error) {
	stored, err := read()
	if err != nil {
		return login, err
	}
	login.InKeyring = login.InKeyring && putInKeyring(service, login.Token) == nil
	stored.Current, stored.Logins[service] = service, login
	if login.InKeyring {
		stored.Logins[service] = Login{InKeyring: true}
	}
	return login, stored.write()
}

// Update replaces a login's token, where that is kept.
func Update(service string, login Login) error {
	if login.InKeyring {
		return putInKeyring(service, login.Token)
	}
	stored, err := read()
	if err != nil {
		return err
	}
	stored.Logins[service] = login
	return stored.write()
}

// Remove forgets the login for a service, or reports ErrNone.
func Remove(service string) error {
	stored, err := read()
	login, exists := stored.Logins[service]
	if err != nil {
		return err
	} else if !exists {
		return ErrNone
	}
	if login.InKeyring { // what a locked keyring keeps is never read again
		_, _ = patiently(func() (string, error) { return "", keyring.Delete(keyringService, service) })
	}
	if delete(stored.Logins, service); stored.Current == service {
		stored.Current = ""
	}
	return stored.write()
}

func putInKeyring(service string, token *oauth2.Token) error {
	secret, _ := json.Marshal(token) //nolint:gosec // it goes to the keyring
	_, err := patiently(func() (string, error) { return "", keyring.Set(keyringService, service, string(secret)) })
	return err
}

func patiently(ask func() (string, error)) (string, error) {
	type answer struct {
		secret string
		err    error
	}
	answered := make(chan answer, 1)
	task.Start(func() error {
		secret, err := ask()
		answered <- answer{secret, err}
		return nil
	})
	select {
	case given := <-answered:
		return given.secret, given.err
	case <-time.After(keyringPatience):
		return "", errors.New("it does not answer")
	}
}
