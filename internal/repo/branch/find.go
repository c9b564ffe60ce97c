package branch

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	maxChoiceBytes = 2000
	// maxNameParts is how many parts between slashes are tried as the name of the branch in an address.
	maxNameParts = 10
)

// Choice is a base as someone has given it. The zero one names none.
type Choice struct {
	// Branch is a name, or "#12", or the address of a branch or a pull request.
	Branch string
	Pull   int
	// Address is how they gave the repository, which may name a base too.
	Address source.Address
}

// Wanted is a Choice that has been read. The zero one names no base.
type Wanted struct {
	// ways are the ways in which the base was given, which must agree.
	ways []way
}

// way is a pull request, or else the names that a branch may have.
type way struct {
	pull  int
	names []string
	// field is the part of the request that gave it.
	field string
}

// IsGiven reports whether a base was named.
func (w Wanted) IsGiven() bool { return len(w.ways) > 0 }

// Key returns the parts by which a repeated request is known.
func (w Wanted) Key() (parts []string) {
	for _, given := range w.ways {
		parts = append(append(parts, strconv.Itoa(given.pull)), given.names...)
	}
	return parts
}

// Following returns what names a base that was found before.
func Following(base source.BaseRef) Wanted {
	if base.IsDefault() {
		return Wanted{}
	}
	return Wanted{[]way{{pull: base.Pull, names: []string{base.Branch}, field: "base"}}}
}

var pullNumber = regexp.MustCompile(`^#([1-9]\d{0,8})$`)

// Read checks a choice as far as it can without GitHub, which is at host.
func (c Choice) Read(repository source.Repository, host string) (w Wanted, err error) {
	if err := w.addAddress(c.Address, host, "repository"); err != nil {
		return w, err
	}
	if c.Pull < 0 {
		return w, source.BadArgument("base.pull", "The number of a pull request is 1 or more.")
	} else if c.Pull > 0 {
		w.ways = append(w.ways, way{pull: c.Pull, field: "base.pull"})
	}
	const field = "base.branch"
	text := source.TrimPadding(c.Branch)
	if len(text) > maxChoiceBytes {
		return w, source.BadArgument(field, "The name or address of a branch may have %d bytes.", maxChoiceBytes)
	}
	named, err := source.ParseRepository(text)
	isOfRepository := err == nil && strings.EqualFold(named.String(), repository.String())
	switch number := pullNumber.FindStringSubmatch(text); {
	case text == "":
	case number != nil:
		pull, _ := strconv.Atoi(number[1])
		w.ways = append(w.ways, way{pull: pull, field: field})
	case isOfRepository && !strings.EqualFold(text, repository.String()):
		return w, w.addAddress(source.Address(text), host, field)
	case strings.Contains(text, "://"):
		return w, source.BadArgument(field, "That address is not one of %s.", repository)
	case !history.IsRefName(text):
		return w, source.BadArgument(field, "%q cannot be the name of a branch.", source.Printable(text, 100))
	default:
		name := strings.TrimPrefix(text, "refs/heads/")
		given := way{names: []string{name}, field: field}
		if local, isOfRemote := strings.CutPrefix(name, "origin/"); isOfRemote {
			given.names = append(given.names, local)
		}
		w.ways = append(w.ways, given)
	}
	return w, nil
}

func (w *Wanted) addAddress(address source.Address, host, field string) error {
	if err := address.RequireHost(host); err != nil {
		return err
	}
	switch revision := address.Revision(); {
	case revision.Other != "":
		return source.BadArgument(field, "That address names %s, but a plan starts from a branch or a pull request. Give one of those.", revision.Other)
	case revision.Pull != 0:
		w.ways = append(w.ways, way{pull: revision.Pull, field: field})
	case revision.RefAndPath != "":
		// Git cannot have both a branch and another below its name, so at most one of these exists.
		given, parts := way{field: field}, strings.Split(revision.RefAndPath, "/")
		for count := 1; count <= min(len(parts), maxNameParts); count++ {
			given.names = append(given.names, strings.Join(parts[:count], "/"))
		}
		w.ways = append(w.ways, given)
	}
	return nil
}

// Find returns the head at which a plan would start now. Its Base is the one that was named, and may have Ended already.
func (s *Service) Find(ctx context.Context, credential source.Credential, repository source.Repository, wanted Wanted) (source.Head, error) {
	byDefault, err := s.GitHub.Head(ctx, credential, repository)
	if err != nil {
		return source.Head{}, err
	}
	head, access := byDefault, source.Access{Pin: byDefault.Pin, Credential: credential}
	for i, given := range wanted.ways {
		found, err := s.find(ctx, access, byDefault, given)
		switch {
		case err != nil:
			return source.Head{}, err
		case i > 0 && !found.Base.Is(head.Base):
			return source.Head{}, source.BadArgument(given.field, "Two bases are named, %s and %s. Give only one.",
				source.Printable(head.Branch, 100), source.Printable(found.Branch, 100))
		case i == 0 || found.Base.Pull != 0:
			head = found
		}
	}
	if head.Base.IsDefault() {
		return head, nil
	}
	isOnDefault, err := s.has(ctx, access, byDefault.Commit, head.Commit)
	if err != nil {
		return source.Head{}, err
	}
	head.Base.IsAhead = !isOnDefault
	now, err := s.Follow(ctx, access, byDefault, Started{head.Base, head.Commit, time.Now()})
	head.Ended = now.Ended
	return head, err
}

func (s *Service) find(ctx context.Context, access source.Access, byDefault source.Head, given way) (source.Head, error) {
	if given.pull != 0 {
		pull, err := s.GitHub.Pull(ctx, access, given.pull)
		if err == nil && pull.Head == "" {
			err = source.BadArgument(given.field, "%s has no pull request %d.", access.Repository, given.pull)
		}
		return headOfPull(access.Repository, pull), err
	}
	for _, name := range given.names {
		if name == byDefault.Branch || name == "HEAD" {
			return byDefault, nil
		}
		if !history.IsRefName(name) {
			break
		}
		if tip, err := s.GitHub.RefCommit(ctx, access, history.Branch, name); err != nil || tip != "" {
			return headOfBranch(access.Repository, name, tip), err
		}
	}
	advice := "If it is only in a clone, push it first. A plan cannot start from a tag or a commit."
	if name := given.names[0]; pullNumber.MatchString("#" + name) {
		advice = "For the pull request, write #" + name + "."
	}
	longest := given.names[0]
	if last := given.names[len(given.names)-1]; len(last) > len(longest) {
		longest = last
	}
	return source.Head{}, source.BadArgument(given.field, "%s has no branch %q on GitHub. %s", access.Repository, source.Printable(longest, 200), advice)
}

func headOfBranch(repository source.Repository, name string, tip source.ObjectID) source.Head {
	return source.Head{Pin: source.Pin{Repository: repository, Commit: tip}, Branch: name, Base: source.BaseRef{Branch: name}}
}

func headOfPull(repository source.Repository, pull history.PullRequest) source.Head {
	return source.Head{
		Pin: source.Pin{Repository: repository, Commit: pull.Head}, Branch: pull.Label(), Base: source.BaseRef{Branch: pull.Branch, Pull: pull.Number},
	}
}
