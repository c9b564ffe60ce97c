package history

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// maxRefsCompared bounds the search for a ref that reaches a bare id, which costs a request for each.
	maxRefsCompared = 300
	refsAtOnce      = 16
)

var (
	commitID = regexp.MustCompile(`^[0-9a-fA-F]{4,40}$`)
	// notARef is what Git allows in no ref's name, and a leading dash.
	notARef = regexp.MustCompile(`^-|^@$|[ ~^:?*\[\\]|\.\.|@\{|(^|/)(\.|/|$)|\.$|\.lock(/|$)`)
)

// IsRefName reports whether a branch or a tag can have a name.
func IsRefName(name string) bool {
	return name != "" && utf8.ValidString(name) && !notARef.MatchString(name) && !strings.ContainsFunc(name, unicode.IsControl)
}

// CheckRef returns a ref without the spaces around it, or refuses anything that is not one name.
func CheckRef(field, ref string) (string, error) {
	if name := strings.Trim(ref, " "); name == "" || IsRefName(name) {
		return name, nil
	}
	return "", source.BadArgument(field, "Give one branch, tag or commit id, or HEAD. "+
		"Ranges, options and expressions such as HEAD~1 are not taken.").Because(source.RefExpression)
}

// Resolve returns the commit that a checked ref names. The empty ref is the access's own commit.
func (s *Service) Resolve(ctx context.Context, access source.Access, field, ref string) (source.ObjectID, error) {
	if ref == "" || strings.EqualFold(ref, string(access.Commit)) {
		return access.Commit, nil
	}
	var branch, tag, byID source.ObjectID
	group, groupCtx := task.WithContext(ctx)
	lookUp := func(into *source.ObjectID, kind RefKind, name string) {
		group.Go(func() (err error) {
			if kind == "" {
				*into, err = s.GitHub.ExpandCommit(groupCtx, access, name)
			} else {
				*into, err = s.GitHub.RefCommit(groupCtx, access, kind, name)
			}
			return err
		})
	}
	switch isID := commitID.MatchString(ref); {
	case ref == "HEAD":
		lookUp(&branch, "", ref)
	case strings.HasPrefix(ref, "refs/heads/"):
		lookUp(&branch, Branch, strings.TrimPrefix(ref, "refs/heads/"))
	case strings.HasPrefix(ref, "refs/tags/"):
		lookUp(&tag, Tag, strings.TrimPrefix(ref, "refs/tags/"))
	case isID:
		if lookUp(&byID, "", strings.ToLower(ref)); len(ref) == len(access.Commit) {
			break
		}
		fallthrough
	default:
		lookUp(&branch, Branch, ref)
		lookUp(&tag, Tag, ref)
	}
	switch err := group.Wait(); {
	case err != nil:
		return "", err
	case branch != "" && tag != "":
		return "", source.BadArgument(field, "%q is both a branch and a tag. Choose with refs/heads/%[1]s or refs/tags/%[1]s.", ref)
	case branch != "" || tag != "":
		return branch + tag, nil
	case strings.HasPrefix(string(byID), strings.ToLower(ref)):
		return byID, s.checkReached(ctx, access, field, byID)
	}
	return "", noSuchRevision(field)
}

func noSuchRevision(field string) error {
	refusal := source.Refuse(source.NotFound, "This repository has no such branch, tag or commit. "+
		"A commit of a fork, or one that no branch or tag reaches, does not count, and a short id must fit one commit only. "+
		"GitHub's names have no origin/ before them.").Because(source.UnknownRef)
	refusal.Field = field
	return refusal
}

var errReached = errors.New("reached")

// checkReached refuses a commit unless the access's commit or a ref reaches it. GitHub serves the
// commits of every fork through this repository.
func (s *Service) checkReached(ctx context.Context, access source.Access, field string, commit source.ObjectID) error {
	compared := map[source.ObjectID]bool{}
	reachedBy := func(refs ...Ref) error {
		group, ctx := task.WithContext(ctx)
		group.SetLimit(refsAtOnce)
		for _, ref := range refs {
			if ref.Commit == commit {
				return errReached
			}
		}
		for _, ref := range refs {
			if compared[ref.Commit] || ref.Commit == "" {
				continue
			}
			compared[ref.Commit] = true
			group.Go(func() error {
				base, err := s.GitHub.MergeBase(ctx, access, commit, ref.Commit)
				if base == commit {
					return errReached
				}
				return err
			})
		}
		return group.Wait()
	}
	err := reachedBy(Ref{Commit: access.Commit})
	if err == nil {
		var head source.ObjectID
		if head, err = s.GitHub.ExpandCommit(ctx, access, "HEAD"); err == nil {
			err = reachedBy(Ref{Commit: head})
		}
	}
	for at, listed := (refPosition{Kind: Branch, Page: 1}), 0; err == nil && at.Kind != ""; {
		if listed >= maxRefsCompared {
			return source.BadArgument(field, "Neither the plan's commit, the default branch nor the first %d refs reach this commit, so "+
				"it may be a fork's. Name its branch or tag instead.", maxRefsCompared)
		}
		var refs []Ref
		if refs, at, err = s.refPage(ctx, access, at); err == nil {
			listed, err = listed+len(refs), reachedBy(refs...)
		}
	}
	switch {
	case errors.Is(err, errReached):
		return nil
	case err == nil:
		return noSuchRevision(field)
	}
	return err
}
