package githubfake

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
)

// MergeMethod is a way to merge a pull request. Its value is the API's merge_method.
type MergeMethod string

const (
	// Merge adds a merge commit, even where the base could be fast-forwarded.
	Merge MergeMethod = "merge"
	// Squash adds one commit with all the changes.
	Squash MergeMethod = "squash"
	// Rebase adds a copy of each commit, other than merges and those that change nothing.
	Rebase MergeMethod = "rebase"
)

// Merged tells of a pull request that was merged.
type Merged struct {
	Repo   *Repo
	Number int
	// Branch is the base, and Commit its new tip.
	Branch, Commit string
}

// OnMerge has notify called after each merge by [Repo.MergePull] or the REST API, before that returns.
// It replaces an earlier one, and may use the fake.
func (f *Fake) OnMerge(notify func(Merged)) { f.locked(func() { f.onMerge = notify }) }

// mergeRequest is how to merge a pull request. Every field is optional.
type mergeRequest struct {
	Method  MergeMethod `json:"merge_method"`
	Head    string      `json:"sha"` // where the head must still be
	Title   string      `json:"commit_title"`
	Message *string     `json:"commit_message"`
}

// MergePull merges a pull request into its base, closes it, and returns the base's new tip, which is its
// merge_commit_sha. Its base.sha, its head.sha and the head branch stay as they were. It reports
// [ErrNotOpen], [ErrConflict] or [ErrCannotRebase], and needs Git 2.38 or later.
func (r *Repo) MergePull(number int, method MergeMethod) (commit string, err error) {
	return r.mergePull(number, mergeRequest{Method: method}, fakeAuthor)
}

func (r *Repo) mergePull(number int, request mergeRequest, merger signature) (commit string, err error) {
	request.Method = cmp.Or(request.Method, Merge)
	merged := Merged{Repo: r, Number: number}
	err = r.update(fmt.Sprintf("merge pull request %d of", number), func(s *store) error {
		t, err := r.pullThread(number)
		switch {
		case err != nil:
			return err
		case r.snapshot().archived:
			return errArchived
		case request.Method != Merge && request.Method != Squash && request.Method != Rebase:
			return invalidField("merge_method", "invalid")
		case t.state() != stateOpen:
			return ErrNotOpen
		case request.Head != "" && request.Head != t.pull.head.commit:
			return errHeadMoved
		}
		p := *t.pull
		if p.mergeCommit, err = r.writeMerge(s, number, t, request, merger); err != nil {
			return err
		}
		p.mergedAt = time.Now()
		merged.Branch, merged.Commit = p.base.branch, p.mergeCommit
		r.fake.locked(func() { r.state.pushed = p.mergedAt })
		return errors.Join(s.setMergedRef(branchRef(p.base.branch), p.mergeCommit), r.savePull(s, number, p, true))
	})
	if err != nil {
		return "", err
	}
	var notify func(Merged)
	r.fake.locked(func() { notify = r.fake.onMerge })
	if notify != nil {
		notify(merged)
	}
	return merged.Commit, nil
}

// writeMerge writes the commits of a merge and returns the last. It moves no ref.
func (r *Repo) writeMerge(s *store, number int, t thread, request mergeRequest, merger signature) (string, error) {
	base, head, tree, err := s.mergePullTrees(*t.pull)
	if err != nil {
		return "", err
	}
	date := s.mergeDate(base, head)
	made := commit{tree: tree, parents: []string{base.id}, committer: gitHubCommitter.at(date)}
	var title, body string
	switch request.Method {
	case Rebase:
		return s.rebase(base, head, made.committer)
	case Squash:
		made.author = head.author.at(date)
		if title, body, err = s.squashMessage(base, head, t.Title); err != nil {
			return "", err
		}
		title = fmt.Sprintf("%s (#%d)", title, number)
	case Merge:
		made.author, made.parents = merger.at(date), []string{base.id, head.id}
		title = fmt.Sprintf("Merge pull request #%d from %s/%s", number, r.snapshot().owner.login, cmp.Or(t.pull.head.branch, head.id))
		body = t.Title
	}
	if request.Message != nil {
		body = *request.Message
	}
	made.message = strings.TrimSpace(cmp.Or(request.Title, title) + "\n\n" + body)
	return s.writeCommitObject(made)
}

// mergePullTrees returns the present tip of the base, the head, and the tree of their merge.
func (s *store) mergePullTrees(p pull) (base, head *commit, tree string, err error) {
	base, baseErr := s.resolve(branchRef(p.base.branch))
	head, headErr := s.commit(p.head.commit)
	var common *commit
	if err = errors.Join(baseErr, headErr); err == nil {
		common, err = s.mergeBase(base.id, head.id)
	}
	if errors.Is(err, errMissing) { // the base was deleted or rewritten
		err = ErrConflict
	}
	if err != nil {
		return nil, nil, "", err
	}
	tree, err = s.mergeTrees(common.tree, base.tree, head.tree)
	return base, head, tree, err
}

// mergeDate is predictable, as the dates of pushes are, except among the real dates of a followed folder.
func (s *store) mergeDate(base, head *commit) time.Time {
	if s.upstream != nil {
		return time.Now()
	}
	return time.Unix(max(base.committer.Date.Unix(), head.committer.Date.Unix()), 0).Add(time.Minute)
}

// squashMessage is GitHub's default: the message of the only commit, or the pull request's title over a
// list of all the messages. Merge commits do not count.
func (s *store) squashMessage(base, head *commit, pullTitle string) (title, body string, err error) {
	commits, err := s.oldestFirst("--no-merges", base.id+".."+head.id)
	if err != nil {
		return "", "", err
	}
	if len(commits) == 1 {
		title, body, _ = strings.Cut(commits[0].message, "\n")
		return title, strings.TrimSpace(body), nil
	}
	items := make([]string, len(commits))
	for i, c := range commits {
		items[i] = "* " + c.message
	}
	return pullTitle, strings.Join(items, "\n\n"), nil
}

// testMerge returns the commit, on no branch, with which GitHub finds out that an open pull request can be
// merged. It reports ErrConflict if it cannot.
func (r *Repo) testMerge(p pull) (id string, err error) {
	err = r.update("try a merge in", func(s *store) error {
		base, head, tree, err := s.mergePullTrees(p)
		if err != nil {
			return err
		}
		date := head.committer.Date // so that asking again gives the same commit
		id, err = s.writeCommitObject(commit{
			tree: tree, parents: []string{base.id, head.id}, author: head.author.at(date), committer: gitHubCommitter.at(date),
			message: fmt.Sprintf("Merge %s into %s", head.id, base.id),
		})
		return err
	})
	return id, err
}
