package githubfake

import (
	"errors"
	"fmt"
	"time"
)

// followedPulls returns the open pull requests whose head is a branch, by number.
func (r *Repo) followedPulls() map[int]pull {
	r.fake.mu.Lock()
	defer r.fake.mu.Unlock()
	pulls := map[int]pull{}
	for i, t := range r.threads {
		if t.pull != nil && t.pull.head.branch != "" && t.state() == stateOpen {
			pulls[i+1] = *t.pull
		}
	}
	return pulls
}

// currentStore returns the store for a request to read, after catching up with a followed folder, which
// announces none of its commits.
func (r *Repo) currentStore() (*store, error) {
	s, err := r.store()
	if err != nil || s.upstream == nil || len(r.followedPulls()) == 0 {
		return s, err
	}
	return s, r.update("read", func(*store) error { return nil })
}

// followPulls brings each open pull request up to date with its branches. It needs s.updating held.
func (r *Repo) followPulls(s *store) error {
	for number, p := range r.followedPulls() {
		next, closed, err := s.followPull(p)
		if err == nil && (closed || next != p) {
			err = r.savePull(s, number, next, closed)
		}
		if err != nil {
			return fmt.Errorf("pull request %d: %w", number, err)
		}
	}
	return nil
}

// followPull returns what an open pull request has become, given where its branches are now.
func (s *store) followPull(p pull) (next pull, closed bool, err error) {
	base, baseErr := s.tip(p.base.branch)
	head, headErr := s.tip(p.head.branch)
	if err := errors.Join(baseErr, headErr); err != nil || base == nil || head == nil {
		return p, true, err
	}
	headNow := pullSide{p.head.branch, head.id}
	switch landed, err := s.contains(base.id, head.id); {
	case err != nil:
		return p, false, err
	case landed:
		next, err = s.landedPull(p.base, headNow, base.id)
		return next, true, err
	case headNow == p.head:
		return p, false, nil
	}
	next, err = s.comparePull(pullSide{p.base.branch, base.id}, headNow)
	if errors.Is(err, errMissing) { // a force-push left no history in common
		return p, true, nil
	}
	return next, false, err
}

// landedPull returns a pull request whose head is in the history of baseTip. It was merged by the commit
// that brought the head there, unless the head was reset to what the base had all along.
func (s *store) landedPull(base, head pullSide, baseTip string) (pull, error) {
	p, err := s.comparePull(base, head)
	if err != nil || p.commits == 0 {
		return p, err
	}
	arrivals, err := s.revList("--first-parent", "--reverse", base.commit+".."+baseTip, "--")
	if err != nil {
		return p, err
	}
	for _, id := range arrivals {
		if brought, err := s.contains(id, head.commit); err != nil || brought {
			p.mergeCommit, p.mergedAt = id, time.Now()
			return p, err
		}
	}
	return p, nil
}
