package connection

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// PageSize is GitHub's largest page.
	PageSize = 100

	pagesListed   = 3  // in one answer
	pagesSearched = 50 // for one answer to a query
	pagesAtOnce   = 16
	lastPage      = 10_000
)

// Repository is a repository as the picker shows it.
type Repository struct {
	source.Repository
	// Private is set for one that is Internal too, which everyone in its enterprise can read.
	Private, Internal bool
	CanPush           bool
	PushedAt          time.Time
}

// Rights are what GitHub lets a connection's user do in a repository, and whether that is Private or Internal.
type Rights struct{ CanRead, CanPush, IsPrivate, IsInternal bool }

// Page is one of GitHub's pages.
type Page struct {
	Repositories []Repository
	More         bool // a next page exists
	Last         int  // the number of the last page; 0 when GitHub does not say
	// HiddenBy is a policy because of which GitHub left an organisation out.
	HiddenBy source.Policy
}

// Lister is the part of GitHub that lists repositories, in pages of PageSize counted from 1.
type Lister interface {
	// RepositoryPage is of all that a token can read, newest push first.
	RepositoryPage(ctx context.Context, credential source.Credential, page int) (Page, error)
	Installations(ctx context.Context, credential source.Credential) ([]Installation, error)
	// GrantedPage is of what one installation grants, in no useful order.
	GrantedPage(ctx context.Context, credential source.Credential, installation int64, page int) (Page, error)
	// GrantURL is the page at GitHub where a person gives a connection more repositories.
	GrantURL(kind Kind, appSlug string) string
}

// Listing is one answer of the picker's list.
type Listing struct {
	Repositories []Repository
	Cursor       string // "" at the end
	HiddenBy     source.Policy
	GrantURL     string
}

type listPosition struct {
	Done int `json:"d"` // pages
	// Newest is the Unix time of the latest push when the listing began.
	Newest int64 `json:"n,omitempty"`
}

// Repositories lists what the connection can read, newest push first. With a query, only
// repositories whose OWNER/NAME holds each of its words, in any case. Those that are pushed to while the
// cursor is followed come at the end, so one may come twice.
func (s *Service) Repositories(ctx context.Context, caller account.Caller, query, after string) (Listing, error) {
	if err := caller.RequireUnlimited(account.ReadPlans); err != nil {
		return Listing{}, err
	}
	at, err := cursor.Decode[listPosition](after)
	if err != nil || at.Done < 0 || at.Done > lastPage {
		return Listing{}, cursor.Invalid()
	}
	words, budget := queryWords(query), pagesListed
	if len(words) > 0 {
		budget = pagesSearched
	}
	stored, err := s.store.Connection(ctx, caller.Account)
	if err != nil {
		return Listing{}, notConnected(err)
	}
	var appSlug string
	pages, err := WithCredential(ctx, s, caller.Account, func(credential source.Credential) ([]Page, error) {
		if stored.Kind != GitHubApp {
			return s.tokenPages(ctx, credential, at, budget)
		}
		installations, err := s.github.Installations(ctx, credential)
		if err != nil || len(installations) == 0 {
			return nil, err
		}
		appSlug = installations[0].AppSlug
		pages, err := s.grantedPages(ctx, credential, installations)
		if err != nil {
			return nil, err
		}
		return appendPushed(pages[min(at.Done, len(pages)):], pages, at.Newest), nil
	})
	if err != nil {
		return Listing{}, err
	}
	listing := collect(pages, at, words)
	listing.GrantURL = s.github.GrantURL(stored.Kind, appSlug)
	return listing, nil
}

// AllRepositories returns those of which the account's user is a member, up to 10,000 of a token or of each installation.
func (s *Service) AllRepositories(ctx context.Context, owner account.ID) (all []Repository, err error) {
	stored, err := s.store.Connection(ctx, owner)
	if err != nil {
		return nil, notConnected(err)
	}
	pages, err := WithCredential(ctx, s.Loaded(stored), owner, func(credential source.Credential) ([]Page, error) {
		if stored.Kind != GitHubApp {
			return fetchPages(ctx, 0, 1, MaxGrantedPages, func(ctx context.Context, number int) (Page, error) {
				return s.github.RepositoryPage(ctx, credential, number)
			})
		}
		installations, err := s.github.Installations(ctx, credential)
		if err != nil {
			return nil, err
		}
		return s.grantedPages(ctx, credential, installations)
	})
	for _, page := range pages {
		all = append(all, page.Repositories...)
	}
	return all, err
}

// tokenPages gets up to budget of a token's pages from a position on.
func (s *Service) tokenPages(ctx context.Context, credential source.Credential, at listPosition, budget int) ([]Page, error) {
	fetch := func(ctx context.Context, number int) (Page, error) {
		return s.github.RepositoryPage(ctx, credential, number)
	}
	pages, err := fetchPages(ctx, at.Done, pagesListed, budget, fetch)
	if err != nil || at.Newest == 0 || pages[len(pages)-1].More {
		return pages, err
	}
	front, err := fetchPages(ctx, 0, pagesListed, pagesListed, fetch) // free of quota if nothing has changed
	return appendPushed(pages, front, at.Newest), err
}

// appendPushed ends a listing with the repositories that were pushed to since it began. Each has moved
// to the front pages, perhaps from a page that had not yet been listed.
func appendPushed(last, front []Page, since int64) []Page {
	var pushed []Repository
	for _, page := range front[:min(len(front), pagesListed)] {
		for _, repository := range page.Repositories {
			if since != 0 && repository.PushedAt.Unix() > since {
				pushed = append(pushed, repository)
			}
		}
	}
	if len(pushed) == 0 {
		return last
	}
	if len(last) > 0 {
		last[len(last)-1].More = true
	}
	return append(last, Page{Repositories: pushed})
}

func queryWords(query string) []string {
	if repository, err := source.ParseRepository(query); err == nil {
		query = repository.String()
	}
	return strings.Fields(strings.ToLower(strings.TrimSuffix(strings.TrimSpace(query), ".git")))
}

// fetchPages gets up to budget pages after the first done, side by side. The first few go out before
// their number is known, which saves a round trip.
func fetchPages(ctx context.Context, done, first, budget int, fetch func(context.Context, int) (Page, error)) ([]Page, error) {
	var pages []Page
	for count := first; count > 0; {
		wave := make([]Page, count)
		group, ctx := task.WithContext(ctx)
		group.SetLimit(pagesAtOnce)
		for i := range wave {
			group.Go(func() (err error) {
				wave[i], err = fetch(ctx, done+len(pages)+i+1)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		if end := slices.IndexFunc(wave, func(page Page) bool { return !page.More }); end >= 0 {
			return append(pages, wave[:end+1]...), nil
		}
		pages = append(pages, wave...)
		count = pagesListed
		if last := wave[len(wave)-1].Last; last > done+len(pages) {
			count = last - done - len(pages)
		}
		count = min(count, budget-len(pages))
	}
	return pages, nil
}

// collect takes the matches of whole pages while they fit one answer.
func collect(pages []Page, at listPosition, words []string) Listing {
	if at.Done == 0 && len(pages) > 0 && len(pages[0].Repositories) > 0 {
		at.Newest = pages[0].Repositories[0].PushedAt.Unix()
	}
	listing := Listing{Repositories: []Repository{}}
	seen := map[int64]bool{} // a push between two requests moves a repository across pages
	for _, page := range pages {
		matches := slices.DeleteFunc(slices.Clone(page.Repositories), func(r Repository) bool {
			name := strings.ToLower(r.String())
			return seen[r.ID] || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) })
		})
		if len(listing.Repositories)+len(matches) > pagesListed*PageSize {
			break
		}
		for _, match := range matches {
			seen[match.ID] = true
		}
		listing.Repositories, listing.HiddenBy = append(listing.Repositories, matches...), cmp.Or(listing.HiddenBy, page.HiddenBy)
		at.Done++
		if !page.More {
			return listing
		}
	}
	if len(pages) > 0 {
		listing.Cursor = cursor.Encode(at)
	}
	return listing
}
