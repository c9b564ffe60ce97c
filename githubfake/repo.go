package githubfake

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
)

// RepoOptions describes a repository to add.
type RepoOptions struct {
	// Name is OWNER/NAME. An owner that is no user is an organization.
	Name string
	// Source is the content. Nil makes an empty repository.
	Source Source
	// DefaultBranch defaults to the source's own, or "main". If the source has no
	// such branch, it is one more name for the source's HEAD.
	DefaultBranch string
	// Private hides the repository from all but its members.
	Private bool
	// Members are granted the repository, as its owner always is.
	Members     []*User
	Description string
	Archived    bool
	Fork        bool
	// PushedAt defaults to now, so the repository added last is listed first.
	PushedAt time.Time
}

// Repo is a repository on a [Fake].
type Repo struct {
	fake  *Fake
	store func() (*store, error) // opens the Git storage on first use

	state    repoState
	members  map[*User]bool // false withdraws even the owner
	readOnly map[*User]bool // the members who cannot push
	threads  []thread       // by number, less one
}

// repoState is copied for each request, which so sees one consistent state.
type repoState struct {
	id                      int64
	owner                   *User
	name                    string
	defaultBranch           string
	description             string
	private, archived, fork bool
	internal                bool
	policy                  Policy
	created, pushed         time.Time
	// renamedBranches has the later name of each. It is replaced, and never changed.
	renamedBranches map[string]string
}

func (s *repoState) fullName() string { return s.owner.login + "/" + s.name }

var fullNamePattern = regexp.MustCompile(`^[\w-]+/[\w.-]+$`)

// AddRepo adds a repository. One that is empty or made of [Files] or [Txtar]
// touches no disk until its content is first used, so thousands are cheap.
func (f *Fake) AddRepo(opts RepoOptions) (*Repo, error) {
	r, err := f.addRepo(opts)
	if err != nil {
		return nil, fmt.Errorf("githubfake: add repository %q: %w", opts.Name, err)
	}
	return r, nil
}

// MustAddRepo is AddRepo, but an error fails the test that called [Start], or
// else panics.
func (f *Fake) MustAddRepo(opts RepoOptions) *Repo {
	r, err := f.AddRepo(opts)
	f.must(err)
	return r
}

func (f *Fake) addRepo(opts RepoOptions) (*Repo, error) {
	if opts.DefaultBranch != "" {
		if err := checkBranch(opts.DefaultBranch); err != nil {
			return nil, err
		}
	}
	content := seed{branch: cmp.Or(opts.DefaultBranch, "main")}
	if opts.Source != nil {
		var err error
		if content, err = opts.Source.load(opts.DefaultBranch); err != nil {
			return nil, err
		}
	}
	pushed := cmp.Or(opts.PushedAt, time.Now())
	r := &Repo{
		fake:    f,
		store:   sync.OnceValues(func() (*store, error) { return f.openStore(content) }),
		members: map[*User]bool{}, readOnly: map[*User]bool{},
		state: repoState{
			defaultBranch: content.branch, description: opts.Description,
			private: opts.Private, archived: opts.Archived, fork: opts.Fork,
			created: pushed, pushed: pushed,
		},
	}
	for _, u := range opts.Members {
		r.members[u] = true
	}
	if content.eager {
		if _, err := r.store(); err != nil {
			return nil, err
		}
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	if err := r.takeName(opts.Name); err != nil {
		return nil, err
	}
	f.lastID++
	r.state.id = f.lastID
	f.repos[r.state.id] = r
	return r, nil
}

// takeName claims a name, ending any redirect from it. The caller holds f.mu.
func (r *Repo) takeName(fullName string) error {
	owner, name, _ := strings.Cut(fullName, "/")
	if !fullNamePattern.MatchString(fullName) || name == "." || name == ".." {
		return fmt.Errorf("name %q is not OWNER/NAME", fullName)
	}
	key := strings.ToLower(fullName)
	if other := r.fake.names[key]; other != nil && other != r && strings.EqualFold(other.state.fullName(), fullName) {
		return fmt.Errorf("name %q is taken", fullName)
	}
	r.fake.names[key] = r
	r.state.owner, r.state.name = r.fake.account(owner), name
	return nil
}

// Repo returns the repository that has this name or redirects from it, or nil.
func (f *Fake) Repo(fullName string) *Repo {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.names[strings.ToLower(fullName)]
}

func (r *Repo) snapshot() *repoState {
	r.fake.mu.Lock()
	defer r.fake.mu.Unlock()
	state := r.state
	return &state
}

// ID is the numeric id, which survives renames.
func (r *Repo) ID() int64 { return r.snapshot().id }

// FullName is the current OWNER/NAME.
func (r *Repo) FullName() string { return r.snapshot().fullName() }

// DefaultBranch is the current default branch.
func (r *Repo) DefaultBranch() string { return r.snapshot().defaultBranch }

// Grant makes u a member: it can read the repository and push to it, and has it in its list.
func (r *Repo) Grant(u *User) { r.fake.locked(func() { r.members[u], r.readOnly[u] = true, false }) }

// GrantRead makes u a member who cannot push.
func (r *Repo) GrantRead(u *User) { r.fake.locked(func() { r.members[u], r.readOnly[u] = true, true }) }

// Withdraw ends u's membership, even if it is the owner. A private repository
// then answers it 404.
func (r *Repo) Withdraw(u *User) { r.fake.locked(func() { r.members[u] = false }) }

// SetPrivate changes the repository's visibility.
func (r *Repo) SetPrivate(private bool) {
	r.fake.locked(func() { r.state.private, r.state.internal = private, false })
}

// SetInternal makes the repository one that its whole enterprise can read, which here is every user. GitHub reports it as private.
func (r *Repo) SetInternal() {
	r.fake.locked(func() { r.state.private, r.state.internal = true, true })
}

// Rename renames the repository, or transfers it if the owner differs. The old
// name answers 301 until another repository takes it.
func (r *Repo) Rename(fullName string) error {
	r.fake.mu.Lock()
	defer r.fake.mu.Unlock()
	if r.fake.repos[r.state.id] == nil {
		return fmt.Errorf("githubfake: rename %s: it was deleted", r.state.fullName())
	}
	if err := r.takeName(fullName); err != nil {
		return fmt.Errorf("githubfake: rename %s: %w", r.state.fullName(), err)
	}
	return nil
}

// Delete makes the repository answer 404 by its id and all its names.
func (r *Repo) Delete() {
	r.fake.mu.Lock()
	defer r.fake.mu.Unlock()
	delete(r.fake.repos, r.state.id)
	for name, other := range r.fake.names {
		if other == r {
			delete(r.fake.names, name)
		}
	}
}

// hasMember needs f.mu held.
func (r *Repo) hasMember(u *User) bool {
	if member, decided := r.members[u]; decided {
		return member
	}
	return r.state.owner == u
}

// canPush needs f.mu held.
func (r *Repo) canPush(u *User) bool { return r.hasMember(u) && !r.readOnly[u] }

// visibleTo needs f.mu held.
func (r *Repo) visibleTo(c credential) bool {
	isLetIn := r.hasMember(c.user) || c.workflow != nil && c.workflow.repo == r || r.state.internal && c.user != r.fake.anonymous
	return !r.state.private || isLetIn && c.readsPrivate() && c.reaches(r)
}
